package reconcile

import (
	"slices"
	"strconv"
	"time"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/desk/compare"
	"relevo/internal/desk/sheet"
	"relevo/models"
)

const previewRows = 5

// File is how an uploaded file was read.
type File struct {
	ID             int64
	Reconciliation string
	Name           string
	Format         string
	Separator      string
	Sheets         []string
	Questions      []sheet.Question // that it has raised
	Open           *models.Reason   // why it can't be read with their answers so far
	Columns        []string
	Used           []string   // the columns that the config reads
	Numbers        []string   // those of them that are read as numbers
	FirstRows      [][]string // masked
	Records        int
	LeftOut        []sheet.LeftOut
	Declined       int       // rows that the copy's `when` leaves out
	From, To       time.Time // zero if it has no dates

	table   *sheet.Table // a row takes a fraction of the memory of its record
	makers  models.Makers
	answers map[string]string
}

func readFile(of *config.Reconciliation, upload *models.Upload) (*File, *models.Reason) {
	_, copied := compare.Sides(of)
	if copied.Upload == nil {
		return nil, models.Because(models.UploadNotTaken)
	}
	wanted := wantedOf(of)
	wanted.Answers = upload.Answers
	table, questions, why := sheet.Read(upload.Content, wanted)
	f := &File{ID: upload.ID, Reconciliation: of.Name, Name: upload.Name, Questions: questions, makers: upload.Makers, answers: upload.Answers}
	if why != nil {
		return f.stoppedBy(why)
	}
	f.table = table
	f.Format, f.Separator, f.Sheets, f.Columns, f.LeftOut = table.Format, table.Separator, table.Sheets, table.Columns, table.LeftOut
	for _, column := range wanted.Columns {
		f.Used = append(f.Used, column.Name)
		if column.Kind == sheet.Number {
			f.Numbers = append(f.Numbers, column.Name)
		}
	}
	for _, row := range table.Rows {
		data := rowData(table, row, f.Used)
		record, why := copied.Read(data)
		if why != nil {
			masker := new(mask.Masker)
			masker.Value(data)
			return f.stoppedBy(models.Because(models.RowUnreadable, "row", strconv.Itoa(row.Number)).After(masker.Reason(why)))
		}
		f.add(copied, record, table, row)
	}
	return f, nil
}

// stoppedBy refuses a file, unless an answer may help: one that is missing, or one that was wrong.
func (f *File) stoppedBy(why *models.Reason) (*File, *models.Reason) {
	if len(f.Questions) == 0 {
		return nil, why
	}
	f.Open = why
	return f, nil
}

// rowData has only the columns that the config names: the rest of an export is
// none of Relevo's business. An empty cell is null.
func rowData(table *sheet.Table, row sheet.Row, used []string) map[string]any {
	data := make(map[string]any, len(used))
	for i, name := range table.Columns {
		if row.Cells[i] != "" && slices.Contains(used, name) {
			data[name] = row.Cells[i]
		}
	}
	return data
}

func (f *File) add(copied compare.Side, record compare.Record, table *sheet.Table, row sheet.Row) {
	if len(f.FirstRows) < previewRows {
		masked := new(mask.Masker).Value(rowData(table, row, table.Columns))
		cells := make([]string, len(table.Columns))
		for i, name := range table.Columns {
			cells[i] = mapping.TextOf(mapping.At(masked, name))
			if cells[i] != "" && !slices.Contains(f.Used, name) {
				cells[i] = "…" // a column of which nothing is known may hold anything
			}
		}
		f.FirstRows = append(f.FirstRows, cells)
	}
	if !record.Counts {
		f.Declined++
		return
	}
	f.Records++
	if record.Changed == nil {
		return
	}
	from, to := *record.Changed, *record.Changed
	text, _ := copied.UpdatedAt.Text(record.Data, mapping.Vars{"$key": record.Key})
	if len(text) == len(time.DateOnly) { // a day covers all its hours
		to = to.In(copied.Of.Timezone).AddDate(0, 0, 1).Add(-time.Second)
	}
	if f.From.IsZero() || from.Before(f.From) {
		f.From = from
	}
	if to.After(f.To) {
		f.To = to
	}
}
