package sheet

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"relevo/models"
)

// readWorkbook reads the visible sheets that have any of the wanted columns.
func readWorkbook(content []byte, wanted Wanted) (file, *models.Reason) {
	f := file{format: "Excel"}
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: maxUnpacked})
	if err != nil {
		return f, models.Because(models.FileUnreadable)
	}
	defer book.Close()
	properties, _ := book.GetWorkbookProps() // without them, the defaults hold
	from1904 := properties.Date1904 != nil && *properties.Date1904
	f.serial = func(days float64) (time.Time, error) { return excelize.ExcelDateToTime(days, from1904) }

	var others []grid
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		rows, _ := readSheet(book, name, titleRows) // such as a chart, which has none
		if _, matches := header(rows, wanted); matches == 0 {
			others = append(others, grid{name, rows})
			continue
		}
		if rows, err = readSheet(book, name, -1); err != nil {
			return f, models.Because(models.FileUnreadable)
		}
		f.grids = append(f.grids, grid{name, rows})
	}
	if len(f.grids) == 0 { // their first rows are enough to ask which columns are meant
		f.grids = others
	}
	for i := 0; i < len(f.grids) && len(f.grids) > 1; i++ {
		for at := range f.grids[i].rows {
			f.grids[i].rows[at].sheet = f.grids[i].name
		}
	}
	return f, nil
}

var (
	storedNumber = regexp.MustCompile(`^-?\d+(?:\.\d+)?(?:[Ee][+-]?\d+)?$`)
	code         = regexp.MustCompile(`^\d+(?:[-/]\d+)*$`)
	codeMarks    = strings.NewReplacer("-", "", "/", "")
	padding      = regexp.MustCompile(`^[^.]*0[^.]*0`)
)

// padsNumbers reports whether a workbook has a format that puts zeros in front. Only then is it worth reading what is shown.
func padsNumbers(book *excelize.File) bool {
	if book.Styles != nil && book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			if padding.MatchString(format.FormatCode) {
				return true
			}
		}
	}
	return false
}

// readSheet gives values as they are stored, since what is shown may be rounded.
// It goes by what is shown only for a code.
func readSheet(book *excelize.File, name string, limit int) (rows []Row, err error) {
	stored, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	var shown *excelize.Rows
	if padsNumbers(book) {
		if shown, err = book.Rows(name); err != nil {
			return nil, err
		}
		defer shown.Close()
	}

	for number := 1; len(rows) != limit && stored.Next(); number++ {
		var looks []string
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err == nil && shown != nil && shown.Next() {
			looks, err = shown.Columns()
		}
		if err != nil {
			return nil, err
		}
		row := Row{Number: number, Cells: cells}
		for i, cell := range cells {
			cells[i] = plain(cell)
			switch {
			case !storedNumber.MatchString(cell):
			case i < len(looks) && isCode(cell, looks[i]):
				cells[i] = looks[i]
			case isNumberCell(book, name, row, i):
				if row.exact == nil {
					row.exact = make([]bool, len(cells))
				}
				cells[i], row.exact[i] = withoutNoise(cell), true
			}
		}
		if filled(cells) > 0 {
			rows = append(rows, row)
		}
	}
	return rows, stored.Error()
}

// isCode reports whether a number is shown as its own digits with zeros in front or marks among them, as 007 or 00-4410.
func isCode(stored, shown string) bool {
	return code.MatchString(shown) && strings.TrimLeft(codeMarks.Replace(shown), "0") == strings.TrimLeft(stored, "0")
}

// isNumberCell asks the workbook, which is slow, only where text would be read otherwise.
func isNumberCell(book *excelize.File, sheet string, row Row, column int) bool {
	cell := row.Cells[column]
	if _, decimals, _ := strings.Cut(cell, "."); len(decimals) != 3 && !strings.ContainsAny(cell, "Ee") {
		return decimals != ""
	}
	kind, _ := book.GetCellType(sheet, cellName(row, column))
	return kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber
}

// withoutNoise keeps the 15 digits that a spreadsheet has, and drops what binary adds after them.
func withoutNoise(number string) string {
	if len(number) <= 15 && !strings.ContainsAny(number, "Ee") {
		return number
	}
	value, _ := strconv.ParseFloat(number, 64) // storedNumber has checked it
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 15, 64), 64)
	return strconv.FormatFloat(value, 'f', -1, 64)
}
