package handlers

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestALostDatabaseIsToldFromABug(t *testing.T) {
	t.Parallel()
	for err, want := range map[error]int{
		sql.ErrTxDone:                  http.StatusServiceUnavailable,
		io.EOF:                         http.StatusServiceUnavailable,
		pgconn.ErrConnClosed:           http.StatusServiceUnavailable,
		&pgconn.PgError{Code: "57P01"}: http.StatusServiceUnavailable, // it is shutting down
		&pgconn.PgError{Code: "25P03"}: http.StatusServiceUnavailable, // it ended the session of a frozen node
		&pgconn.PgError{Code: "42601"}: http.StatusInternalServerError,
		errors.New("a bug"):            http.StatusInternalServerError,
	} {
		if got, _ := explain(fmt.Errorf("read: %w", err)); got != want {
			t.Errorf("%v: got %d, want %d", err, got, want)
		}
	}
}
