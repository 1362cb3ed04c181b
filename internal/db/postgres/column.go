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

// A column is an array in PostgreSQL's binary form. The driver would box each
// of its values and reflect on it, which takes a tenth of a busy node's time.
type column struct {
	of    reflect.Type
	count int
	items []byte // each with its length in front
	room  int    // for all of a statement's columns, which the driver puts in one buffer
}

// Keys is the parameter for a uuid[].
func Keys(keys []uuid.UUID) any { return KeysOf(keys, func(key uuid.UUID) uuid.UUID { return key }) }

// KeysOf is Keys for a field of some rows.
func KeysOf[R any](rows []R, field func(R) uuid.UUID) any {
	c := &column{items: make([]byte, 0, (4+len(uuid.Nil))*len(rows))}
	for _, row := range rows {
		c.add(field(row))
	}
	return c
}

var columnTypes = map[reflect.Type]string{
	reflect.TypeFor[string](): "text", reflect.TypeFor[[]byte](): "bytea", reflect.TypeFor[uuid.UUID](): "uuid", reflect.TypeFor[bool](): "bool",
	reflect.TypeFor[int](): "int4", reflect.TypeFor[int64](): "int8", reflect.TypeFor[float64](): "float8", reflect.TypeFor[time.Time](): "timestamptz",
	reflect.TypeFor[json.RawMessage](): "jsonb", reflect.TypeFor[JSONText](): "json",
}

func (c *column) typeName() string {
	if c.of.Kind() == reflect.Pointer {
		return columnTypes[c.of.Elem()]
	}
	return columnTypes[c.of]
}

const (
	headerSize   = 20
	null         = math.MaxUint32 // as a length
	jsonbVersion = 1
	epoch        = 946_684_800_000_000 // PostgreSQL's, in microseconds
)

var wire = binary.BigEndian

func (c *column) add(value any) { c.items, c.count = appendItem(c.items, value), c.count+1 }

func appendItem(items []byte, value any) []byte {
	switch v := value.(type) {
	case string:
		return append(wire.AppendUint32(items, uint32(len(v))), v...)
	case []byte:
		if v != nil {
			return append(wire.AppendUint32(items, uint32(len(v))), v...)
		}
	case json.RawMessage:
		if v != nil {
			return append(append(wire.AppendUint32(items, uint32(len(v)+1)), jsonbVersion), v...)
		}
	case JSONText:
		return appendItem(items, []byte(v))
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
	for _, name := range columnTypes {
		array, _ := types.TypeForName("_" + name)
		codec := columnCodec{array.Codec.(*pgtype.ArrayCodec)} //nolint:forcetypeassert // the driver's own
		types.RegisterType(&pgtype.Type{Name: array.Name, OID: array.OID, Codec: codec})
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
	c := value.(*column) //nolint:forcetypeassert // as planned
	out = slices.Grow(out, c.room)
	for _, header := range []uint32{1, 1, codec.ElementType.OID, uint32(c.count), 1} { // dimensions, may have nulls, type, length, first index
		out = wire.AppendUint32(out, header)
	}
	return append(out, c.items...), nil
}
