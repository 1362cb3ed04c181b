package postgres

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

var errSharedSessions = errors.New("the database URL leads to a pooler that shares sessions, such as PgBouncer in transaction mode. " +
	"Relevo needs each session to itself, for synchronous commits, locks and notifications: " +
	"set pool_mode = session for its database, or connect to PostgreSQL directly")

// CheckSessions refuses a pooler that gives one session to several clients, or several to one.
// It changes no setting, which such a pooler would pass on to other programs.
func CheckSessions(ctx context.Context, url string) error {
	config, err := parseURL(url)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 4*config.ConnectTimeout)
	defer cancel()
	var conns [2]*pgconn.PgConn
	for i := range conns {
		if conns[i], err = pgconn.ConnectConfig(ctx, &config.Config); err != nil {
			return fmt.Errorf("connect to the database: %w", err)
		}
		defer conns[i].Close(ctx)
	}

	// A pooler hands out the session that was used last, or each in turn. Asking twice on each connection shows either.
	var sessions [2]string
	for turn := range 12 {
		i := turn / 2 % 2
		results, err := conns[i].Exec(ctx, `SELECT pg_backend_pid()`).ReadAll()
		if err != nil {
			return fmt.Errorf("connect to the database: %w", err)
		}
		session := string(results[0].Rows[0][0])
		if session == strconv.FormatUint(uint64(conns[i].PID()), 10) {
			return nil // PostgreSQL itself has greeted us
		}
		if session == sessions[1-i] || sessions[i] != "" && session != sessions[i] {
			return errSharedSessions
		}
		sessions[i] = session
	}
	return nil
}
