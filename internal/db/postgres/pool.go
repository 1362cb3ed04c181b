// Package postgres connects to the database, and keeps its schema up to date.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

const connectTimeout = 5 * time.Second

// sessionSettings runs on every new connection.
//
//   - A frozen node must not keep its locks, hence the idle timeout.
//   - Compiling our short queries takes longer than running them.
//   - "Accepted means stored" needs a synchronous commit. Any level but off
//     will do, and setting it here keeps a later reload from lowering it.
//   - The default compression of a body costs more than all the rest of its row.
const sessionSettings = `
	SET timezone = 'UTC';
	SET idle_in_transaction_session_timeout = '10s';
	SET jit = off;
	SELECT set_config('synchronous_commit',
		coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), false);
	SELECT set_config(name, 'lz4', false) FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals);`

// byKeySettings keep a plan from depending on statistics. A queue's tables are
// empty when they are planned, and hold a million rows a few minutes later.
const byKeySettings = `
	SET plan_cache_mode = force_generic_plan;
	SET enable_seqscan = off;
	SET enable_bitmapscan = off;
	SET enable_hashjoin = off;
	SET enable_mergejoin = off;
	SET enable_material = off;
	SET enable_memoize = off;
	SET max_parallel_workers_per_gather = 0;`

var errBadURL = errors.New("the database URL is not valid: write it as " +
	"postgres://USER:PASSWORD@HOST:5432/DATABASE, with any @ : / ? # % in the password percent-encoded")

// Open connects to url with a pool of at most conns connections. Broken
// connections are replaced, so the pool outlives a restart of the database.
func Open(ctx context.Context, url string, conns int) (*gorm.DB, error) {
	return open(ctx, url, conns, sessionSettings)
}

// OpenByKey is Open for work that reaches every row through an index.
func OpenByKey(ctx context.Context, url string, conns int) (*gorm.DB, error) {
	return open(ctx, url, conns, sessionSettings+byKeySettings)
}

// dialector spares GORM spelling out every query's parameters for a log that is discarded.
type dialector struct{ postgres.Dialector }

func (dialector) Explain(sql string, _ ...any) string { return sql }

func open(ctx context.Context, url string, conns int, settings string) (*gorm.DB, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	conns = max(conns, 1) // database/sql takes 0 for "no limit"

	connections := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		return prepareSession(ctx, conn, settings)
	}))
	connections.SetMaxOpenConns(conns)
	connections.SetMaxIdleConns(conns)
	connections.SetConnMaxIdleTime(5 * time.Minute)
	connections.SetConnMaxLifetime(time.Hour)
	if err := connections.PingContext(ctx); err != nil {
		_ = connections.Close()
		return nil, fmt.Errorf("connect to the database: %w", err)
	}

	return gorm.Open(dialector{postgres.Dialector{Config: &postgres.Config{Conn: pool{connections}}}}, &gorm.Config{
		Logger:                 logger.Discard, // the others print parameters, which hold personal data
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
		NowFunc:                func() time.Time { return time.Now().UTC() },
	})
}

// Close closes a pool made by Open.
func Close(db *gorm.DB) {
	if pool, err := db.DB(); err == nil {
		_ = pool.Close() // the server cleans up after a connection however it ends
	}
}

// parseURL never passes on the parser's error, which quotes the URL and only
// guesses where its password is.
func parseURL(url string) (*pgx.ConnConfig, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil || passwordSpilled(config) {
		return nil, errBadURL
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "relevo"
	}
	return config, nil
}

// passwordSpilled notices an unescaped @ or / in a password. The rest of it
// lands in the host or the database name, and connection errors print both.
func passwordSpilled(config *pgx.ConnConfig) bool {
	isSocket := strings.HasPrefix(config.Host, "/")
	return strings.Contains(config.Database, "@") || !isSocket && strings.Contains(config.Host, "@")
}

func prepareSession(ctx context.Context, conn *pgx.Conn, settings string) error {
	conn.TypeMap().RegisterType(&pgtype.Type{
		Name:  "timestamptz",
		OID:   pgtype.TimestamptzOID,
		Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
	})

	// Tie-breaks are read from their text, by GORM and by a Pipe alike.
	conn.TypeMap().RegisterType(&pgtype.Type{Name: "_numeric", OID: pgtype.NumericArrayOID, Codec: &pgtype.TextFormatOnlyCodec{Codec: pgtype.TextCodec{}}})

	takeColumns(conn.TypeMap())

	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	if _, err := conn.Exec(ctx, settings); err != nil {
		_ = conn.Close(ctx)
		return fmt.Errorf("prepare the session: %w", err)
	}
	return nil
}
