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
	var others []grid
	for _, g := range f.grids {
		alone := reading{Wanted: r.Wanted, separator: r.separator} // what a sheet of something else leaves open is no question
		t, why := alone.table(f, g)
		if why != nil && len(f.grids) > 1 && !why.Has(models.ColumnTwice) {
			others = append(others, g)
			continue
		}
		for _, q := range alone.asked {
			r.put(q)
		}
		if why != nil {
			return nil, why
		}
		tables, names = append(tables, t), append(names, g.name)
	}
	for _, g := range others {
		if why := r.askOfOther(f, g, tables); why != nil {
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

// askOfOther keeps a sheet from being passed over in silence because one of its columns has another name.
func (r *reading) askOfOther(f file, g grid, read []*Table) *models.Reason {
	if len(read) == 0 || len(g.rows) < 2 {
		return nil
	}
	at, _ := header(g.rows, r.Wanted)
	cells := g.rows[at].Cells
	shared := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" || !slices.Contains(read[0].Columns, ColumnName(cell)) }))
	_, why := (&reading{Wanted: r.Wanted}).table(f, g)
	if filled(cells) != filled(read[0].Columns) || shared*2 < filled(cells) || !why.Has(models.ColumnMissing) {
		return nil
	}
	switch r.ask(askOther+g.name, "read", "skip") {
	case "read":
		_, why = r.table(f, g)
		return why
	case "skip":
		return nil
	}
	return models.Because(models.SheetUnclear, "sheet", g.name, "column", why.Args["column"])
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
