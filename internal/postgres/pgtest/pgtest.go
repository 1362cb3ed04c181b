// Package pgtest gives each test a migrated database of its own, on a real
// PostgreSQL that lives as long as the test binary.
//
//	func TestMain(m *testing.M) { pgtest.Main(m) }
//
//	func TestSomething(t *testing.T) {
//		t.Parallel()
//		db := pgtest.DB(t)
//	}
package pgtest

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"gorm.io/gorm"

	"relevo/internal/postgres"
)

const poolSize = 25

var (
	shared      *server // set by Main
	startShared = sync.OnceValue(func() error { return shared.start() })
	databases   atomic.Int64
)

// Main runs the tests, removes the server if any of them used it, and exits.
func Main(m *testing.M) {
	shared = &server{}
	code := m.Run()
	if err := shared.remove(); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		code = max(code, 1)
	}
	os.Exit(code)
}

// DB opens a fresh, migrated database, which is dropped when the test ends.
func DB(tb testing.TB) *gorm.DB {
	tb.Helper()
	db, err := postgres.Open(tb.Context(), URL(tb), poolSize)
	if err != nil {
		tb.Fatalf("pgtest: %v", err)
	}
	tb.Cleanup(func() { postgres.Close(db) })
	return db
}

// URL is the address of a fresh, migrated database, which is dropped when the
// test ends. Other processes may use it too.
func URL(tb testing.TB) string {
	tb.Helper()
	return clone(tb, migratedTemplate)
}

// EmptyURL is like URL, for a database that has not been migrated.
func EmptyURL(tb testing.TB) string {
	tb.Helper()
	return clone(tb, "template0")
}

func clone(tb testing.TB, template string) string {
	tb.Helper()
	if shared == nil {
		tb.Fatal("pgtest: this package needs func TestMain(m *testing.M) { pgtest.Main(m) }")
	}
	if err := startShared(); err != nil {
		tb.Fatalf("pgtest: %v", err)
	}

	name := fmt.Sprintf("test_%d", databases.Add(1))
	if err := shared.admin.Exec("CREATE DATABASE " + name + " TEMPLATE " + template).Error; err != nil {
		tb.Fatalf("pgtest: create a database: %v", err)
	}
	tb.Cleanup(func() {
		if err := shared.admin.Exec("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)").Error; err != nil {
			tb.Errorf("pgtest: drop the database: %v", err)
		}
	})
	return shared.url(name)
}
