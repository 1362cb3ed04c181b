package compare

import (
	"context"
	"errors"
	"slices"
	"time"

	"relevo/internal/config/mapping"
	"relevo/internal/gateway/listing"
	"relevo/models"
)

// Listing is a side's list, within an interval.
func (rd Reader) Listing(s Side, interval mapping.Vars) listing.Listing {
	return listing.Listing{Asker: rd.Asker(s), List: &s.List, Key: s.Key, Interval: interval}
}

// Records reads the items of a page.
func (s Side) Records(items []any, page int) ([]Record, *models.Reason) {
	records := make([]Record, len(items))
	for i, item := range items {
		var why *models.Reason
		if records[i], why = s.Read(item); why != nil {
			return nil, s.Failed(page, why, item)
		}
	}
	return records, nil
}

// Scan shows a side's records of an interval to visit, until that has seen enough. It says whether it got that far,
// or to the end, within some pages. It is for finding a record, so it takes for the end what a run would doubt.
func (rd Reader) Scan(ctx context.Context, s Side, from, to time.Time, pages int, visit func(Record) (enough bool)) (ended bool, err error) {
	list := rd.Listing(s, listing.Between(from, to))
	list.Lively = true
	for at := new(models.Listing); at.Pages < pages; {
		items, more, err := list.Next(ctx, at)
		records, why := s.Records(items, at.Pages)
		if why != nil {
			return false, why
		}
		if doubt, _ := errors.AsType[*models.Reason](err); slices.ContainsFunc(records, visit) || doubt.Has(models.ListingShort, models.ListingStuck) {
			return true, nil
		}
		if !more {
			return err == nil, err
		}
	}
	return false, nil
}
