package pgtest

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gorm.io/gorm"

	"relevo/internal/db/embedded"
	"relevo/internal/db/postgres"
)

const (
	dirPattern       = "relevo-pgtest-*"
	migratedTemplate = "relevo" // the database that a private server comes with
)

type server struct {
	dir     string
	running *embedded.Server
	admin   *gorm.DB
}

func (s *server) start() (err error) {
	removeAbandoned()
	if s.dir, err = os.MkdirTemp("", dirPattern); err != nil {
		return err
	}
	ctx := context.Background()
	log := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if s.running, err = embedded.StartThrowaway(ctx, s.dir, log); err != nil {
		return err
	}
	if s.admin, err = postgres.Open(ctx, s.url("postgres"), 8); err != nil {
		return err
	}

	template, err := postgres.Open(ctx, s.url(migratedTemplate), 2)
	if err != nil {
		return err
	}
	defer postgres.Close(template) // a database in use can't be cloned
	return postgres.Migrate(ctx, template)
}

func (s *server) url(database string) string {
	_, query, _ := strings.Cut(s.running.URL(), "?")
	return "postgres:///" + database + "?" + query
}

// remove undoes as much of start as has happened.
func (s *server) remove() (err error) {
	if s.admin != nil {
		postgres.Close(s.admin)
	}
	if s.running != nil {
		err = s.running.Stop()
	}
	return errors.Join(err, os.RemoveAll(s.dir))
}

// removeAbandoned clears what was left by test binaries that panicked or were killed.
func removeAbandoned() {
	dirs, _ := filepath.Glob(filepath.Join(os.TempDir(), dirPattern))
	for _, dir := range dirs {
		info, err := os.Lstat(dir)
		if err != nil || time.Since(info.ModTime()) < 10*time.Minute {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, "postgres", "data", "postmaster.pid")); os.IsNotExist(err) {
			_ = os.RemoveAll(dir)
		}
	}
}
