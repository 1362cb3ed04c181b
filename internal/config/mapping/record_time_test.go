package mapping

import (
	"testing"
	"time"
)

func TestTheSpellingsOfARecordsTime(t *testing.T) {
	t.Parallel()
	madrid := time.FixedZone("", 3600)
	want := time.Date(2026, 12, 15, 10, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"/Date(1797328800000+0000)/", "/Date(1797328800000-0500)/", `\/Date(1797328800000)\/`, "1797328800000000", "1797328800000000000",
		"20261215110000", "20261215T100000Z", "20261215T11:00:00", "2026/12/15 11:00:00", "2026-12-15 10:00:00 UTC", "2026-12-15 11:00:00 +0100 CET",
		"2026-12-15T11:00:00+01:00[Europe/Madrid]", "15/12/2026 11:00", "12/15/2026 11:00:00 AM", "15.12.2026 11:00", "15-DEC-2026 11:00:00",
		"15 dic 2026 11:00", "15 de Diciembre de 2026 11:00", "15-dic.-2026 11:00",
		"Dec 15, 2026, 11:00:00 AM", "Tue Dec 15 2026 11:00:00 GMT+0100 (Central European Standard Time)", "Tue Dec 15 10:00:00 +0000 2026",
	} {
		if got, ok := RecordTimeOf(text, madrid); !ok || !got.Equal(want) {
			t.Errorf("%s is read as %v (%v)", text, got, ok)
		}
	}
	for _, text := range []string{"03/04/2027", "2026-12-15 10:00:00 CST", "/Date(soon)/", "31/31/2026", ""} {
		if got, ok := RecordTimeOf(text, madrid); ok {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}
