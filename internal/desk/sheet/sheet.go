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
	"golang.org/x/text/unicode/norm"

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
}

// Table is how a file was read.
type Table struct {
	Format    string // such as "UTF-8" or "Excel"
	Separator string
	Columns   []string
	Rows      []Row
	LeftOut   []LeftOut
}

// Row is a row of data.
type Row struct {
	Number int // as a spreadsheet shows it
	Cells  []string
	exact  []bool // the cells that are stored as numbers, and so have one meaning
}

func (r Row) isExact(column int) bool { return column < len(r.exact) && r.exact[column] }

// Why a row was left out. Empty ones are not even listed.
const (
	Title    = "title"
	Total    = "total"
	Repeated = "header"
	NoKey    = "no_key"
)

// LeftOut is a row that holds no record.
type LeftOut struct {
	Number int
	Why    string
}

// grid is a file's cells, under one guess at its layout.
type grid struct {
	format, separator string
	rows              []Row
	serial            func(float64) (time.Time, error) // a spreadsheet's number as a time
}

// Read finds the wanted columns in a file. A failure names its cell or its column.
func Read(content []byte, wanted Wanted) (*Table, *models.Reason) {
	if len(content) > MaxSize {
		return nil, models.Because(models.FileTooLarge, "limit", "32MiB")
	}
	read := readText
	if bytes.HasPrefix(content, []byte("PK\x03\x04")) {
		read = readWorkbook
	}
	g, why := read(content, wanted)
	if why != nil {
		return nil, why
	}
	t, why := g.table(wanted)
	if why != nil {
		return nil, why
	}
	return t, t.normalise(wanted, g)
}

func columnName(cell string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(cell)), " "))
}

// header finds the first row that has the most of the wanted columns.
func header(rows []Row, wanted Wanted) (at, matches int) {
	for i, row := range rows[:min(len(rows), titleRows)] {
		found := 0
		for _, column := range wanted.Columns {
			if slices.ContainsFunc(row.Cells, func(cell string) bool { return columnName(cell) == column.Name }) {
				found++
			}
		}
		if found > matches {
			at, matches = i, found
		}
	}
	return at, matches
}

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if cell != "" {
			count++
		}
	}
	return count
}

func (g grid) table(wanted Wanted) (*Table, *models.Reason) {
	if len(g.rows) == 0 {
		return nil, models.Because(models.FileHasNoRows)
	}
	t := &Table{Format: g.format, Separator: g.separator}
	at, _ := header(g.rows, wanted)
	for _, cell := range g.rows[at].Cells {
		t.Columns = append(t.Columns, columnName(cell))
	}
	if why := t.checkColumns(wanted); why != nil {
		return nil, why
	}

	for i, row := range g.rows {
		why := t.whyNot(row, wanted)
		switch {
		case i < at:
			t.LeftOut = append(t.LeftOut, LeftOut{row.Number, Title})
		case i == at:
		case why != "":
			t.LeftOut = append(t.LeftOut, LeftOut{row.Number, why})
		case g.separator != "" && len(row.Cells) > len(t.Columns) && filled(row.Cells[len(t.Columns):]) > 0:
			return nil, models.Because(models.RowTooLong, "row", strconv.Itoa(row.Number))
		default:
			row.Cells = append(row.Cells, make([]string, max(0, len(t.Columns)-len(row.Cells)))...)
			t.Rows = append(t.Rows, row)
		}
	}
	if len(t.Rows) == 0 {
		return nil, models.Because(models.FileHasNoRows)
	}
	return t, nil
}

func (t *Table) checkColumns(wanted Wanted) *models.Reason {
	for _, column := range wanted.Columns {
		at := slices.Index(t.Columns, column.Name)
		if at < 0 && !column.Optional {
			return models.Because(models.ColumnMissing, "column", column.Name, "columns", strings.Join(t.Columns, ", "))
		}
		if at >= 0 && slices.Contains(t.Columns[at+1:], column.Name) {
			return models.Because(models.ColumnTwice, "column", column.Name)
		}
	}
	return nil
}

var totalLabel = regexp.MustCompile(`(?i)^(?:grand |gran |importe )?(?:(?:sub-?)?total(?:es|s)?|suma?s?)(?:[ :(].*|\b[^\d]*)$`)

func (t *Table) whyNot(row Row, wanted Wanted) string {
	key, isHeader := "", true
	for _, column := range wanted.Columns {
		if at := slices.Index(t.Columns, column.Name); at >= 0 {
			cell := ""
			if at < len(row.Cells) {
				cell = row.Cells[at]
			}
			isHeader = isHeader && columnName(cell) == column.Name
			if column.Kind == Key {
				key += cell
			}
		}
	}
	first := row.Cells[slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" })]
	switch {
	case isHeader:
		return Repeated
	// A count of rows may stand in the key's column, but so may the key of a customer called Total.
	case totalLabel.MatchString(key), totalLabel.MatchString(first) && (key == "" || strings.EqualFold(strings.Trim(first, ": "), "total")):
		return Total
	case !strings.ContainsFunc(key, func(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) }): // a rule of dashes too
		return NoKey
	case filled(row.Cells) == 1 && filled(t.Columns) > 1 && strings.Contains(key, " "): // a footer, such as "Page 1 of 3"
		return Title
	}
	return ""
}

// cellName is as in B7.
func cellName(row Row, column int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row.Number) // past a sheet's size, the row alone will do
	if name == "" {
		return strconv.Itoa(row.Number)
	}
	return name
}

func (t *Table) normalise(wanted Wanted, g grid) *models.Reason {
	var numbers, dates []int
	for _, column := range wanted.Columns {
		switch at := slices.Index(t.Columns, column.Name); {
		case at < 0:
		case column.Kind == Number:
			numbers = append(numbers, at)
		case column.Kind == Date:
			dates = append(dates, at)
		case column.Kind == Key:
			if why := t.checkKeys(at); why != nil {
				return why
			}
		}
	}
	if why := t.readNumbers(numbers, wanted.Decimal); why != nil {
		return why
	}
	return t.readDates(dates, wanted.Dates, g.serial)
}

var rounded = regexp.MustCompile(`^\d(?:[.,]\d+)?E\+\d+$`)

func (t *Table) checkKeys(column int) *models.Reason {
	for _, row := range t.Rows {
		if rounded.MatchString(row.Cells[column]) {
			return complain(models.KeyRounded, row, column)
		}
	}
	return nil
}

func complain(code models.Code, row Row, column int) *models.Reason {
	return models.Because(code, "cell", cellName(row, column), "value", models.Clip(row.Cells[column], 40))
}
