package config

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func withDeadline(deadline, calendar string) (*Config, error) {
	return Parse("relevo.yaml", []byte("owner: ops@example.com\ntimezone: Europe/Madrid\ncalendars: {office: "+calendar+"}\n"+
		"deadlines: {ship: {entity: order, calendar: office, "+deadline+"}}"))
}

func TestOnlyACalendarsHoursCount(t *testing.T) {
	t.Parallel()
	const office, always = `{hours: '09:00-18:00', holidays: [2027-01-06]}`, `{days: [mon, tue, wed, thu, fri, sat, sun]}`
	for _, c := range []struct{ calendar, start, within, due string }{
		{office, "2027-01-04T10:00:00+01:00", "8h", "2027-01-04T18:00:00+01:00"},
		{office, "2027-01-05T17:00:00+01:00", "2h", "2027-01-07T10:00:00+01:00"}, // over a holiday
		{office, "2027-01-09T12:00:00+01:00", "1h", "2027-01-11T10:00:00+01:00"}, // from a Saturday
		{office, "2027-03-26T17:00:00+01:00", "2h", "2027-03-29T10:00:00+02:00"}, // the clocks go forward
		{office, "2027-10-29T17:00:00+02:00", "2h", "2027-11-01T10:00:00+01:00"}, // and back
		{always, "2027-03-27T12:00:00+01:00", "24h", "2027-03-28T13:00:00+02:00"},
		{`{hours: [9-14, '16:00 - 19:00'], days: [Lunes, MAR]}`, "2027-01-04T13:00:00+01:00", "5h", "2027-01-05T10:00:00+01:00"},
		{`{hours: '22:00-06:00', days: [fri]}`, "2027-01-09T05:00:00+01:00", "2h", "2027-01-15T23:00:00+01:00"},
		{`{hours: '09:00-18:00', timezone: America/Bogota}`, "2027-01-04T10:00:00+01:00", "1h", "2027-01-04T16:00:00+01:00"},
	} {
		cfg, err := withDeadline("reach: shipped, within: "+c.within, c.calendar)
		if err != nil {
			t.Fatal(err)
		}
		start, _ := time.Parse(time.RFC3339, c.start)
		if got := cfg.Deadlines["ship"].Due(start).In(cfg.Timezone).Format(time.RFC3339); got != c.due {
			t.Errorf("%s after %s in %s = %s, want %s", c.within, c.start, c.calendar, got, c.due)
		}
	}
}

func TestACalendarAgreesWithCountingMinuteByMinute(t *testing.T) {
	t.Parallel()
	cfg, err := withDeadline("reach: shipped, within: 1h", `{days: [sun, mon, thu], hours: ['00:00-05:00', '16:30-20:00'], holidays: [2027-03-29]}`)
	if err != nil {
		t.Fatal(err)
	}
	counts := func(at time.Time) bool {
		minute := 60*at.Hour() + at.Minute()
		return slices.Contains([]time.Weekday{time.Sunday, time.Monday, time.Thursday}, at.Weekday()) && at.Format(time.DateOnly) != "2027-03-29" &&
			(minute < 300 || minute >= 990 && minute < 1200)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		month := []time.Month{time.March, time.October}[random.IntN(2)]
		start, minutes := time.Date(2027, month, 22, 0, random.IntN(12*24*60), 0, 0, cfg.Timezone), 1+random.IntN(1500)
		want := start
		for left := minutes; left > 0; want = want.Add(time.Minute) {
			if counts(want) {
				left--
			}
		}
		if got := cfg.Calendars["office"].Add(start, time.Duration(minutes)*time.Minute); !got.Equal(want) {
			t.Fatalf("%d minutes after %s = %s, want %s", minutes, start, got, want)
		}
	}
}

func TestADeadlineThatCouldNotWorkIsRefused(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ deadline, calendar, says string }{
		{"reach: shiped, within: 1h", "{}", "did you mean shipped?"},
		{"reach: paid, of: paid, within: 1h", "{}", "could never be missed"},
		{"reach: paid", "{}", "within: is required"},
		{"reach: paid, within: 300d", "{days: [mon], hours: 9-10}", "within five years"},
		{"reach: paid, within: 1h", "{days: []}", "no hours that count"},
		{"reach: paid, within: 1h", "{hours: [9-14, 13-18]}", "overlap"},
		{"reach: paid, within: 1h", "{hours: 9am}", "09:00-18:00"},
		{"reach: paid, within: 1h", "{holidays: [06/01/2027]}", "2027-01-06"},
	} {
		if _, err := withDeadline(c.deadline, c.calendar); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s with %s gives %v, want %q", c.deadline, c.calendar, err, c.says)
		}
	}
}
