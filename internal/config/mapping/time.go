package mapping

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05 Z0700", "2006-01-02T15:04:05 Z07:00",
	"2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly, time.RFC1123Z,
	"Mon, 02 Jan 2006 15:04:05 GMT",
}

// TimeOf reads a time as senders write it: ISO 8601 or RFC 1123 text, or
// seconds or milliseconds since 1970. One with no zone is taken to be in zone.
func TimeOf(value any, zone *time.Location) (time.Time, bool) {
	text := strings.TrimSpace(TextOf(value))
	if !strings.ContainsAny(text, ":-") {
		number, err := DecimalOf(text)
		if err != nil {
			return time.Time{}, false
		}
		return epochTime(number)
	}
	if len(text) > len(time.DateOnly) && text[4] == '-' && text[10] == ' ' {
		text = text[:10] + "T" + text[11:]
	}
	if strings.HasSuffix(text, "GMT") {
		zone = time.UTC
	}
	for _, layout := range timeLayouts {
		if at, err := time.ParseInLocation(layout, text, zone); err == nil {
			return at.UTC(), true
		}
	}
	return time.Time{}, false
}

func epochTime(seconds decimal.Decimal) (time.Time, bool) {
	tooLate := decimal.New(1, 11) // the year 5138 in seconds, and 1973 in milliseconds
	if seconds.GreaterThanOrEqual(tooLate) {
		seconds = seconds.Shift(-3)
	}
	if seconds.IsNegative() || seconds.GreaterThanOrEqual(tooLate) {
		return time.Time{}, false
	}
	return time.UnixMicro(seconds.Shift(6).IntPart()).UTC(), true
}

// inZone spells a time as the clocks of a zone show it, for systems that know no other.
func inZone(input any, args []any) any {
	zone, err := time.LoadLocation(TextOf(args[0]))
	if err != nil {
		return fmt.Errorf("in_zone: %w", err)
	}
	at, ok := TimeOf(input, time.UTC)
	if !ok {
		return errors.New("in_zone: its input must be a time")
	}
	return at.In(zone).Format("2006-01-02T15:04:05")
}
