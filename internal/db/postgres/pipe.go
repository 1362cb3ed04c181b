package postgres

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/gorm"
)

// A Pipe gathers plain statements, and sends them in one trip to the database.
// Their results are there once Flush has returned.
type Pipe struct {
	db    *gorm.DB
	batch *pgx.Batch
}

// NewPipe sends on db's transaction if it has one. If not, each Flush is a transaction.
func NewPipe(db *gorm.DB) *Pipe { return &Pipe{db: db, batch: &pgx.Batch{}} }

// Queue adds a statement. Its parameters are $1, $2 and so on.
func (p *Pipe) Queue(sql string, args ...any) *pgx.QueuedQuery { return p.batch.Queue(sql, args...) }

// Scan adds a query that gives one row.
func (p *Pipe) Scan(into []any, sql string, args ...any) {
	p.Queue(sql, args...).QueryRow(func(row pgx.Row) error { return row.Scan(into...) })
}

// Select adds a query whose columns are fields of R.
func Select[R any](p *Pipe, into *[]*R, sql string, args ...any) {
	p.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
		*into, err = pgx.CollectRows(rows, pgx.RowToAddrOfStructByNameLax[R])
		return err
	})
}

// SelectValues adds a query that has one column.
func SelectValues[V any](p *Pipe, into *[]V, sql string, args ...any) {
	p.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
		*into, err = pgx.CollectRows(rows, pgx.RowTo[V])
		return err
	})
}

// PlanAfresh has the transaction's queries planned for their own parameters, as a rare value and a common one need.
func PlanAfresh(p *Pipe) { p.Queue(`SELECT set_config('plan_cache_mode', 'force_custom_plan', true)`) }

// Flush sends what has gathered.
func (p *Pipe) Flush() error {
	if p.batch.Len() == 0 {
		return nil
	}
	batch, ctx := p.batch, p.db.Statement.Context
	p.batch = &pgx.Batch{}
	return Raw(p.db, func(conn *pgx.Conn) error {
		conn.PgConn().Frontend().Send(roomFor(batch))
		return conn.SendBatch(ctx, batch).Close()
	})
}

// Raw lends the driver's own connection: that of db's transaction, if it has one.
func Raw(db *gorm.DB, use func(*pgx.Conn) error) error {
	return onConn(db, func(conn *sql.Conn) error {
		return conn.Raw(func(driver any) error {
			return use(driver.(*stdlib.Conn).Conn()) //nolint:forcetypeassert // the only driver
		})
	})
}

// DB flushes the pipe, and gives GORM's way into the same transaction. If the flush fails, so does all that it is asked.
func (p *Pipe) DB() *gorm.DB {
	db := p.db.Session(&gorm.Session{})
	if err := p.Flush(); err != nil {
		_ = db.AddError(err)
	}
	return db
}

// Pipeline runs work in a transaction whose BEGIN goes with the first flush, and whose COMMIT with the last.
// Inside another transaction, it is a savepoint.
func Pipeline(db *gorm.DB, work func(*Pipe) error) error {
	if _, nested := db.Statement.ConnPool.(*transaction); nested {
		return db.Transaction(func(tx *gorm.DB) error {
			p := NewPipe(tx)
			if err := work(p); err != nil {
				return err
			}
			return p.Flush()
		})
	}
	return onConn(db, func(conn *sql.Conn) error {
		p, committed := NewPipe(db.WithContext(db.Statement.Context)), false
		p.db.Statement.ConnPool = conn
		defer func() {
			if !committed {
				ctx, cancel := context.WithTimeout(context.WithoutCancel(db.Statement.Context), connectTimeout)
				defer cancel()
				_, _ = conn.ExecContext(ctx, "ROLLBACK") // a connection that can't is dropped
			}
		}()
		p.Queue("BEGIN")
		if err := work(p); err != nil {
			return err
		}
		p.Queue("COMMIT")
		err := p.Flush()
		committed = err == nil
		return err
	})
}

func onConn(db *gorm.DB, use func(*sql.Conn) error) error {
	switch on := db.Statement.ConnPool.(type) {
	case *sql.Conn:
		return use(on)
	case *transaction:
		return use(on.conn)
	case pool:
		conn, err := on.Conn(db.Statement.Context)
		if err != nil {
			return err
		}
		defer conn.Close()
		return use(conn)
	}
	return errors.New("this database was not opened by postgres.Open")
}

// pool gives GORM transactions that know their connection, which a Pipe needs.
type pool struct{ *sql.DB }

func (p pool) GetDBConn() (*sql.DB, error) { return p.DB, nil }

func (p pool) BeginTx(ctx context.Context, options *sql.TxOptions) (gorm.ConnPool, error) {
	conn, err := p.Conn(ctx)
	if err != nil {
		return nil, err
	}
	tx, err := conn.BeginTx(ctx, options)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return &transaction{tx, conn}, nil
}

type transaction struct {
	*sql.Tx
	conn *sql.Conn
}

func (t *transaction) Commit() error {
	defer t.conn.Close()
	return t.Tx.Commit()
}

func (t *transaction) Rollback() error {
	defer t.conn.Close()
	return t.Tx.Rollback()
}

// IsUniqueViolation reports whether a unique index has refused a row.
func IsUniqueViolation(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == "23505"
}

// RefusesWrites reports whether the server has a full disk, or has been made read-only, as hosted ones then are.
func RefusesWrites(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == "53100" || failure.Code == "25006")
}

// SQLTx is the transaction that db is in. It is nil if there is none.
func SQLTx(db *gorm.DB) *sql.Tx {
	if t, ok := db.Statement.ConnPool.(*transaction); ok {
		return t.Tx
	}
	return nil
}
