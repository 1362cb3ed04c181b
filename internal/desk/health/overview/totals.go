package overview

import (
	"cmp"
	"time"

	"gorm.io/gorm"

	"relevo/internal/db/paging"
	"relevo/internal/desk/deadletter"
	"relevo/internal/desk/entity/trace"
	"relevo/models"
)

// Totals are the lengths of the lists that the overview links to. The tallies
// count attempts and repeats, of which one event can have many.
type Totals struct {
	Accepted, Delivered, Retried, Repeated, Dead paging.Count
}

func readTotals(db *gorm.DB, since time.Time) (totals Totals, err error) {
	err = db.Transaction(func(tx *gorm.DB) error {
		// A plan made for any period would read every event to count one hour's.
		err := tx.Exec("SET LOCAL plan_cache_mode = force_custom_plan").Error
		count := func(query *gorm.DB) paging.Count {
			n, failure := paging.CountOf(query)
			err = cmp.Or(err, failure)
			return n
		}
		events := func(filter trace.EventFilter) paging.Count {
			filter.Since = since
			return count(trace.Reader{DB: tx}.EventQuery(filter).Order("received_at DESC"))
		}
		totals = Totals{
			Accepted:  events(trace.EventFilter{OnlyAccepted: true}),
			Delivered: events(trace.EventFilter{State: models.Done}),
			Retried:   events(trace.EventFilter{OnlyRetried: true}),
			Repeated:  events(trace.EventFilter{OnlyRepeats: true}),
			Dead:      count(deadletter.Filter{Since: since}.Query(tx).Order("created_at DESC")),
		}
		return err
	})
	return totals, err
}
