package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"relevo/models"
)

// whyNotVerbatim leaves out only what can't be a row, since any text may be a key, even "Total" or "#".
func whyNotVerbatim(why, key string) string {
	switch {
	case why == Repeated, why == NoKey && utf8.RuneCountInString(key) > 2: // a rule of dashes
		return why
	case key == "":
		return NoKey
	}
	return ""
}

// dropFooters takes from the end the totals and notes that have nothing beside them.
func (t *Table) dropFooters(header Row, wanted Wanted) {
	for len(t.Rows) > 1 && len(wanted.Columns) > 1 {
		last := t.Rows[len(t.Rows)-1]
		why, key := t.whyNot(last, header, wanted)
		isNote := why == Title && strings.Count(key, " ") > 1 // "SALT 1K" may be a key
		if filled(last.Cells) > 1 || why != Total && !isNote {
			return
		}
		t.leaveOut(last, why)
		t.Rows = t.Rows[:len(t.Rows)-1]
	}
}

// formulaError is what a spreadsheet shows where a formula has failed, in English and in Spanish.
var formulaError = regexp.MustCompile(`^#(?:N/[AD]|[¡¿]?(?:REF|VALUE|VALOR|DIV/0|NAME|NOMBRE|NUM|NULL|NULO|SPILL|DESBORDAMIENTO|CALC)[!?])$`)

// refuseSpoilt finds a code that a spreadsheet has cut short as a number, or has failed to work out.
func (r *reading) refuseSpoilt(t *Table) *models.Reason {
	for _, column := range slices.Concat(r.columnsOf(t, Key), r.columnsOf(t, Text)) {
		for _, row := range t.Rows {
			if cell := row.Cells[column]; strings.Contains(cell, "E+") && rounded.MatchString(cell) {
				return complain(models.KeyRounded, row, column)
			} else if strings.HasPrefix(cell, "#") && formulaError.MatchString(cell) {
				return complain(models.FormulaFailed, row, column)
			}
		}
	}
	return nil
}

// Narrow leaves each row the cells of some columns that it has, in their order.
func (t *Table) Narrow(columns []Column) {
	from, names := make([]int, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		from[i], names[i] = slices.Index(t.Columns, column.Name), column.Name
	}
	var cells []string
	for i := range t.Rows {
		row := &t.Rows[i]
		cells, row.Cells = append(cells[:0], row.Cells...), row.Cells[:len(from)]
		for to, at := range from {
			row.Cells[to] = cells[at]
		}
	}
	t.Columns = names
}

// Place is the row's number, after its sheet's name if there are several.
func (r Row) Place() string { return strings.TrimPrefix(r.sheet+"!"+strconv.Itoa(r.Number), "!") }
