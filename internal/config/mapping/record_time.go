package mapping

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	// The number is in UTC whatever offset follows it.
	dotNetTime = regexp.MustCompile(`^\\?/Date\((-?\d{1,15})(?:[+-]\d{2}:?\d{2})?\)\\?/$`)
	// Such as [Europe/Madrid] or (CET), which only names the offset before it.
	zoneRemark   = regexp.MustCompile(`(\d|Z)(?: ?\[[\w/+-]+\]| \([\w ]+\))$|([+-]\d{4}) [A-Z]{3,5}$`)
	namedOffsets = strings.NewReplacer(" GMT+", " +", " GMT-", " -", " UTC+", " +", " UTC-", " -", " UTC", " Z", " GMT", " Z", " CEST", " +0200", " CET", " +0100")

	spanishDate = regexp.MustCompile(`(?i)^(\d{1,2})(?: de |[ -])(ene|feb|mar|abr|may|jun|jul|ago|sep|oct|nov|dic)[a-z]*\.?(?: del? |[ -])(\d{4})`)
	inEnglish   = strings.NewReplacer("ene", "jan", "abr", "apr", "ago", "aug", "dic", "dec")

	dayFirst     = withClocks("2/1/2006", "2-1-2006")
	monthFirst   = withClocks("1/2/2006", "1-2-2006")
	plainLayouts = slices.Concat(
		withClocks("2006-1-2", "2006/1/2", "2006.1.2", "2.1.2006", "2 Jan 2006", "2-Jan-2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006",
			"Mon, 2 Jan 2006", "Mon Jan 2 2006"),
		[]string{"20060102T150405Z0700", "20060102T150405", "20060102T15:04:05", time.ANSIC, "Mon Jan _2 15:04:05 Z0700 2006"})
)

func withClocks(days ...string) (layouts []string) {
	for _, day := range days {
		layouts = append(layouts, day)
		for _, clock := range []string{" 15:04:05", "T15:04:05", " 15:04", ", 15:04:05", " 3:04:05 PM", ", 3:04:05 PM", " 3:04 PM"} {
			for _, zone := range []string{"", "Z07:00", "Z0700", " Z07:00", " Z0700"} {
				layouts = append(layouts, day+clock+zone)
			}
		}
	}
	return layouts
}

// RecordTimeOf is TimeOf with the further spellings of systems' records. It reads none that could mean two days.
func RecordTimeOf(value any, zone *time.Location) (time.Time, bool) {
	text := strings.TrimSpace(TextOf(value))
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		switch len(text) {
		case len("20060102"), len("20060102150405"):
			if at, ok := parseAny(text, zone, "20060102", "20060102150405"); ok && at.Year() >= 1970 && at.Year() < 2200 {
				return at, true
			}
		case 16:
			return time.UnixMicro(number).UTC(), true
		case 19:
			return time.Unix(0, number).UTC(), true
		}
	}
	if at, ok := TimeOf(text, zone); ok || text == "" {
		return at, ok
	}
	if m := dotNetTime.FindStringSubmatch(text); m != nil {
		milliseconds, _ := strconv.ParseInt(m[1], 10, 64) // the pattern has checked it
		return time.UnixMilli(milliseconds).UTC(), true
	}
	if m := spanishDate.FindStringSubmatch(text); m != nil {
		text = m[1] + " " + inEnglish.Replace(strings.ToLower(m[2])) + " " + m[3] + text[len(m[0]):]
	}
	text = namedOffsets.Replace(zoneRemark.ReplaceAllString(text, "$1$2"))
	if at, ok := parseAny(text, zone, plainLayouts...); ok {
		return at, true
	}
	one, isOne := parseAny(text, zone, dayFirst...)
	other, isOther := parseAny(text, zone, monthFirst...)
	if !isOne {
		return other, isOther
	}
	return one, !isOther || one.Equal(other)
}

// IsZeroDate knows what MySQL, and so PrestaShop, has in the place of no date.
func IsZeroDate(value any) bool { return strings.HasPrefix(TextOf(value), "0000-00-00") }

// RecordTimesOf gives both readings of a time with no zone, in the hour that clocks show twice. At any other, they are one.
func RecordTimesOf(data any, zone *time.Location) (earliest, latest time.Time, ok bool) {
	at, ok := RecordTimeOf(data, zone)
	earliest, latest = at, at
	if text, isText := data.(string); !ok || !isText || zone == time.UTC || strings.HasSuffix(text, "Z") {
		return earliest, latest, ok
	}
	for _, other := range []time.Time{at.Add(-time.Hour), at.Add(time.Hour)} {
		if !sameClock(other.In(zone), at.In(zone)) {
			continue
		}
		if inUTC, _ := RecordTimeOf(data, time.UTC); inUTC.Equal(at) {
			break // it names its own zone
		}
		if other.Before(at) {
			earliest = other
		} else {
			latest = other
		}
	}
	return earliest, latest, true
}

func sameClock(a, b time.Time) bool { return a.Hour() == b.Hour() && a.Minute() == b.Minute() }

func parseAny(text string, zone *time.Location, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if at, err := time.ParseInLocation(layout, text, zone); err == nil {
			return at.UTC(), true
		}
	}
	return time.Time{}, false
}
