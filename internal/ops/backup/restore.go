package backup

import (
	"archive/zip"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"gorm.io/gorm"

	"relevo/internal/db/postgres"
)

// ErrNotEmpty refuses a restore on top of other data.
var ErrNotEmpty = errors.New("the database is not empty, and a restore overwrites nothing: " +
	"restore into a new --data-dir, or a new database with --database-url")

// Archive is a backup that is open for reading.
type Archive struct {
	Manifest
	files *zip.ReadCloser
}

// Open opens a backup.
func Open(path string) (*Archive, error) {
	files, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return nil, fmt.Errorf("%s is not a whole backup: %w", path, err)
	}
	if err != nil {
		return nil, err
	}
	a := &Archive{files: files}
	text, err := fs.ReadFile(files, manifestName)
	if err != nil || json.Unmarshal(text, &a.Manifest) != nil || a.Schema == 0 {
		return nil, errors.Join(fmt.Errorf("%s is not a backup of Relevo", path), a.Close())
	}
	return a, nil
}

// Close closes the file.
func (a *Archive) Close() error { return a.files.Close() }

// Restore loads the backup into an empty database, all or nothing. finish runs in the same transaction,
// so that no node ever sees the data without what it does. It meets the schema of the backup, which
// may be an older one: the first node to start migrates it.
func (a *Archive) Restore(ctx context.Context, db *gorm.DB, finish func(tx *gorm.DB) error) error {
	if err := checkEmpty(db.WithContext(ctx)); err != nil {
		return err
	}
	if err := postgres.MigrateTo(ctx, db, a.Schema, slog.New(slog.DiscardHandler)); err != nil {
		return err
	}
	return inTransaction(ctx, db, &sql.TxOptions{}, func(tx *gorm.DB) error {
		if version, err := postgres.SchemaVersion(tx); err != nil || version != a.Schema {
			return errors.Join(err, ErrNotEmpty)
		}
		for _, table := range a.Tables {
			if err := a.load(ctx, tx, table); err != nil {
				return fmt.Errorf("restore %s: %w", table, err)
			}
		}
		for name, value := range a.Sequences {
			if err := tx.Exec(`SELECT setval(?::text::regclass, ?)`, quoted(name), value).Error; err != nil {
				return err
			}
		}
		// Sessions may have been ended since, and the nodes are not these.
		if err := tx.Exec(`TRUNCATE sessions, password_links, nodes`).Error; err != nil {
			return err
		}
		if err := finish(tx); err != nil {
			return err
		}
		return tx.Exec(`ANALYZE`).Error
	})
}

// load fails on a file that is damaged, since ZIP checks each one's sum at its end.
func (a *Archive) load(ctx context.Context, tx *gorm.DB, table string) error {
	file, err := a.files.Open(table + ".copy")
	if err != nil {
		return err
	}
	defer file.Close()
	return postgres.Raw(tx, func(conn *pgx.Conn) error {
		_, err := conn.PgConn().CopyFrom(ctx, file, "COPY "+quoted(table)+" FROM STDIN")
		return err
	})
}

// checkEmpty allows tables with no rows, which a restore that failed leaves behind.
func checkEmpty(db *gorm.DB) error {
	names, err := tables(db)
	for _, table := range names {
		var hasRows bool
		if err := db.Raw(`SELECT EXISTS (SELECT FROM ` + quoted(table) + `)`).Scan(&hasRows).Error; err != nil {
			return err
		}
		if hasRows {
			return ErrNotEmpty
		}
	}
	return err
}
