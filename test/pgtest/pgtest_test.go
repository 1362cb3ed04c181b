package pgtest_test

import (
	"fmt"
	"testing"

	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestEachTestGetsItsOwnMigratedDatabase(t *testing.T) {
	t.Parallel()
	for i := range 8 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			db := pgtest.DB(t)

			if err := db.Exec("CREATE TABLE only_mine ()").Error; err != nil {
				t.Errorf("the database is shared: %v", err)
			}
			if !db.Migrator().HasTable("deliveries") {
				t.Error("the database is not migrated")
			}
		})
	}
}
