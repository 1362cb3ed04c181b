package models

import (
	"github.com/jackc/pgx/v5/pgtype"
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
