package pgtest

import (
	"testing"

	"gorm.io/gorm"

	"relevo/internal/db/postgres"
)

// Open connects to a database until the test ends.
func Open(t testing.TB, url string) *gorm.DB {
	t.Helper()
	db, err := postgres.Open(t.Context(), url, 4)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { postgres.Close(db) })
	return db
}

// Value is the one value that a query gives, as text.
func Value(t testing.TB, db *gorm.DB, sql string) (value string) {
	t.Helper()
	if err := db.Raw(sql).Row().Scan(&value); err != nil {
		t.Fatal(err)
	}
	return value
}
