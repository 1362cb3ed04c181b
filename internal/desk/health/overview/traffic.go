package overview

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/db/paging"
	"relevo/models"
)

// Traffic is a period's tallies, added up by slot.
type Traffic struct {
	Period paging.Period
	Start  time.Time
	sums   []sum
}

type sum struct {
	Slot    int
	Kind    models.TallyKind
	Subject string
	Count   int64
	Millis  int64
}

// Series has a value for each slot of a period.
type Series []int64

// Total adds the slots up.
func (s Series) Total() (total int64) {
	for _, value := range s {
		total += value
	}
	return total
}

func readTraffic(db *gorm.DB, period paging.Period, now time.Time) (Traffic, error) {
	traffic := Traffic{Period: period, Start: period.Start(now)}
	_, each := period.Slots()
	err := db.Raw(`
		SELECT floor(date_part('epoch', minute - @start) / @each)::int AS slot, kind, subject,
		       sum(count)::bigint AS count, sum(millis)::bigint AS millis
		FROM tallies WHERE minute BETWEEN @start AND @now GROUP BY 1, 2, 3`,
		map[string]any{"start": traffic.Start, "now": now, "each": each.Seconds()}).Scan(&traffic.sums).Error
	return traffic, err
}

// Of narrows the traffic to one source or system.
func (t Traffic) Of(subject string) Traffic {
	t.sums = slices.DeleteFunc(slices.Clone(t.sums), func(s sum) bool { return s.Subject != subject })
	return t
}

// Counts is how many things of these kinds each slot has.
func (t Traffic) Counts(kinds ...models.TallyKind) Series {
	return t.series(kinds, func(s sum) int64 { return s.Count })
}

// Latency is the mean time of an attempt in milliseconds, by slot and over all.
func (t Traffic) Latency() (slots Series, mean int64) {
	attempts := t.Counts(models.TallyAttempted)
	slots = t.series([]models.TallyKind{models.TallyAttempted}, func(s sum) int64 { return s.Millis })
	mean = slots.Total() / max(attempts.Total(), 1)
	for i, count := range attempts {
		if count > 0 {
			slots[i] = max(slots[i]/count, 1) // a quick slot is not an empty one
		}
	}
	return slots, mean
}

func (t Traffic) series(kinds []models.TallyKind, value func(sum) int64) Series {
	slots, _ := t.Period.Slots()
	series := make(Series, slots)
	for _, s := range t.sums {
		if slices.Contains(kinds, s.Kind) {
			series[s.Slot] += value(s)
		}
	}
	return series
}
