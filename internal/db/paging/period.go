package paging

import "time"

// Period is a stretch of time that ends now. Charts and lists share it, so that
// a number and the list behind it cover the same time.
type Period string

// The periods.
const (
	Hour Period = "hour"
	Day  Period = "day"
	Week Period = "week"
)

// Periods lists the periods, shortest first.
var Periods = []Period{Hour, Day, Week}

// Slots is how a chart divides the period.
func (p Period) Slots() (count int, each time.Duration) {
	switch p {
	case Week:
		return 28, 6 * time.Hour
	case Day:
		return 24, time.Hour
	default:
		return 30, 2 * time.Minute
	}
}

// Start is the beginning of the first slot. The last slot holds now.
func (p Period) Start(now time.Time) time.Time {
	count, each := p.Slots()
	return now.Truncate(each).Add(-each * time.Duration(count-1))
}
