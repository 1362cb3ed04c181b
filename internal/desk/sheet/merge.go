package sheet

import (
	"slices"

	"relevo/models"
)

// tableOf makes one table of all the sheets that have the wanted columns. If they share
// a key, one may be a copy or a summary of another, so it asks which to read.
func (r *reading) tableOf(f file) (*Table, *models.Reason) {
	var tables []*Table
	var names []string
	for _, g := range f.grids {
		alone := reading{Wanted: r.Wanted} // what a sheet of something else leaves open is no question
		if t, why := alone.table(f, g); why == nil {
			tables, names, r.asked = append(tables, t), append(names, g.name), alone.asked
		} else if len(f.grids) == 1 || why.Has(models.ColumnTwice) {
			r.asked = alone.asked
			return nil, why
		}
	}
	switch {
	case len(tables) == 0:
		return r.table(f, r.likeliest(f.grids))
	case len(tables) > 1 && r.shareKeys(tables):
		answer := r.ask(AskSheet, append(slices.Clip(names), AllSheets)...)
		if answer == "" {
			return nil, models.Because(models.SheetsOverlap)
		}
		if at := slices.Index(names, answer); at >= 0 {
			return tables[at], nil
		}
	}
	for _, next := range tables[1:] {
		tables[0].add(next)
	}
	return tables[0], nil
}

func (r *reading) likeliest(grids []grid) (likeliest grid) {
	most := -1
	for _, g := range grids {
		if _, matches := header(g.rows, r.Wanted); matches > most && len(g.rows) > 0 {
			likeliest, most = g, matches
		}
	}
	return likeliest
}

func (r *reading) shareKeys(tables []*Table) bool {
	holder := map[string]*Table{}
	for _, t := range tables {
		keys := r.columnsOf(t, Key)
		for _, row := range t.Rows {
			key := row.keyIn(keys)
			if other, held := holder[key]; held && other != t {
				return true
			}
			holder[key] = t
		}
	}
	return false
}

// add appends another sheet's rows, with their cells in this table's order.
func (t *Table) add(next *Table) {
	for _, name := range next.Columns {
		if !slices.Contains(t.Columns, name) {
			t.Columns = append(t.Columns, name)
		}
	}
	from := make([]int, len(t.Columns))
	for i, name := range t.Columns {
		from[i] = slices.Index(next.Columns, name)
	}
	for i := range t.Rows {
		t.Rows[i].widen(len(t.Columns))
	}
	for _, row := range next.Rows {
		moved := Row{Number: row.Number, sheet: row.sheet, from: from, Cells: make([]string, len(from)), exact: make([]bool, len(from))}
		for i, at := range from {
			if at >= 0 {
				moved.Cells[i], moved.exact[i] = row.Cells[at], row.isExact(at)
			}
		}
		t.Rows = append(t.Rows, moved)
	}
	t.Sheets, t.LeftOut = append(t.Sheets, next.Sheets...), append(t.LeftOut, next.LeftOut...)
}
