package i18n

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
)

var (
	plainDecimal = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

	// Any other currency keeps its code: a bare $ could be one of twenty.
	symbols = map[string]string{"EUR": "€", "GBP": "£", "USD": "US$"}
)

// Number is a whole number with its thousands marked.
func (l *Locale) Number(n int64) string { return l.decimal(strconv.FormatInt(n, 10)) }

// Amount is a sum of money. It works on the digits, so none is rounded away,
// and leaves alone what is not a plain number.
func (l *Locale) Amount(amount, code string) string {
	if amount == "" {
		return ""
	}
	if !plainDecimal.MatchString(amount) {
		return strings.TrimSpace(amount + " " + code)
	}
	code = strings.ToUpper(code)
	if unit, err := currency.ParseISO(code); err == nil {
		places, _ := currency.Standard.Rounding(unit)
		amount = padFraction(amount, places)
	} else if code == "" {
		amount = padFraction(amount, 2)
	}
	symbol, known := symbols[code]
	if !known {
		return strings.TrimSuffix(l.decimal(amount)+"\u00a0"+code, "\u00a0")
	}
	sign, digits := cutSign(amount)
	return sign + l.T("number.money", "number", l.decimal(digits), "symbol", symbol)
}

// Decimals gives a value that is a plain number the reader's decimal mark. It marks no thousands, since the value may be a code.
func (l *Locale) Decimals(value string) string {
	if !plainDecimal.MatchString(value) {
		return value
	}
	return strings.Replace(value, ".", l.T("number.point"), 1)
}

// List joins words as a sentence would.
func (l *Locale) List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return l.T("list.and", "first", strings.Join(words[:last], ", "), "last", words[last])
}

// decimal rewrites a plain number with the reader's separators.
func (l *Locale) decimal(number string) string {
	sign, digits := cutSign(number)
	whole, fraction, split := strings.Cut(digits, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + l.T("number.thousands") + whole[i:]
	}
	if split {
		whole += l.T("number.point") + fraction
	}
	return sign + whole
}

func padFraction(number string, places int) string {
	whole, fraction, _ := strings.Cut(number, ".")
	fraction = strings.TrimRight(fraction, "0")
	fraction += strings.Repeat("0", max(places-len(fraction), 0))
	return strings.TrimSuffix(whole+"."+fraction, ".")
}

func cutSign(number string) (sign, digits string) {
	if digits, negative := strings.CutPrefix(number, "-"); negative {
		return "-", digits
	}
	return "", number
}
