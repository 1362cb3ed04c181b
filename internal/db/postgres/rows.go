package postgres

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"
)

// Write adds a statement that reads some rows as @rows. With none, it is left out.
func Write[R any](p *Pipe, rows []R, sql string, values func(*Row, R)) {
	if len(rows) > 0 {
		p.Queue(sql, Rows(rows, values))
	}
}

// Rows is the first argument of a statement that reads one row or more as @rows. They go as
// an array for each column, so the statement is planned once for any number of them.
func Rows[R any](rows []R, values func(*Row, R)) *Row {
	row := &Row{count: len(rows)}
	for _, r := range rows {
		row.next = 0
		values(row, r)
	}
	return row
}

// Row takes the values of one row after another.
type Row struct {
	columns     []column
	count, next int
}

// Add gives the row's next columns their values. Their Go types give the columns' own.
func (r *Row) Add(values ...any) {
	for i, value := range values {
		if r.next == len(r.columns) {
			r.columns = append(slices.Grow(r.columns, len(values)-i), column{of: reflect.TypeOf(value)})
		}
		c := &r.columns[r.next]
		if c.count == 1 { // the other rows are likely to be like the first
			c.items = slices.Grow(c.items, min(len(c.items)*9/8, 4<<10)*r.count)
		}
		c.add(value)
		r.next++
	}
}

func (r *Row) size() (bytes int) {
	for _, c := range r.columns {
		bytes += headerSize + len(c.items)
	}
	return bytes
}

// room is a message of no bytes that makes the driver's buffer this large. Left to grow by itself, it would take five times as much.
type room struct {
	pgproto3.FrontendMessage
	bytes int
}

func (r room) Encode(buffer []byte) ([]byte, error) { return slices.Grow(buffer, r.bytes), nil }

func roomFor(batch *pgx.Batch) (r room) {
	const perStatement, perColumn = 128, 8
	for _, statement := range batch.QueuedQueries {
		r.bytes += perStatement
		for _, argument := range statement.Arguments {
			switch argument := argument.(type) {
			case *Row:
				r.bytes += argument.size() + perColumn*len(argument.columns)
			case *column:
				r.bytes += headerSize + len(argument.items)
			case []int64:
				r.bytes += headerSize + 12*len(argument)
			}
		}
	}
	return r
}

// spelledOut has each statement with its @rows filled in.
var spelledOut sync.Map

// RewriteQuery is called by the driver. The columns come after the statement's own parameters.
func (r *Row) RewriteQuery(_ context.Context, _ *pgx.Conn, sql string, args []any) (string, []any, error) {
	whole, known := spelledOut.Load(sql)
	if !known {
		// In FROM, each unnest would first copy its array to a table of its own.
		arrays := make([]string, len(r.columns))
		for i, c := range r.columns {
			arrays[i] = fmt.Sprintf("unnest($%d::%s[])", len(args)+i+1, c.typeName())
		}
		whole = strings.Replace(sql, "@rows", "(SELECT "+strings.Join(arrays, ", ")+")", 1)
		spelledOut.Store(sql, whole)
	}
	args = slices.Grow(slices.Clip(args), len(r.columns))
	for i := range r.columns {
		args = append(args, &r.columns[i])
	}
	r.columns[0].room = r.size()
	return whole.(string), args, nil //nolint:forcetypeassert // the only type stored
}

// JSON is the value for a jsonb column. What is nil is NULL.
func JSON(value any) json.RawMessage {
	if v := reflect.ValueOf(value); v.Kind() != reflect.Struct && v.IsNil() {
		return nil
	}
	text, _ := json.Marshal(value) // models hold nothing that JSON can't
	return text
}

// JSONText is the value for a json column.
type JSONText []byte
