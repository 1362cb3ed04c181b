package models

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/shopspring/decimal"
	"gorm.io/gorm/schema"
)

// Array makes one parameter of a slice, which GORM would spell out as a list.
func Array[T any](items []T) pgtype.Array[T] {
	return pgtype.Array[T]{Elements: items, Dims: []pgtype.ArrayDimension{{Length: int32(len(items)), LowerBound: 1}}, Valid: true}
}

// Column is the Array of one field of some rows.
func Column[R, T any](rows []R, field func(R) T) pgtype.Array[T] {
	items := make([]T, len(rows))
	for i, row := range rows {
		items[i] = field(row)
	}
	return Array(items)
}

// UUIDs is Array for ids, which the driver would otherwise spell out and parse again.
func UUIDs(ids []uuid.UUID) pgtype.Array[[16]byte] {
	return Column(ids, func(id uuid.UUID) [16]byte { return id })
}

// arrayOf gives a field's values, their type in the array, and the cast that makes them the column's.
func arrayOf(field *schema.Field, values []reflect.Value) (array any, kind, cast string) {
	if field.Serializer != nil {
		return each(values, func(v reflect.Value) pgtype.Text {
			text, _ := json.Marshal(v.Interface()) // models hold nothing that JSON can't
			return pgtype.Text{String: string(text), Valid: string(text) != "null"}
		}), "text", "::json"
	}
	switch reflect.Zero(field.IndirectFieldType).Interface().(type) {
	case []byte:
		return each(values, reflect.Value.Bytes), "bytea", ""
	case time.Time:
		return typed(values, func(t time.Time) pgtype.Timestamptz { return pgtype.Timestamptz{Time: t, Valid: true} }), "timestamptz", ""
	case uuid.UUID:
		return typed(values, func(id uuid.UUID) pgtype.UUID { return pgtype.UUID{Bytes: id, Valid: true} }), "uuid", ""
	case decimal.Decimal:
		return typed(values, func(d decimal.Decimal) pgtype.Text { return pgtype.Text{String: d.String(), Valid: true} }), "text", "::numeric"
	case decimal.NullDecimal:
		return typed(values, func(d decimal.NullDecimal) pgtype.Text {
			return pgtype.Text{String: d.Decimal.String(), Valid: d.Valid}
		}), "text", "::numeric"
	case Ties:
		return typed(values, func(t Ties) pgtype.Text { return pgtype.Text{String: t.literal(), Valid: true} }), "text", "::numeric[]"
	case Terms:
		return typed(values, func(t Terms) pgtype.Text { return pgtype.Text{String: t.literal(), Valid: true} }), "text", "::bigint[]"
	}
	switch field.IndirectFieldType.Kind() {
	case reflect.Bool:
		return each(values, func(v reflect.Value) pgtype.Bool { return pgtype.Bool{Bool: v.Bool(), Valid: true} }), "boolean", ""
	case reflect.String:
		return each(values, func(v reflect.Value) pgtype.Text { return pgtype.Text{String: v.String(), Valid: true} }), "text", ""
	default:
		return each(values, func(v reflect.Value) pgtype.Int8 { return pgtype.Int8{Int64: v.Int(), Valid: true} }), "bigint", ""
	}
}

// each leaves the zero value, which is NULL, for a nil pointer.
func each[T any](values []reflect.Value, convert func(reflect.Value) T) pgtype.FlatArray[T] {
	items := make([]T, len(values))
	for i, value := range values {
		if value = reflect.Indirect(value); value.IsValid() {
			items[i] = convert(value)
		}
	}
	return items
}

func typed[V, T any](values []reflect.Value, convert func(V) T) pgtype.FlatArray[T] {
	return each(values, func(v reflect.Value) T {
		value, _ := reflect.TypeAssert[V](v)
		return convert(value)
	})
}
