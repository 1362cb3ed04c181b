package reconcile

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/mapping"
	"relevo/internal/mask"
	"relevo/internal/sheet"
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
	Columns        []string
	Used           []string   // the columns that the config reads
	FirstRows      [][]string // masked
	Records        int
	LeftOut        []sheet.LeftOut
	Declined       int       // rows that the copy's `when` leaves out
	From, To       time.Time // zero if it has no dates

	records []record
}

// Upload keeps a file for a run, if it can be read.
func (s *Service) Upload(ctx context.Context, by models.Actor, name, fileName string, content []byte) (id int64, err error) {
	if err := by.Need(models.Support); err != nil {
		return 0, err
	}
	of := s.Config().Reconciliations[name]
	if of == nil {
		return 0, models.NotFound()
	}
	upload := &models.Upload{Reconciliation: name, Name: models.Clip(fileName, 200), Content: content, Author: by.Name}
	if _, why := readFile(of, upload); why != nil {
		return 0, models.Invalid(why)
	}
	db := s.DB.WithContext(ctx)
	err = cmp.Or(db.Exec(`DELETE FROM uploads WHERE created_at < now() - interval '1 day'
		AND NOT EXISTS (SELECT FROM runs WHERE due_at IS NOT NULL AND upload_id = uploads.id)`).Error, db.Create(upload).Error)
	return upload.ID, err
}

// File says how an upload is read. Only its author sees it, or starts its run,
// so that the run's author is the one who chose the data.
func (s *Service) File(ctx context.Context, by models.Actor, id int64) (*File, error) {
	var upload models.Upload
	err := s.DB.WithContext(ctx).Where("id = ? AND author = ?", id, by.Name).Take(&upload).Error
	of := s.Config().Reconciliations[upload.Reconciliation]
	if errors.Is(err, gorm.ErrRecordNotFound) || err == nil && of == nil {
		return nil, models.NotFound()
	} else if err != nil {
		return nil, err
	}
	file, why := readFile(of, &upload)
	if why != nil {
		return nil, models.Invalid(why)
	}
	return file, nil
}

// coverUpload narrows a run to the interval that its file covers.
func (s *Service) coverUpload(ctx context.Context, of *config.Reconciliation, run *models.Run, id int64) error {
	file, err := s.File(ctx, models.Actor{Name: run.StartedBy}, id)
	if err != nil {
		return err
	}
	if file.Reconciliation != of.Name {
		return models.NotFound()
	}
	run.Scope, run.UploadID, run.Key = models.ScopeUpload, &id, ""
	if file.From.After(run.From) {
		run.From = file.From
	}
	if !file.To.IsZero() && (run.To.IsZero() || file.To.Before(run.To)) {
		run.To = file.To
	}
	return nil
}

// listUpload takes the place of the copy's listing.
func (r *runner) listUpload(ctx context.Context) error {
	file, err := r.File(ctx, models.Actor{Name: r.run.StartedBy}, *r.run.UploadID)
	if refusal, unreadable := errors.AsType[*models.Refusal](err); unreadable {
		return refusal.Reason
	} else if err != nil {
		return err
	}
	_, copied := sidesOf(r.of)
	r.run.Phase = models.PhaseCompare
	return r.commit(func(tx *gorm.DB) error {
		for records := range slices.Chunk(file.records, commitRows) {
			var rows []listed
			for _, record := range records {
				rows = r.note(copied, &r.run.Copy, record, rows)
			}
			if err := r.insertListed(tx, copied, rows); err != nil {
				return err
			}
		}
		return nil
	})
}

