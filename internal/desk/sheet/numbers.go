package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"relevo/models"
)

var (
	amountShape = regexp.MustCompile(`^(\(?)\s*([-+]?)\s*(\p{Sc}|[A-Za-z]{3}|[A-Z]{1,2}\$)?\s*([-+]?)([\d.,' ]*\d[.,]?)\s*(-?)\s*(\p{Sc}|[A-Za-z]{3})?\s*(-?)\)?$`)
	// Accounts write zero as a dash, and may put the currency outside the brackets of a negative.
	dashShape   = regexp.MustCompile(`^(\p{Sc}|[A-Z]{3})?\s*[-—]+\s*\?*\s*(\p{Sc}|[A-Z]{3})?$`)
	signOutside = regexp.MustCompile(`^(\p{Sc}|[A-Za-z]{3}|[A-Z]{1,2}\$)\s*\(`)
	sameSigns   = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2212", "-", "\u2013", "-", "\u2019", "'")
	ungrouped   = strings.NewReplacer(".", "", ",", "", "'", "", " ", "")
	grouped     = regexp.MustCompile(`^(?:\d*|\d{1,3}(?:[.,' ]\d{2,3})*[.,' ]\d{3})$`)
	// A sign such as $ stands for too many currencies to say which.
	currencySigns = map[string]string{"€": "EUR", "£": "GBP"}
)

// amount is a cell taken apart.
type amount struct {
	digits, currency string
	negative         bool
}

func parseAmount(cell string) (amount, bool) {
	cell = sameSigns.Replace(cell)
	m := amountShape.FindStringSubmatch(cell)
	if m == nil {
		m = amountShape.FindStringSubmatch(signOutside.ReplaceAllString(dashShape.ReplaceAllString(cell, "${1}0$2"), "($1"))
	}
	if m == nil {
		return amount{}, false
	}
	a := amount{digits: strings.TrimSpace(m[5]), currency: currencySigns[m[3]+m[7]], negative: m[1] != "" || strings.Contains(m[2]+m[4]+m[6]+m[8], "-")}
	if code := strings.ToUpper(m[3] + m[7]); len(code) == 3 && strings.Trim(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		a.currency = code
	}
	return a, true
}

// decimalMark is the mark that digits show to be the decimal one. It is empty if
// they have none, or one that could as well mark thousands, as in 1.234.
func decimalMark(digits string) (mark string, ambiguous bool) {
	last := strings.LastIndexAny(digits, ".,")
	if last < 0 {
		return "", false
	}
	mark = digits[last : last+1]
	switch whole := digits[:last]; {
	case strings.Contains(whole, mark):
		return map[string]string{".": ",", ",": "."}[mark], false
	case strings.ContainsAny(whole, ".,' "), len(digits)-last != 4, len(whole) > 3, whole == "", whole[0] == '0':
		return mark, false
	}
	return "", true
}

// marksIn gives the decimal marks that the cells of some columns show.
func (t *Table) marksIn(columns []int) (marks string) {
	for _, row := range t.Rows {
		for _, column := range columns {
			a, _ := parseAmount(row.Cells[column])
			if mark, _ := decimalMark(a.digits); !row.isExact(column) && !strings.Contains(marks, mark) {
				marks += mark
			}
		}
	}
	return marks
}

// dropDashes empties the dash in one of two alternatives, such as debit and credit, so that the other counts.
func (r *reading) dropDashes(t *Table, numbers []int) {
	alternatives := slices.DeleteFunc(slices.Clone(numbers), func(at int) bool {
		return !slices.Contains(r.Columns, Column{t.Columns[at], Number, true})
	})
	for _, row := range t.Rows {
		if !slices.ContainsFunc(alternatives, func(at int) bool { return strings.ContainsAny(row.Cells[at], "0123456789") }) {
			continue
		}
		for _, at := range alternatives {
			if dashShape.MatchString(sameSigns.Replace(row.Cells[at])) {
				row.Cells[at] = ""
			}
		}
	}
}

// readNumbers reads a cell such as 1.234 as the other cells of its column are
// written, or else as the other columns are.
func (r *reading) readNumbers(t *Table, columns []int) *models.Reason {
	inFile := t.marksIn(columns)
	for _, column := range columns {
		usual := cmp.Or(r.Decimal, inFile)
		if len(usual) > 1 {
			usual = cmp.Or(t.marksIn([]int{column}), inFile)
		}
		for _, row := range t.Rows {
			cell := row.Cells[column]
			if cell == "" || row.isExact(column) {
				continue
			}
			a, ok := parseAmount(cell)
			mark, ambiguous := decimalMark(a.digits)
			if ambiguous && len(usual) != 1 {
				usual = r.ask(AskDecimal, ",", ".")
			}
			if ambiguous && usual == "" {
				return complain(models.NumberAmbiguous, row, column)
			} else if ambiguous {
				mark = usual
			}
			text, fits := a.read(mark)
			if !ok || !fits {
				return complain(models.CellNotNumber, row, column)
			}
			row.Cells[column] = text
		}
	}
	return nil
}

// ReadNumber reads a number or an amount as a person writes it, such as 1.177,25 €, and gives its plain digits.
// point is the person's decimal mark, which settles one such as 1.177.
func ReadNumber(text, point string) (number string, ok bool) {
	a, ok := parseAmount(text)
	mark, ambiguous := decimalMark(a.digits)
	if ambiguous {
		mark = point
	}
	a.currency = ""
	number, fits := a.read(mark)
	return number, ok && fits
}

func (a amount) read(mark string) (text string, ok bool) {
	whole, decimals := a.digits, ""
	if mark != "" {
		whole, decimals, _ = strings.Cut(a.digits, mark)
	}
	return a.spell(whole, decimals), grouped.MatchString(whole) && strings.Trim(decimals, "0123456789") == ""
}

func (a amount) spell(whole, decimals string) string {
	text := cmp.Or(ungrouped.Replace(whole), "0")
	if a.negative {
		text = "-" + text
	}
	return strings.TrimSpace(strings.TrimSuffix(text+"."+decimals, ".") + " " + a.currency)
}
