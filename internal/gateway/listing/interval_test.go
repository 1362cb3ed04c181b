package listing

import (
	"testing"
	"time"
)

// On 25 October 2026, Madrid's clocks show 02:00 to 03:00 twice: from 00:00 and from 01:00 UTC.
func TestTheNightThatClocksGoBack(t *testing.T) {
	t.Parallel()
	madrid, err := time.LoadLocation("Europe/Madrid")
	if err != nil {
		t.Fatal(err)
	}
	onClock := func(at time.Time) string { return at.In(madrid).Format(time.DateTime) }
	midnight := time.Date(2026, 10, 25, 0, 0, 0, 0, time.UTC)
	for edge := midnight.Add(-3 * time.Hour); edge.Before(midnight.Add(5 * time.Hour)); edge = edge.Add(10 * time.Minute) {
		from, to := ClearOfClockChange(edge, madrid, -2*time.Hour), ClearOfClockChange(edge, madrid, 2*time.Hour)
		for gap := time.Duration(0); gap < 3*time.Hour; gap += 10 * time.Minute {
			if later, earlier := edge.Add(gap), edge.Add(-gap); onClock(later) < onClock(from) || onClock(earlier) > onClock(to) {
				t.Fatalf("a system on local time would miss a record %v from the window's edge at %v", gap, edge)
			}
		}
	}
}
