package compare

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
)

// value is one fact of one record, ready to be compared.
type value struct {
	null     bool
	text     string // as it is shown
	number   decimal.Decimal
	isNumber bool // a text that JSON gave as a number
	currency string
	// A time with no zone may mean two moments, on the night that clocks go back.
	earliest, latest time.Time
}

var withCurrency = regexp.MustCompile(`^(?:([A-Za-z]{3}) ?)?([-+\d.]+)(?: ?([A-Za-z]{3}))?$`)

// readValue reports false for data that is not of the fact's kind.
func readValue(as config.As, data any, zone *time.Location) (v value, ok bool) {
	if noisy, isFloat := data.(float64); isFloat { // jq's own arithmetic, as in 1999 * 0.01
		data, _ = strconv.ParseFloat(strconv.FormatFloat(noisy, 'g', 15, 64), 64)
	}
	v.text = strings.TrimSpace(norm.NFC.String(mapping.TextOf(data)))
	v.null = v.text == ""
	if v.null {
		return v, true
	}
	var err error
	switch as {
	case config.AsText:
		if _, isText := data.(string); !isText {
			v.number, err = mapping.DecimalOf(data)
			v.isNumber = err == nil
		}
		return v, true
	case config.AsTime:
		v.earliest, v.latest, ok = mapping.RecordTimesOf(data, zone)
		v.text = v.earliest.Format(time.RFC3339Nano)
		return v, ok
	case config.AsMoney:
		v.text, v.currency = splitMoney(data, v.text)
	case config.AsNumber:
	}
	v.number, err = mapping.DecimalOf(v.text)
	v.text = strings.TrimSpace(v.text + " " + v.currency)
	return v, err == nil
}

// splitMoney takes an amount alone, "19.99 EUR", [19.99, "EUR"] or {amount, currency}.
func splitMoney(data any, text string) (amount, currency string) {
	switch data := data.(type) {
	case []any:
		if len(data) == 2 {
			return mapping.TextOf(data[0]), strings.ToUpper(mapping.TextOf(data[1]))
		}
	case map[string]any:
		return mapping.TextOf(data["amount"]) + mapping.TextOf(data["value"]),
			strings.ToUpper(mapping.TextOf(data["currency"]) + mapping.TextOf(data["currency_code"]))
	}
	if text[0] <= '9' && text[len(text)-1] <= '9' {
		return text, ""
	}
	if m := withCurrency.FindStringSubmatch(text); m != nil {
		return m[2], strings.ToUpper(m[1] + m[3])
	}
	return text, ""
}

// canonical is the same for values that are surely equal. Those that are equal
// only within a tolerance are left to equal.
func (v value) canonical(as config.As) string {
	if v.null || as == config.AsText || as == config.AsTime {
		return v.text
	}
	return v.number.String() + v.currency
}

func equal(fact config.Fact, a, b value) bool {
	switch {
	case a.null || b.null:
		return a.null == b.null
	case fact.As == config.AsText:
		return a.text == b.text || a.spells(b) || b.spells(a)
	case fact.As == config.AsTime:
		for _, x := range []time.Time{a.earliest, a.latest} {
			for _, y := range []time.Time{b.earliest, b.latest} {
				if x.Sub(y).Abs().Seconds() <= fact.Tolerance.InexactFloat64() {
					return true
				}
			}
		}
		return false
	}
	sameCurrency := a.currency == b.currency || a.currency == "" || b.currency == ""
	return sameCurrency && a.number.Sub(b.number).Abs().LessThanOrEqual(fact.Tolerance)
}

var plainDecimal = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?$`)

// spells reports whether v is other's number in another spelling. A code such as 00123 is not.
func (v value) spells(other value) bool {
	if !other.isNumber || !plainDecimal.MatchString(v.text) {
		return false
	}
	number, err := mapping.DecimalOf(v.text)
	return err == nil && number.Equal(other.number)
}