func readFile(of *config.Reconciliation, upload *models.Upload) (*File, *models.Reason) {
	_, copied := sidesOf(of)
	if copied.Upload == nil {
		return nil, models.Because(models.UploadNotTaken)
	}
	wanted := wantedOf(of)
	table, why := sheet.Read(upload.Content, wanted)
	if why != nil {
		return nil, why
	}
	f := &File{
		ID: upload.ID, Reconciliation: of.Name, Name: upload.Name,
		Format: table.Format, Separator: table.Separator, Columns: table.Columns, LeftOut: table.LeftOut,
	}
	for _, column := range wanted.Columns {
		f.Used = append(f.Used, column.Name)
	}
	for _, row := range table.Rows {
		data := rowData(table, row, f.Used)
		record, why := copied.read(data)
		if why != nil {
			masker := new(mask.Masker)
			masker.Value(data)
			return nil, models.Because(models.RowUnreadable, "row", strconv.Itoa(row.Number)).After(masker.Reason(why))
		}
		f.add(copied, record, table, row)
	}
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

func (f *File) add(copied side, record record, table *sheet.Table, row sheet.Row) {
	if len(f.FirstRows) < previewRows {
		masked := new(mask.Masker).Value(rowData(table, row, table.Columns))
		cells := make([]string, len(table.Columns))
		for i, name := range table.Columns {
			if cells[i] = mapping.TextOf(mapping.At(masked, name)); cells[i] != "" && !slices.Contains(f.Used, name) {
				cells[i] = "…" // a column of which nothing is known may hold anything
			}
		}
		f.FirstRows = append(f.FirstRows, cells)
	}
	if !record.counts {
		f.Declined++
		return
	}
	f.Records, f.records = f.Records+1, append(f.records, record)
	if record.changed == nil {
		return
	}
	from, to := *record.changed, *record.changed
	text, _ := copied.UpdatedAt.Text(record.data, mapping.Vars{"$key": record.key})
	if len(text) == len(time.DateOnly) { // a day covers all its hours
		to = to.In(copied.of.Timezone).AddDate(0, 0, 1).Add(-time.Second)
	}
	if f.From.IsZero() || from.Before(f.From) {
		f.From = from
	}
	if to.After(f.To) {
		f.To = to
	}
}

var (
	// A field of the input, as .name, ."a name" or .["a name"]; or else a string, which is passed over.
	fieldShape = regexp.MustCompile(`(?:^|[^\w\])"$.])\.(?:([A-Za-z_]\w*)|\[?"((?:[^"\\]|\\.)*)")|"(?:[^"\\]|\\[^(])*"`)
	// An expression that takes a cell apart itself gets it as it was written.
	ownParsing = regexp.MustCompile(`\b(?:g?sub|split|splits|strptime|capture|[lr]trimstr)\b|\[\d*:\d*\]`)
)

// wantedOf reads the columns that a file must have from the copy's expressions.
func wantedOf(of *config.Reconciliation) sheet.Wanted {
	wanted := sheet.Wanted{Decimal: of.Copy.Upload.Decimal, Dates: of.Copy.Upload.Dates}
	add := func(expr *mapping.Expr, kind sheet.Kind, optional bool) {
		if expr == nil {
			return
		}
		var names []string
		for _, m := range fieldShape.FindAllStringSubmatch(expr.Source, -1) {
			if name := m[1] + m[2]; name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		for i, name := range names {
			column := sheet.Column{Name: name, Kind: kind, Optional: optional || strings.Contains(expr.Source, "//")}
			if kind != sheet.Key && (ownParsing.MatchString(expr.Source) || i > 0 && !isOperand(expr.Source, name)) {
				column.Kind = sheet.Text
			}
			if at := slices.IndexFunc(wanted.Columns, func(c sheet.Column) bool { return c.Name == name }); at < 0 {
				wanted.Columns = append(wanted.Columns, column)
			} else if wanted.Columns[at].Kind == sheet.Text {
				wanted.Columns[at].Kind = column.Kind
			}
		}
	}
	add(of.Copy.Key, sheet.Key, false)
	for _, fact := range of.Facts {
		add(of.Copy.Fields[fact.Name], map[config.As]sheet.Kind{config.AsMoney: sheet.Number, config.AsNumber: sheet.Number, config.AsTime: sheet.Date}[fact.As], false)
	}
	add(of.Copy.UpdatedAt, sheet.Date, true)
	add(of.Copy.When, sheet.Text, false)
	for _, fix := range of.Fixes {
		for _, expr := range []*mapping.Expr{fix.Event, fix.AutoWhen} {
			if expr != nil {
				add(&mapping.Expr{Source: strings.ReplaceAll(expr.Source, "$copy", " ")}, sheet.Text, true)
			}
		}
	}
	return wanted
}

// isOperand tells a second amount, as in .net | money_add($row.tax), from a currency or a flag.
func isOperand(source, name string) bool {
	return regexp.MustCompile(regexp.QuoteMeta(name) + `["\]]*\s*\|\s*(?:tonumber|money)\b`).MatchString(source)
}
