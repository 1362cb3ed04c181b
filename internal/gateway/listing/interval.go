package listing

import (
	"time"

	"relevo/internal/config/mapping"
)

// Between gives a listing its interval.
func Between(from, to time.Time) mapping.Vars {
	return mapping.Vars{"$from": from.UTC().Format(time.RFC3339), "$to": to.UTC().Format(time.RFC3339)}
}

// ClearOfClockChange moves an end of an interval out of the hours around a change
// of clocks, where a system that keeps local time would draw the line elsewhere.
func ClearOfClockChange(at time.Time, zone *time.Location, by time.Duration) time.Time {
	_, before := at.Add(-time.Hour).In(zone).Zone()
	if _, after := at.Add(time.Hour).In(zone).Zone(); before != after {
		return at.Add(by)
	}
	return at
}
