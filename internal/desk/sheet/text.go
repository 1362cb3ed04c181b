package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"relevo/models"
)

var separatorLine = regexp.MustCompile(`^"?sep=(.)"?\n`)

// readText takes the separator under which the header has most of the wanted columns.
func readText(content []byte, wanted Wanted) (file, *models.Reason) {
	f := file{format: "UTF-8", serial: func(days float64) (time.Time, error) { return excelize.ExcelDateToTime(days, false) }}
	unmarked := unicode.UTF8
	if !utf8.Valid(content) {
		f.format, unmarked = "Windows-1252", charmap.Windows1252
	}
	if bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) {
		f.format = "UTF-16"
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), content)
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimRight(string(decoded), "\x1a"))
	if err != nil || strings.Contains(text, "\x00") {
		return f, models.Because(models.FileUnreadable)
	}

	if strings.HasPrefix(strings.TrimSpace(text), "<") { // what many programs call an .xls
		return f, models.Because(models.FileIsPage)
	}

	separators := ",;\t|"
	if declared := separatorLine.FindStringSubmatch(text); declared != nil {
		separators, text = declared[1], text[len(declared[0]):]
	}
	best := -1
	for _, separator := range separators {
		rows, _ := split(text, separator, titleRows) // a wrong guess may well not parse
		at, matches := header(rows, wanted)
		if score := matches * 1000; len(rows) > 0 && score+len(rows[at].Cells) > best {
			best, f.separator = score+len(rows[at].Cells), string(separator)
		}
	}
	if best < 0 {
		return f, models.Because(models.FileHasNoRows)
	}
	rows, why := split(text, []rune(f.separator)[0], -1)
	f.grids = []grid{{rows: rows}}
	return f, why
}

// split gives up to limit rows that are not empty.
func split(text string, separator rune, limit int) (rows []Row, why *models.Reason) {
	reader := newReader(text, separator)
	reader.LazyQuotes = true // as in 12" pizza
	for folded := 0; len(rows) != limit; {
		start := reader.InputOffset()
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return rows, models.Because(models.FileUnreadable)
		}
		line, _ := reader.FieldPos(0)
		row := Row{Number: line - folded, Cells: cells}
		for i, cell := range cells {
			// Leniency must not let a cell swallow those after it.
			if strings.Contains(cell, "\n") || strings.Contains(cell, `"`) && strings.ContainsRune(cell, separator) {
				if _, err := newReader(strings.ReplaceAll(text[start:reader.InputOffset()], `="`, `"`), separator).Read(); err != nil {
					return rows, models.Because(models.QuoteUnclosed, "row", strconv.Itoa(row.Number))
				}
			}
			folded += strings.Count(cell, "\n") // a spreadsheet shows such a cell in one row
			cells[i] = plain(cell)
		}
		if filled(cells) > 0 {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// plain undoes the ways in which exports keep a spreadsheet from changing a value, as in ="00123".
func plain(cell string) string {
	cell = strings.Trim(strings.TrimSpace(strings.ReplaceAll(cell, "\u00a0", " ")), "\ufeff\u200b")
	if cell != "" && (cell[0] == '=' || strings.Contains(cell, "'")) {
		return marked.ReplaceAllString(cell, "$1$2$3$4")
	}
	return cell
}
