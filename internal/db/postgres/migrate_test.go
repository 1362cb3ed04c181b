package postgres_test

import (
	"errors"
	"io/fs"
	"strconv"
	"sync"
	"testing"

	"relevo/internal/db/postgres"
	"relevo/migrations"
	"relevo/test/pgtest"
)

func TestNodesThatMigrateTogetherApplyEachFileOnce(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)

	var nodes sync.WaitGroup
	for range 4 {
		db := pgtest.Open(t, url)
		nodes.Go(func() {
			if err := postgres.Migrate(t.Context(), db); err != nil {
				t.Error(err)
			}
		})
	}
	nodes.Wait()

	files, err := fs.Glob(migrations.FS, "*.sql")
	must(t, err)
	applied := pgtest.Value(t, pgtest.Open(t, url), "SELECT count(*) FROM goose_db_version WHERE version_id > 0")
	if applied != strconv.Itoa(len(files)+1) {
		t.Errorf("applied %s migrations, want %d", applied, len(files)+1)
	}
}

func TestMigrateRefusesANewerSchema(t *testing.T) {
	t.Parallel()
	db := pgtest.DB(t)
	must(t, db.Exec("INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, true)").Error)

	if err := postgres.Migrate(t.Context(), db); !errors.Is(err, postgres.ErrSchemaTooNew) {
		t.Errorf("got %v, want ErrSchemaTooNew", err)
	}
}
