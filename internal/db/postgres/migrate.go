package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivermigrate"
	"gorm.io/gorm"

	"relevo/migrations"
)

// ErrSchemaTooNew means that a later Relevo has migrated the database.
var ErrSchemaTooNew = errors.New("the database was upgraded by a newer Relevo")

// Migrate brings the schema up to date. Any number of nodes may call it at
// once: one migrates and the others wait.
func Migrate(ctx context.Context, db *gorm.DB) error {
	return MigrateTo(ctx, db, 0, slog.New(slog.DiscardHandler))
}

// MigrateTo stops at a version, or with 0 at the last. It tells log how far it has come.
func MigrateTo(ctx context.Context, db *gorm.DB, version int64, log *slog.Logger) error {
	var progress progress
	provider, err := newMigrator(db, &progress)
	if err != nil {
		return fmt.Errorf("load the migrations: %w", err)
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema version: %w", err)
	}
	if newest := max(current, version); newest > known {
		return fmt.Errorf("%w: its schema is version %d and this binary knows up to %d; run the newer one",
			ErrSchemaTooNew, newest, known)
	}
	began := time.Now()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go progress.report(ctx, log)
	applied, err := provider.UpTo(ctx, cmp.Or(version, known))
	if err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	if current > 0 && len(applied) > 0 {
		log.Info("migrated the database", "from", current, "to", cmp.Or(version, known), "seconds", int(time.Since(began).Seconds()))
	}
	return nil
}

// SchemaVersion is the last migration that a database has had.
func SchemaVersion(db *gorm.DB) (version int64, err error) {
	err = db.Raw(`SELECT max(version_id) FROM ` + goose.DefaultTablename).Scan(&version).Error
	return version, err
}

func newMigrator(db *gorm.DB, progress *progress) (*goose.Provider, error) {
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectPostgres, pool, migrations.FS, goose.WithSessionLocker(migrationLock{}),
		goose.WithVerbose(true), goose.WithLogger(progress),
		goose.WithGoMigrations(goose.NewGoMigration(7, &goose.GoFunc{RunDB: migrateRiver}, nil)))
}

// migrationLock is goose's own lock. Its waiters ask more often, and for as long as it takes.
type migrationLock struct{}

func (migrationLock) SessionLock(ctx context.Context, conn *sql.Conn) error {
	for ; ; time.Sleep(50 * time.Millisecond) {
		var locked bool
		if err := conn.QueryRowContext(ctx, `SELECT pg_try_advisory_lock($1)`, lock.DefaultLockID).Scan(&locked); err != nil || locked {
			return err
		}
	}
}

func (migrationLock) SessionUnlock(ctx context.Context, conn *sql.Conn) error {
	_, err := conn.ExecContext(ctx, `SELECT pg_advisory_unlock($1)`, lock.DefaultLockID)
	return err
}

// migrateRiver runs River's own migrations as one of ours, and so under our lock.
// A River that needs a later version needs another of ours.
func migrateRiver(ctx context.Context, pool *sql.DB) error {
	migrator, err := rivermigrate.New(riverdatabasesql.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: 8})
	return err
}
