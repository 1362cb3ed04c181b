// Package sheet reads a table out of a CSV or Excel file, as offices export them.
package sheet

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/xuri/excelize/v2"

	"relevo/models"
)

// The limits of a file.
const (
	MaxSize     = 32 << 20
	maxUnpacked = 512 << 20
	titleRows   = 50 // that may stand above the header
)

// Kind is what a column holds.
type Kind int

// The kinds of column.
const (
	Text   Kind = iota
	Key         // text that tells the row; a row without it is left out
	Number      // becomes digits with a decimal point, and then its currency's code if it has one
	Date        // becomes 2006-01-02, with 15:04:05 after a space if it has a time
)

// Column is one that the reader's user needs.
type Column struct {
	Name     string // trimmed and in lower case
	Kind     Kind
	Optional bool
}

// Wanted says what to look for, and settles what a file may leave ambiguous.
type Wanted struct {
	Columns []Column
	Decimal string // , or .
	Dates   string // dmy or mdy
	// Answers are by the topic of their question. Unlike the two above, they give way to what the file itself shows.
	Answers map[string]string
	// Verbatim is for a file of codes, which are kept as they are written.
	Verbatim bool
}

// Table is how a file was read.
type Table struct {
	Format    string // such as "UTF-8" or "Excel"
	Separator string
	Sheets    []string // of a workbook, those that were read
	Columns   []string
	Rows      []Row
	LeftOut   []LeftOut
}

// Row is a row of data.
type Row struct {
	Number int // as a spreadsheet shows it
	Cells  []string
	exact  []bool // the cells that are stored as numbers, and so have one meaning
	sheet  string // empty unless its workbook has several
	from   []int  // where each cell stood, if it has been moved
}

func (r *Row) widen(columns int) {
	r.Cells = append(r.Cells, make([]string, max(0, columns-len(r.Cells)))...)
}

func (r Row) isExact(column int) bool { return column < len(r.exact) && r.exact[column] }

// Why a row was left out. Empty ones are not even listed.
const (
	Title    = "title"
	Total    = "total"
	Repeated = "header"
	NoKey    = "no_key"
	Line     = "line"
)

// LeftOut is a row that holds no record.
type LeftOut struct {
	Number int
	Sheet  string // empty unless its workbook has several
	Why    string
}

func (t *Table) leaveOut(row Row, why string) {
	t.LeftOut = append(t.LeftOut, LeftOut{row.Number, row.sheet, why})
}

// file is a file's cells, under one guess at its layout.
type file struct {
	format, separator string
	grids             []grid
	serial            func(float64) (time.Time, error) // a spreadsheet's number as a time
}

// grid is a text file's rows, or a sheet's.
type grid struct {
	name string
	rows []Row
}

// Read finds the wanted columns in a file. A failure names its cell or its column.
// If the last of the questions has no answer, giving it one will get past that failure.
func Read(content []byte, wanted Wanted) (*Table, []Question, *models.Reason) {
	if len(content) > MaxSize {
		return nil, nil, models.Because(models.FileTooLarge, "limit", "32MiB")
	}
	read := readText
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) {
		read = readWorkbook
	}
	f, why := read(content, wanted)
	if why != nil {
		return nil, nil, why
	}
	r := &reading{Wanted: wanted, separator: f.separator}
	t, why := r.tableOf(f)
	if why == nil {
		why = r.normalise(t, f)
	}
	return t, r.asked, why
}

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if cell != "" {
			count++
		}
	}
	return count
}

func (r *reading) table(f file, g grid) (t *Table, why *models.Reason) {
	if len(g.rows) == 0 {
		return nil, models.Because(models.FileHasNoRows)
	}
	t = &Table{Format: f.format, Separator: f.separator, Rows: make([]Row, 0, len(g.rows))}
	if g.name != "" {
		t.Sheets = []string{g.name}
	}
	at, _ := header(g.rows, r.Wanted)
	if t.Columns, why = r.nameColumns(g.rows[at].Cells); why != nil {
		return nil, why
	}
	r.askForDates(t, f, g.rows[min(at+1, len(g.rows)-1)])

	for i, row := range g.rows {
		why, key := t.whyNot(row, g.rows[at], r.Wanted)
		if r.Verbatim {
			why = whyNotVerbatim(why, key)
		}
		switch {
		case i < at:
			t.leaveOut(row, Title)
		case i == at:
		case why != "":
			t.leaveOut(row, why)
		case f.separator != "" && len(row.Cells) > len(t.Columns) && filled(row.Cells[len(t.Columns):]) > 0:
			return nil, models.Because(models.RowTooLong, "row", strconv.Itoa(row.Number))
		default:
			row.widen(len(t.Columns))
			t.Rows = append(t.Rows, row)
		}
	}
	if len(t.Rows) == 0 {
		return nil, models.Because(models.FileHasNoRows)
	}
	if r.Verbatim {
		t.dropFooters(g.rows[at], r.Wanted)
	}
	return t, nil
}

var totalLabel = regexp.MustCompile(`(?i)^(?:grand |gran |importe )?(?:(?:sub-?)?total(?:es|s)?|suma?s?)(?:[ :(].*|\b[^\d]*)$`)

func (t *Table) whyNot(row, header Row, wanted Wanted) (why, key string) {
	isHeader := true
	for _, column := range wanted.Columns {
		if at := slices.Index(t.Columns, column.Name); at >= 0 {
			cell := ""
			if at < len(row.Cells) {
				cell = row.Cells[at]
			}
			isHeader = isHeader && ColumnName(cell) == ColumnName(header.Cells[at])
			if column.Kind == Key {
				key += cell
			}
		}
	}
	first := row.Cells[slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" })]
	switch {
	case isHeader:
		why = Repeated
	// A count of rows may stand in the key's column, but so may the key of a customer called Total.
	case totalLabel.MatchString(key), totalLabel.MatchString(first) && (key == "" || strings.EqualFold(strings.Trim(first, ": "), "total")):
		why = Total
	case !strings.ContainsFunc(key, func(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) }): // a rule of dashes too
		why = NoKey
	case filled(row.Cells) == 1 && filled(t.Columns) > 1 && strings.Contains(key, " "): // a footer, such as "Page 1 of 3"
		why = Title
	}
	return why, key
}

// cellName is as in B7.
func cellName(row Row, column int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row.Number) // past a sheet's size, the row alone will do
	if name == "" {
		return strconv.Itoa(row.Number)
	}
	return name
}

func (r *reading) columnsOf(t *Table, kind Kind) (columns []int) {
	for _, column := range r.Columns {
		if at := slices.Index(t.Columns, column.Name); at >= 0 && column.Kind == kind {
			columns = append(columns, at)
		}
	}
	return columns
}

func (r *reading) normalise(t *Table, f file) *models.Reason {
	if r.Verbatim {
		return r.refuseSpoilt(t)
	}
	keys, numbers := r.columnsOf(t, Key), r.columnsOf(t, Number)
	for _, column := range keys {
		if why := r.readKeys(t, column); why != nil {
			return why
		}
	}
	t.foldLines(keys, numbers)
	r.dropDashes(t, numbers)
	if why := r.readNumbers(t, numbers); why != nil {
		return why
	}
	return r.readDates(t, r.columnsOf(t, Date), f.serial)
}

func complain(code models.Code, row Row, column int) *models.Reason {
	cell := cellName(row, column)
	if column < len(row.from) {
		cell = cellName(row, row.from[column])
	}
	return models.Because(code, "cell", strings.TrimPrefix(row.sheet+"!"+cell, "!"), "value", models.Clip(row.Cells[column], 40))
}
