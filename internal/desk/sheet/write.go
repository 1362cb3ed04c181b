package sheet

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// formulaStart also looks after each separator, since an Excel set to the other language splits a cell there.
// It takes in the marks that a cell already has, so that reading takes off only the one that was added.
const formulaStart = `(^|[,;\t\r\n])%s('*[\s"]*[=+\-@＝＋－＠])`

var (
	plainNumber = regexp.MustCompile(`^-?\d+([.,]\d+)?$`)
	unmarked    = regexp.MustCompile(strings.Replace(formulaStart, "%s", "", 1) + `|^('+\d)`)
	marked      = regexp.MustCompile(strings.Replace(formulaStart, "%s", "'", 1) + `|^'('*\d)|^="(.*)"$`)
)

// Inert keeps a CSV's cell from being run as a formula. Read undoes it.
func Inert(cell string) string {
	if plainNumber.MatchString(cell) {
		return cell
	}
	return unmarked.ReplaceAllString(cell, "$1'$2$3")
}

// MostRows is how many a workbook's sheet holds below its header.
const MostRows = excelize.TotalRows - 1

// Workbook is an Excel file in the making, all of whose cells are text.
type Workbook struct {
	book   *excelize.File
	stream *excelize.StreamWriter
	style  int
	rows   int
}

// NewWorkbook makes an empty one.
func NewWorkbook() *Workbook { return &Workbook{book: excelize.NewFile()} }

// start makes the columns text below the last row too, so that a code that is typed there keeps its zeros.
func (w *Workbook) start(columns int) (err error) {
	const textFormat, width = 49, 24
	if w.style, err = w.book.NewStyle(&excelize.Style{NumFmt: textFormat}); err != nil {
		return err
	}
	if w.stream, err = w.book.NewStreamWriter(w.book.GetSheetName(0)); err != nil {
		return err
	}
	return errors.Join(w.stream.SetColStyle(1, columns, w.style), w.stream.SetColWidth(1, columns, width))
}

// Add adds rows. The first of all is the header.
func (w *Workbook) Add(rows [][]string) error {
	for _, row := range rows {
		if w.rows == 0 {
			if err := w.start(len(row)); err != nil {
				return err
			}
		}
		cells := make([]any, len(row))
		for i, cell := range row {
			if plain(cell) != cell {
				cell = Inert(cell)
			}
			cells[i] = excelize.Cell{StyleID: w.style, Value: cell}
		}
		w.rows++
		if err := w.stream.SetRow(cellName(Row{Number: w.rows}, 0), cells); err != nil {
			return err
		}
	}
	return nil
}

// Finish writes the file.
func (w *Workbook) Finish(out io.Writer) error {
	if err := w.stream.Flush(); err != nil {
		return err
	}
	return w.book.Write(out)
}

// Close removes what a long one has put on the disk.
func (w *Workbook) Close() error { return w.book.Close() }
