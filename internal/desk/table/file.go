package table

import (
	"slices"
	"strings"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/desk/sheet"
	"relevo/models"
)

// Why a file is refused, or is not made.
const (
	KeyTwice        models.Code = "row_key_twice" // column, got, first, second
	TooLongForExcel models.Code = "too_long_for_excel"
)

// File is a table's rows, as a CSV or Excel file has them.
type File struct {
	Table     *config.Table
	Questions []sheet.Question
	LeftOut   []sheet.LeftOut

	rows []Row // by key, each once
}

// Read reads a file. If it fails with Questions, an answer may help.
func Read(t *config.Table, content []byte, answers map[string]string) (*File, *models.Reason) {
	wanted := sheet.Wanted{Answers: answers, Verbatim: true}
	for _, column := range t.Columns {
		wanted.Columns = append(wanted.Columns, sheet.Column{Name: sheet.ColumnName(column)})
	}
	wanted.Columns[0].Kind = sheet.Key
	read, questions, why := sheet.Read(content, wanted)
	f := &File{Table: t, Questions: questions}
	if why != nil {
		return f, why
	}
	f.LeftOut = read.LeftOut
	read.Narrow(wanted.Columns)
	for _, row := range read.Rows {
		for i, cell := range row.Cells {
			row.Cells[i] = models.CellText(cell)
		}
		if why := check(t, row.Cells); why != nil {
			return f, models.Because(models.RowUnreadable, "row", row.Place()).After(why)
		}
	}
	return f, f.take(read.Rows)
}

// take sorts the rows, and drops those that only repeat another.
func (f *File) take(rows []sheet.Row) *models.Reason {
	order := make([]int32, len(rows)) // far less to move about than the rows
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		if byKey := strings.Compare(rows[a].Cells[0], rows[b].Cells[0]); byKey != 0 {
			return byKey
		}
		return int(a - b)
	})
	f.rows = make([]Row, 0, len(rows))
	var first sheet.Row
	for _, at := range order {
		switch row := rows[at]; {
		case first.Cells == nil || row.Cells[0] != first.Cells[0]:
			first, f.rows = row, append(f.rows, row.Cells)
		case !slices.Equal(row.Cells, first.Cells):
			key := new(mask.Masker).Field(f.Table.Key(), &row.Cells[0])
			return models.Because(KeyTwice, "column", f.Table.Key(), "got", *key, "first", first.Place(), "second", row.Place())
		}
	}
	return nil
}

func (f *File) has(key string) bool {
	_, found := slices.BinarySearchFunc(f.rows, key, func(row Row, key string) int { return strings.Compare(row[0], key) })
	return found
}

// Loader lets mappings read files in place of the tables. A table that has none is empty.
func Loader(files ...*File) mapping.Loader {
	return func(keys []models.RowKey) (mapping.Found, error) {
		found := mapping.Found{}
		for _, key := range keys {
			if at := slices.IndexFunc(files, func(f *File) bool { return f.Table.Name == key.Table }); at >= 0 {
				found[key] = files[at].find(key)
			}
		}
		return found, nil
	}
}

func (f *File) find(key models.RowKey) (found []mapping.Row) {
	by := max(0, slices.Index(f.Table.Columns, key.Column))
	for _, row := range f.rows {
		if row[by] == key.Value {
			found = append(found, row.Object(f.Table))
		}
	}
	return found
}

// Object is the row by its columns' names.
func (r Row) Object(t *config.Table) mapping.Row {
	object := make(mapping.Row, len(r))
	for i, cell := range r {
		object[t.Columns[i]] = cell
	}
	return object
}
