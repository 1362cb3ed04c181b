// Package drills makes things fail around real Relevo processes, and checks what
// the pretend systems end up holding. It is given no config, address or database,
// so it can reach nothing real.
package drills

import (
	"context"
	_ "embed" // for relevo.yaml
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"relevo/internal/db/embedded"
	"relevo/internal/demo/drill"
	"relevo/models"
)

// atOnce bounds what the drills take from a machine that may be serving.
const atOnce = 4

//go:embed relevo.yaml
var configText string

var stories = map[string]func(*stage){
	"lost-answer":     lostAnswer,
	"duplicates":      duplicates,
	"out-of-order":    outOfOrder,
	"timeout":         timeout,
	"incompatible":    incompatible,
	"partial-failure": partialFailure,
	"lost-webhook":    lostWebhook,
	"poll":            polling,
	"killed":          killed,
}

// Obstacle says why the drills can't run where Relevo has this database URL, if
// they can't. They never borrow that server: their connections could crowd out a real node's.
func Obstacle(databaseURL string) *models.Reason {
	if databaseURL != "" && !embedded.Installed() {
		return models.Because(drill.NoPostgres)
	}
	return nil
}

// Run runs the named drills. It calls tell, from several goroutines, whenever a
// story has grown. A drill that fails is no error.
func Run(ctx context.Context, names []string, tell func(drill.Report)) error {
	databases, err := startDatabases(ctx, slog.New(slog.DiscardHandler))
	if err != nil {
		return fmt.Errorf("the drills need a PostgreSQL of their own: %w", err)
	}
	var running sync.WaitGroup
	places := make(chan struct{}, atOnce)
	for _, name := range names {
		places <- struct{}{}
		running.Go(func() {
			play(ctx, databases, name, configText, tell)
			<-places
		})
	}
	running.Wait()
	return errors.Join(ctx.Err(), databases.remove())
}
