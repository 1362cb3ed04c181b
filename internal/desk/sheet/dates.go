package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"relevo/models"
)

var (
	clockShape = regexp.MustCompile(`(?i)[T ,]+(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.? ?m\.?)?\s*(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$`)
	dateWord   = regexp.MustCompile(`\d+|\pL+`)
	compact    = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)$`)
	asZulu     = strings.NewReplacer("UTC", "Z", "GMT", "Z")
	months     = [][]string{
		strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec"),
		strings.Fields("ene feb mar abr may jun jul ago sep oct nov dic"),
	}
)

// date is a cell taken apart. Unless its order is known, first and second are
// the day and the month, in one order or the other.
type date struct {
	year, first, second int
	dayFirst            bool // known to be
	clock               string
}

func parseDate(cell string) (d date, ok bool) {
	cell = sameSigns.Replace(cell)
	if m := clockShape.FindStringSubmatch(cell); m != nil {
		d.clock, ok = spellClock(m)
		if !ok {
			return d, false
		}
		cell = strings.TrimSuffix(cell, m[0])
	}
	var numbers []string
	month := 0
	for _, word := range dateWord.FindAllString(strings.ToLower(compact.ReplaceAllString(cell, "$1-$2-$3")), -1) {
		if word[0] <= '9' {
			numbers = append(numbers, word)
		} else if len(word) >= 3 && word != "martes" {
			month = cmp.Or(max(slices.Index(months[0], word[:3]), slices.Index(months[1], word[:3]))+1, month)
		}
	}
	n := func(i int) int {
		number, _ := strconv.Atoi(numbers[i]) // too long a one is no date, as the check below finds
		return number
	}
	switch {
	case len(numbers) == 2 && month > 0 && len(numbers[0]) == 4:
		d.year, d.first, d.second, d.dayFirst = n(0), n(1), month, true
	case len(numbers) == 2 && month > 0:
		d.year, d.first, d.second, d.dayFirst = n(1), n(0), month, true
	case len(numbers) == 3 && len(numbers[0]) == 4:
		d.year, d.first, d.second, d.dayFirst = n(0), n(2), n(1), true
	case len(numbers) == 3:
		d.year, d.first, d.second = n(2), n(0), n(1)
	default:
		return d, false
	}
	if d.year < 100 {
		d.year += 2000
	}
	return d, d.year >= 1900 && d.year < 3000
}

func spellClock(m []string) (string, bool) {
	hour, _ := strconv.Atoi(m[1])
	switch strings.ToLower(m[4]) {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	at, err := time.Parse("15:04:05", strconv.Itoa(hour)+":"+m[2]+":"+cmp.Or(m[3], "00"))
	zone := asZulu.Replace(strings.ToUpper(m[5]))
	return " " + at.Format(time.TimeOnly) + zone, err == nil
}

// order is dmy or mdy, if the date shows which.
func (d date) order() string {
	switch {
	case d.dayFirst || d.first > 12:
		return "dmy"
	case d.second > 12:
		return "mdy"
	}
	return ""
}

// readDates reads a cell such as 03/04/2027 as the file's other dates are written.
func (r *reading) readDates(t *Table, columns []int, serial func(float64) (time.Time, error)) *models.Reason {
	usual := ""
	for _, row := range t.Rows {
		for _, column := range columns {
			if d, ok := parseDate(row.Cells[column]); ok && !d.dayFirst && !strings.Contains(usual, d.order()) {
				usual += d.order()
			}
		}
	}
	for _, row := range t.Rows {
		for _, column := range columns {
			text, code := spellDate(row.Cells[column], cmp.Or(r.Dates, usual), serial)
			if code == models.DateAmbiguous {
				usual = r.ask(AskDates, "dmy", "mdy")
				text, code = spellDate(row.Cells[column], usual, serial)
			}
			if code != "" {
				return complain(code, row, column)
			}
			row.Cells[column] = text
		}
	}
	for _, column := range columns {
		t.dropMidnights(column)
	}
	return nil
}

// dropMidnights makes days of a column that has no other hour: its program keeps no time.
func (t *Table) dropMidnights(column int) {
	const midnight = " 00:00:00"
	if slices.ContainsFunc(t.Rows, func(row Row) bool { return len(strings.TrimSuffix(row.Cells[column], midnight)) > len(time.DateOnly) }) {
		return
	}
	for _, row := range t.Rows {
		row.Cells[column] = strings.TrimSuffix(row.Cells[column], midnight)
	}
}

func spellDate(cell, usual string, serial func(float64) (time.Time, error)) (string, models.Code) {
	if cell == "" {
		return "", ""
	}
	// From 1954 to 2119, as spreadsheets count days.
	if days, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil && days > 20_000 && days < 80_000 {
		at, _ := serial(days) // it refuses only negative numbers
		return strings.TrimSuffix(at.Round(time.Second).Format(time.DateTime), " 00:00:00"), ""
	}
	d, ok := parseDate(cell)
	day, month := d.first, d.second
	switch order := cmp.Or(d.order(), usual); {
	case !ok:
		return "", models.CellNotDate
	case order == "mdy":
		day, month = month, day
	case order != "dmy" && day != month:
		return "", models.DateAmbiguous
	}
	at := time.Date(d.year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if at.Day() != day || int(at.Month()) != month {
		return "", models.CellNotDate
	}
	return at.Format(time.DateOnly) + d.clock, ""
}
