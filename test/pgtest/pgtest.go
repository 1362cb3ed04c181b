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
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gorm.io/gorm"

	"relevo/internal/db/postgres"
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
	// Copying the files takes half as long as writing each page through the log.
	if err := shared.admin.Exec("CREATE DATABASE " + name + " TEMPLATE " + template + " STRATEGY file_copy").Error; err != nil {
		tb.Fatalf("pgtest: create a database: %v", err)
	}
	tb.Cleanup(func() {
		if err := shared.admin.Exec("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)").Error; err != nil {
			tb.Errorf("pgtest: drop the database: %v", err)
		}
	})
	return shared.url(name)
}

// TakeDown cuts every connection to the database at url, and refuses new ones
// until the function that it returns is called.
func TakeDown(tb testing.TB, url string) (bringBack func()) {
	tb.Helper()
	name, _, _ := strings.Cut(strings.TrimPrefix(url, "postgres:///"), "?")
	exec := func(sql string) {
		if err := shared.admin.Exec(sql).Error; err != nil {
			tb.Fatalf("pgtest: %v", err)
		}
	}
	exec("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false")
	exec("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '" + name + "'")
	return func() { exec("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true") }
}
