package models

import (
	"github.com/jackc/pgx/v5/pgtype"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// Array makes one parameter of a slice, which GORM would spell out as a list.
func Array[T any](items []T) pgtype.Array[T] {
	dims := []pgtype.ArrayDimension{{Length: int32(len(items)), LowerBound: 1}} //nolint:gosec // far below 2³¹
	return pgtype.Array[T]{Elements: items, Dims: dims, Valid: true}
}

// Column is the Array of one field of some rows.
func Column[R, T any](rows []R, field func(R) T) pgtype.Array[T] {
	items := make([]T, len(rows))
	for i, row := range rows {
		items[i] = field(row)
	}
	return Array(items)
}

// Put writes rows whole, in place of any that have their primary keys.
func Put[R any](tx *gorm.DB, rows []*R) error {
	if len(rows) == 0 {
		return nil
	}
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(rows, 1000).Error
}

// Insert writes new rows.
func Insert[R any](tx *gorm.DB, rows []*R) error {
	if len(rows) == 0 {
		return nil
	}
	return tx.CreateInBatches(rows, 1000).Error
}
