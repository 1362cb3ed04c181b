package postgres

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"
)

const progressInterval = 2 * time.Second

// progress hears from goose which statement is running, and tells the log while a migration lasts.
type progress struct {
	mu         sync.Mutex
	statements int
	doing      string
}

func (p *progress) Printf(format string, args ...any) {
	if statement, is := strings.CutPrefix(fmt.Sprintf(format, args...), "goose: Executing statement: "); is {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.statements++
		p.doing, _, _ = strings.Cut(statement, "\n")
	}
}

// Fatalf is part of goose's logger. Its provider returns errors instead.
func (*progress) Fatalf(string, ...any) {}

// report warns, so that a short command, which logs nothing less, also says why it is slow.
func (p *progress) report(ctx context.Context, log *slog.Logger) {
	for began, ticks := time.Now(), time.Tick(progressInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		p.mu.Lock()
		statements, doing := p.statements, p.doing
		p.mu.Unlock()
		if seconds := int(time.Since(began).Seconds()); statements == 0 {
			log.Warn("waiting for another process that is migrating the database", "seconds", seconds)
		} else {
			log.Warn("still migrating the database", "seconds", seconds, "statement", statements, "doing", doing)
		}
	}
}
