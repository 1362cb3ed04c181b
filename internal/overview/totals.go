package overview

import (
	"cmp"
	"time"

	"gorm.io/gorm"

	"relevo/internal/deadletter"
	"relevo/internal/paging"
	"relevo/internal/trace"
	"relevo/models"
)

// Totals are the lengths of the lists that the overview links to. The tallies
// count attempts and repeats, of which one event can have many.
type Totals struct {
	Accepted, Delivered, Retried, Repeated, Dead paging.Count
}

func readTotals(db *gorm.DB, since time.Time) (totals Totals, err error) {
	events := trace.Reader{DB: db}.EventQuery
	count := func(query *gorm.DB) paging.Count {
		n, failure := paging.CountOf(query)
		err = cmp.Or(err, failure)
		return n
	}
	totals = Totals{
		Accepted:  count(events(trace.EventFilter{Since: since, OnlyAccepted: true})),
		Delivered: count(events(trace.EventFilter{Since: since, State: models.Done})),
		Retried:   count(events(trace.EventFilter{Since: since, OnlyRetried: true})),
		Repeated:  count(events(trace.EventFilter{Since: since, OnlyRepeats: true})),
		Dead:      count(deadletter.Filter{Since: since}.Query(db)),
	}
	return totals, err
}
