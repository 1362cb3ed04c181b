package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	minutesInDay = 24 * 60
	maxHolidays  = 1000
)

// Calendar is the hours that count towards a deadline.
type Calendar struct {
	Zone     *time.Location
	Days     [7]bool // by time.Weekday
	Hours    []Shift // in order
	Holidays map[string]bool
}

// Shift is a stretch of a day, in minutes by the wall clock. One that ends the next morning ends above minutesInDay.
type Shift struct{ From, To int }

var (
	dayNames   = [][]string{{"sunday", "domingo"}, {"monday", "lunes"}, {"tuesday", "martes"}, {"wednesday", "miércoles", "miercoles"}, {"thursday", "jueves"}, {"friday", "viernes"}, {"saturday", "sábado", "sabado"}}
	shiftShape = regexp.MustCompile(`^(\d\d?)(?:[:.]([0-5]\d))? ?[-–] ?(\d\d?)(?:[:.]([0-5]\d))?$`)
)

func (c *Config) readCalendar(o *object) *Calendar {
	calendar := &Calendar{Zone: c.Timezone, Holidays: map[string]bool{}}
	if zone := o.get("timezone"); zone.set() {
		calendar.Zone = zone.zone()
	}
	for _, day := range o.get("days").orList([]string{"mon", "tue", "wed", "thu", "fri"}).items() {
		calendar.Days[parsed(day, 0, "a day of the week, such as mon", parseDay)] = true
	}
	hours := o.get("hours")
	for _, shift := range hours.orList([]string{"00:00-24:00"}).items() {
		calendar.Hours = append(calendar.Hours, parsed(shift, Shift{0, minutesInDay}, "hours such as '09:00-18:00'", parseShift))
	}
	slices.SortFunc(calendar.Hours, func(a, b Shift) int { return a.From - b.From })
	for i, shift := range calendar.Hours {
		if next := (i + 1) % len(calendar.Hours); shift.To > calendar.Hours[next].From+minutesInDay*((i+1)/len(calendar.Hours)) {
			hours.fail("has stretches that overlap")
		}
	}
	holidays := o.get("holidays")
	for _, holiday := range holidays.items() {
		calendar.Holidays[parsed(holiday, "", "a date such as 2027-01-06", parseDate)] = true
	}
	if len(calendar.Holidays) > maxHolidays {
		holidays.fail("has more than %d dates: remove those that are long past", maxHolidays)
	}
	if calendar.weekly() == 0 {
		o.fail("has no hours that count: give it at least one day and one stretch of hours")
	}
	return calendar
}

func parseDay(text string) (int, bool) {
	begins := func(name string) bool { return len(text) >= 3 && strings.HasPrefix(name, strings.ToLower(text)) }
	day := slices.IndexFunc(dayNames, func(names []string) bool { return slices.ContainsFunc(names, begins) })
	return day, day >= 0
}

func parseShift(text string) (shift Shift, ok bool) {
	match := shiftShape.FindStringSubmatch(text)
	if match == nil {
		return shift, false
	}
	minutes := func(hour, minute string) int {
		h, _ := strconv.Atoi(hour)
		m, _ := strconv.Atoi(minute) // empty for a whole hour
		return 60*h + m
	}
	shift = Shift{minutes(match[1], match[2]), minutes(match[3], match[4])}
	ok = shift.From < minutesInDay && shift.To <= minutesInDay && shift.From != shift.To
	if shift.To < shift.From {
		shift.To += minutesInDay
	}
	return shift, ok
}

func parseDate(text string) (string, bool) {
	date, err := time.Parse("2006-1-2", text)
	return date.Format(time.DateOnly), err == nil
}

func (c *Calendar) weekly() (open time.Duration) {
	for _, counts := range c.Days {
		for _, shift := range c.Hours {
			if counts {
				open += time.Duration(shift.To-shift.From) * time.Minute
			}
		}
	}
	return open
}

// Add is the moment by which so much of the calendar's time has passed since start.
// Each shift is placed by its own day's clock, so a change of the clocks moves none.
func (c *Calendar) Add(start time.Time, left time.Duration) time.Time {
	year, month, today := start.In(c.Zone).Date()
	for day := today - 1; ; day++ { // yesterday's last shift may still be running
		if noon := time.Date(year, month, day, 12, 0, 0, 0, c.Zone); !c.Days[noon.Weekday()] || c.Holidays[noon.Format(time.DateOnly)] {
			continue
		}
		for _, shift := range c.Hours {
			from, to := time.Date(year, month, day, 0, shift.From, 0, 0, c.Zone), time.Date(year, month, day, 0, shift.To, 0, 0, c.Zone)
			if from.Before(start) {
				from = start
			}
			if to.Sub(from) >= left {
				return from.Add(left)
			}
			left -= max(to.Sub(from), 0)
		}
	}
}
