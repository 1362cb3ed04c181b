package i18n

import (
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Date is a day, with its year unless that is the present one.
func (l *Locale) Date(t time.Time) string {
	t = t.In(l.Zone)
	var year string
	if t.Year() != l.Now.In(l.Zone).Year() {
		year = strconv.Itoa(t.Year())
	}
	month := strings.Fields(l.T("time.months"))[t.Month()-1]
	return l.T("time.date", "day", strconv.Itoa(t.Day()), "month", month, "year", year)
}

// Clock is the time of day, to the minute.
func (l *Locale) Clock(t time.Time) string { return t.In(l.Zone).Format("15:04") }

// Seconds is the time of day, to the second.
func (l *Locale) Seconds(t time.Time) string { return t.In(l.Zone).Format(time.TimeOnly) }

// Short is a time for a list: it leaves out the date if that is today.
func (l *Locale) Short(t time.Time) string {
	if l.today(t) {
		return l.Seconds(t)
	}
	return l.Stamp(t)
}

// Stamp is a day and a time, to the minute.
func (l *Locale) Stamp(t time.Time) string { return l.Date(t) + ", " + l.Clock(t) }

// Full is a time with its date and zone.
func (l *Locale) Full(t time.Time) string {
	return l.Date(t) + ", " + t.In(l.Zone).Format("15:04:05 MST")
}

// Moment is a time as it follows "since" or "until".
func (l *Locale) Moment(t time.Time) string {
	if l.today(t) {
		return l.T("time.moment_today", "clock", l.Clock(t))
	}
	return l.T("time.moment", "date", l.Date(t), "clock", l.Clock(t))
}

// Ago says how long ago a time was.
func (l *Locale) Ago(t time.Time) string {
	if l.Now.Sub(t) < 2*time.Second {
		return l.T("time.just_now")
	}
	return l.T("time.ago", "span", l.Span(l.Now.Sub(t)))
}

// In says how soon a time will come.
func (l *Locale) In(t time.Time) string {
	if t.Sub(l.Now) < 2*time.Second {
		return l.T("time.shortly")
	}
	return l.T("time.in", "span", l.Span(t.Sub(l.Now)))
}

// Span is a length of time in words, rounded to one unit.
func (l *Locale) Span(d time.Duration) string {
	id, unit := "time.days", day
	d = d.Round(time.Second)
	switch {
	case d < time.Minute:
		id, unit = "time.seconds", time.Second
	case d.Round(time.Minute) < time.Hour:
		id, unit = "time.minutes", time.Minute
	case d < 2*day:
		id, unit = "time.hours", time.Hour
	}
	return l.N(id, int64(max(d, 0).Round(unit)/unit))
}

// Took is a measured length of time, such as that of a call.
func (l *Locale) Took(d time.Duration) string {
	switch {
	case d < time.Millisecond:
		return "<1\u00a0ms"
	case d < time.Second:
		return l.Number(d.Milliseconds()) + "\u00a0ms"
	default:
		return l.decimal(strconv.FormatFloat(d.Seconds(), 'f', 1, 64)) + "\u00a0s"
	}
}

func (l *Locale) today(t time.Time) bool {
	return t.In(l.Zone).Format(time.DateOnly) == l.Now.In(l.Zone).Format(time.DateOnly)
}
