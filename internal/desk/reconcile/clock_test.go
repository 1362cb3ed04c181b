package reconcile

import (
	"testing"
	"time"

	"relevo/internal/config"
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
		from, to := clearOfClockChange(edge, madrid, -2*time.Hour), clearOfClockChange(edge, madrid, 2*time.Hour)
		for gap := time.Duration(0); gap < 3*time.Hour; gap += 10 * time.Minute {
			if later, earlier := edge.Add(gap), edge.Add(-gap); onClock(later) < onClock(from) || onClock(earlier) > onClock(to) {
				t.Fatalf("a system on local time would miss a record %v from the window's edge at %v", gap, edge)
			}
		}
	}

	local, _ := readValue(config.AsTime, "2026-10-25 02:30:00", madrid)
	for exact, same := range map[string]bool{"2026-10-25T00:30:00Z": true, "2026-10-25T02:30:00+01:00": true, "2026-10-25T02:30:00Z": false} {
		if other, _ := readValue(config.AsTime, exact, madrid); equal(config.Fact{As: config.AsTime}, local, other) != same {
			t.Errorf("02:30 that night and %s: equal = %v", exact, !same)
		}
	}
	summer, _ := readValue(config.AsTime, "2026-10-25T02:30:00+02:00", madrid)
	if winter, _ := readValue(config.AsTime, "2026-10-25T02:30:00+01:00", madrid); equal(config.Fact{As: config.AsTime}, summer, winter) {
		t.Error("two times that name their zones were taken for one")
	}
}
