package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"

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
func Migrate(ctx context.Context, db *gorm.DB) error { return MigrateTo(ctx, db, 0) }

// MigrateTo stops at a version, or with 0 at the last.
func MigrateTo(ctx context.Context, db *gorm.DB, version int64) error {
	provider, err := newMigrator(db)
	if err != nil {
		return fmt.Errorf("load the migrations: %w", err)
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return fmt.Errorf("read the schema version: %w", err)
	}
	if current = max(current, version); current > known {
		return fmt.Errorf("%w: its schema is version %d and this binary knows up to %d; run the newer one",
			ErrSchemaTooNew, current, known)
	}
	if _, err := provider.UpTo(ctx, cmp.Or(version, known)); err != nil {
		return fmt.Errorf("migrate the database: %w", err)
	}
	return nil
}

// SchemaVersion is the last migration that a database has had.
func SchemaVersion(db *gorm.DB) (version int64, err error) {
	err = db.Raw(`SELECT max(version_id) FROM ` + goose.DefaultTablename).Scan(&version).Error
	return version, err
}

func newMigrator(db *gorm.DB) (*goose.Provider, error) {
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	// Waiters ask every second, for half an hour: an index on a large table is slow to build.
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 30*60))
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectPostgres, pool, migrations.FS, goose.WithSessionLocker(locker),
		goose.WithGoMigrations(goose.NewGoMigration(7, &goose.GoFunc{RunDB: migrateRiver}, nil)))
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
