package compare

import (
	"testing"
	"time"

	"relevo/internal/config"
)

// On 25 October 2026, Madrid's clocks show 02:00 to 03:00 twice: from 00:00 and from 01:00 UTC.
func TestALocalTimeOnTheNightThatClocksGoBack(t *testing.T) {
	t.Parallel()
	madrid, err := time.LoadLocation("Europe/Madrid")
	if err != nil {
		t.Fatal(err)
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
