// Package paging cuts lists into pages by key, so that the last page costs as
// little as the first, and counts rows without reading them all.
package paging

import (
	"strconv"

	"gorm.io/gorm"

	"relevo/models"
)

// The sizes of a page.
const (
	DefaultLimit = 50
	MaxLimit     = 500
)

// ParameterInvalid is why a filter, a limit or a cursor is refused.
const ParameterInvalid models.Code = "parameter_invalid" // name

// Invalid refuses the value of a list's parameter.
func Invalid(name string) error {
	return models.Invalid(models.Because(ParameterInvalid, "name", name))
}

// Request asks for one page.
type Request struct {
	Cursor string // the Next of the page before; empty for the first
	Limit  int
}

// Page is a part of a list.
type Page[T any] struct {
	Items []T
	Next  string // empty on the last page
}

// Find reads a page from a query that is ordered, and starts after the cursor.
func Find[T any](query *gorm.DB, limit int, cursor func(T) string) (Page[T], error) {
	var page Page[T]
	if err := query.Limit(limit + 1).Find(&page.Items).Error; err != nil {
		return page, err
	}
	if len(page.Items) > limit {
		page.Items = page.Items[:limit]
		page.Next = cursor(page.Items[limit-1])
	}
	return page, nil
}

// MaxCount is where counting stops.
const MaxCount = 10_000

// Count is a number of rows. Above MaxCount it only means "more than that".
type Count int64

// CountOf counts the rows of a query.
func CountOf(query *gorm.DB) (Count, error) {
	var count int64
	err := query.Session(&gorm.Session{NewDB: true}).
		Raw("SELECT count(*) FROM (?) AS counted", query.Select("1").Limit(MaxCount+1)).Scan(&count).Error
	return Count(count), err
}

// ByID reads a page of a list that goes by id, highest first.
func ByID[T any](query *gorm.DB, request Request, id func(T) int64) (Page[T], error) {
	if request.Cursor != "" {
		before, err := strconv.ParseInt(request.Cursor, 10, 64)
		if err != nil {
			return Page[T]{}, Invalid("cursor")
		}
		query = query.Where("id < ?", before)
	}
	return Find(query.Order("id DESC"), request.Limit, func(last T) string { return strconv.FormatInt(id(last), 10) })
}
