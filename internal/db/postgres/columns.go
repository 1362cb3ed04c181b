package postgres

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
)

// The hot statements take an array for each column. The driver would box each of their values and reflect
// on it, which came to a tenth of a node's work. So a Row puts them straight into PostgreSQL's binary form.

// Write adds a statement whose parameters are arrays, with one item for each row.
// So it is planned once for any number of rows. With none, it is left out.
func Write[R any](p *Pipe, rows []R, sql string, values func(*Row, R)) {
	if len(rows) > 0 {
		p.Queue(sql, Arrays(rows, values)...)
	}
}

// Arrays turns one row or more into a parameter for each column.
func Arrays[R any](rows []R, values func(*Row, R)) []any {
	row := &Row{rows: len(rows)}
	for _, r := range rows {
		row.next = 0
		values(row, r)
	}
	arrays := make([]any, len(row.columns))
	for i := range arrays {
		arrays[i] = &row.columns[i]
		row.columns[0].room += headerSize + len(rows) + len(row.columns[i].items)
	}
	return arrays
}

// Keys is the parameter for a uuid[], which several statements may share.
func Keys(keys []uuid.UUID) any {
	c := &column{count: len(keys), items: make([]byte, 0, (4+len(uuid.Nil))*len(keys))}
	for _, key := range keys {
		c.items = appendItem(c.items, key)
	}
	return c
}

// JSON is the parameter for a json or jsonb column. What is nil is NULL.
func JSON(value any) []byte {
	if v := reflect.ValueOf(value); v.Kind() != reflect.Struct && v.IsNil() {
		return nil
	}
	text, _ := json.Marshal(value) // models hold nothing that JSON can't
	return text
}

// Row takes the values of one row after another.
type Row struct {
	columns    []column
	rows, next int
}

// Add gives the row's next columns their values. An int goes in an int[], and an int64 in a bigint[].
func (r *Row) Add(values ...any) {
	for i, value := range values {
		if r.next == len(r.columns) {
			r.columns = append(slices.Grow(r.columns, len(values)-i), column{})
		}
		c := &r.columns[r.next]
		if c.count == 1 { // the other rows are likely to be like the first
			c.items = slices.Grow(c.items, min(len(c.items), 4<<10)*r.rows)
		}
		c.items = appendItem(c.items, value)
		c.count++
		r.next++
	}
}

type column struct {
	count int
	items []byte // each with its length in front
	room  int    // for all of a statement's columns, which the driver puts in one buffer
}

const (
	headerSize = 20
	null       = math.MaxUint32 // as a length
	// epoch is PostgreSQL's, in microseconds.
	epoch = 946_684_800_000_000
)

var wire = binary.BigEndian

func appendItem(items []byte, value any) []byte {
	switch v := value.(type) {
	case string:
		return append(wire.AppendUint32(items, uint32(len(v))), v...)
	case []byte:
		if v != nil {
			return append(wire.AppendUint32(items, uint32(len(v))), v...)
		}
	case uuid.UUID:
		return appendItem(items, v[:])
	case bool:
		if v {
			return appendItem(items, "\x01")
		}
		return appendItem(items, "\x00")
	case int:
		return wire.AppendUint32(wire.AppendUint32(items, 4), uint32(v))
	case int64:
		return wire.AppendUint64(wire.AppendUint32(items, 8), uint64(v))
	case float64:
		return appendItem(items, int64(math.Float64bits(v)))
	case time.Time:
		return appendItem(items, v.UnixMicro()-epoch)
	case *string:
		return appendOptional(items, v)
	case *int64:
		return appendOptional(items, v)
	case *uuid.UUID:
		return appendOptional(items, v)
	case *time.Time:
		return appendOptional(items, v)
	default:
		panic("a column can't hold a " + reflect.TypeOf(value).String())
	}
	return wire.AppendUint32(items, null)
}

func appendOptional[T any](items []byte, value *T) []byte {
	if value == nil {
		return wire.AppendUint32(items, null)
	}
	return appendItem(items, *value)
}

// takeColumns teaches a connection to send them.
func takeColumns(types *pgtype.Map) {
	for _, name := range []string{"_text", "_bytea", "_uuid", "_bool", "_int4", "_int8", "_float8", "_timestamptz", "_json", "_jsonb"} {
		array, _ := types.TypeForName(name)
		types.RegisterType(&pgtype.Type{Name: name, OID: array.OID, Codec: columnCodec{array.Codec.(*pgtype.ArrayCodec)}}) //nolint:forcetypeassert // the driver's own
	}
}

type columnCodec struct{ *pgtype.ArrayCodec }

func (codec columnCodec) PlanEncode(types *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	if _, isColumn := value.(*column); isColumn && format == pgtype.BinaryFormatCode {
		return codec
	}
	return codec.ArrayCodec.PlanEncode(types, oid, format, value)
}

func (codec columnCodec) Encode(value any, out []byte) ([]byte, error) {
	c, kind := value.(*column), codec.ElementType.OID //nolint:forcetypeassert // as planned
	out = slices.Grow(out, c.room)
	for _, header := range []uint32{1, 1, kind, uint32(c.count), 1} { // dimensions, may have nulls, type, length, first index
		out = wire.AppendUint32(out, header)
	}
	if kind != pgtype.JSONBOID {
		return append(out, c.items...), nil
	}
	for rest := c.items; len(rest) > 0; {
		size := wire.Uint32(rest)
		if rest = rest[4:]; size == null {
			out = wire.AppendUint32(out, null)
			continue
		}
		const version = 1
		out, rest = append(append(wire.AppendUint32(out, size+1), version), rest[:size]...), rest[size:]
	}
	return out, nil
}
