package sheet

import (
	"regexp"
	"slices"
	"strings"

	"relevo/models"
)

var (
	rounded      = regexp.MustCompile(`^\d(?:[.,]\d+)?E\+\d+$`)
	wholeAsFloat = regexp.MustCompile(`^(\d+)(?:[.,]00?)?$`)
	inThousands  = regexp.MustCompile(`^[1-9]\d{0,2}(?:[.,' ]\d{3})*$`)
)

// readKeys undoes what a spreadsheet does to a column of numbers: 7.0, and 2.001 if its user says that it is one.
func (r *reading) readKeys(t *Table, column int) *models.Reason {
	all := func(shape *regexp.Regexp) bool {
		return !slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Cells[column] != "" && !shape.MatchString(row.Cells[column]) })
	}
	if at := slices.IndexFunc(t.Rows, func(row Row) bool { return rounded.MatchString(row.Cells[column]) }); at >= 0 {
		return complain(models.KeyRounded, t.Rows[at], column)
	}
	marked := slices.IndexFunc(t.Rows, func(row Row) bool { return strings.ContainsAny(row.Cells[column], ".,' ") })
	var respell func(string) string
	switch {
	case marked < 0:
		return nil
	case all(wholeAsFloat):
		respell = func(key string) string { return wholeAsFloat.ReplaceAllString(key, "$1") }
	case !all(inThousands):
		return nil
	case r.ask(AskKeys, "number", "text") == "":
		return complain(models.KeyAmbiguous, t.Rows[marked], column)
	case r.Answers[AskKeys] == "text":
		return nil
	default:
		respell = ungrouped.Replace
	}
	for _, row := range t.Rows {
		row.Cells[column] = respell(row.Cells[column])
	}
	return nil
}

func (r Row) keyIn(columns []int) (key string) {
	for _, column := range columns {
		key += r.Cells[column] + "\x00"
	}
	return key
}

// foldLines makes one record of an order that has a row for each line: a later row that lacks an
// amount which the first has, and adds none. A row with all its amounts may be a duplicate, and stays.
func (t *Table) foldLines(keys, numbers []int) {
	if len(numbers) == 0 {
		return
	}
	firsts := make(map[string][]string, len(t.Rows))
	t.Rows = slices.DeleteFunc(t.Rows, func(row Row) bool {
		first, seen := firsts[row.keyIn(keys)]
		if !seen {
			firsts[row.keyIn(keys)] = row.Cells
			return false
		}
		lacks := slices.ContainsFunc(numbers, func(at int) bool { return first[at] != "" && row.Cells[at] == "" })
		adds := slices.ContainsFunc(numbers, func(at int) bool { return first[at] == "" && row.Cells[at] != "" })
		if lacks && !adds {
			t.leaveOut(row, Line)
		}
		return lacks && !adds
	})
}
