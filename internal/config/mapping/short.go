package mapping

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// A short is a number of up to nine digits, as nearly every price and quantity is. The sum or the product
// of two fits an int64, which is many times as quick as a fraction.
type short struct {
	digits int64
	places int
}

// Where an int has 32 bits, a product must fit that.
const mostShortDigits = 4 + 5*(strconv.IntSize/64)

func shortOf(value any) (short, bool) {
	switch value := value.(type) {
	case int:
		return short{digits: int64(value)}, math.Abs(float64(value)) < math.Pow10(mostShortDigits)
	case json.Number:
		return parseShort(string(value))
	}
	return short{}, false
}

// parseShort takes only digits, with a minus before them and a point among them.
func parseShort(text string) (x short, isShort bool) {
	text, negative := strings.CutPrefix(text, "-")
	whole, places, hasPoint := strings.Cut(text, ".")
	if whole == "" || hasPoint && places == "" || len(whole)+len(places) > mostShortDigits {
		return x, false
	}
	for _, char := range []byte(whole + places) {
		if char < '0' || char > '9' {
			return x, false
		}
		x.digits = x.digits*10 + int64(char-'0')
	}
	if x.places = len(places); negative {
		x.digits = -x.digits
	}
	return x, true
}

func (x short) plus(y short) short {
	places := max(x.places, y.places)
	return short{x.digits*int64(math.Pow10(places-x.places)) + y.digits*int64(math.Pow10(places-y.places)), places}
}

func (x short) minus(y short) short { return x.plus(short{-y.digits, y.places}) }

func (x short) times(y short) short { return short{x.digits * y.digits, x.places + y.places} }

// number is what numberOf gives for the same value.
func (x short) number() any {
	for x.places > 0 && x.digits%10 == 0 {
		x = short{x.digits / 10, x.places - 1}
	}
	if x.places == 0 {
		return int(x.digits)
	}
	digits, sign := strconv.FormatInt(x.digits, 10), ""
	if x.digits < 0 {
		digits, sign = digits[1:], "-"
	}
	digits = strings.Repeat("0", max(x.places+1-len(digits), 0)) + digits
	point := len(digits) - x.places
	return json.Number(sign + digits[:point] + "." + digits[point:])
}
