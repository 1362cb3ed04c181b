package mapping

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Arithmetic works on exact fractions, and jq holds each result in one of three ways: a whole number as an
// int, a decimal as a json.Number, and what no decimal can spell, such as 1/3, as the nearest float64.

// maxExactPlaces is where a decimal stops being exact, so that repeated multiplication can't grow without end.
const maxExactPlaces = 40

var (
	errLongResult = fmt.Errorf("the result has more than %d digits", maxDigits)
	tooLong       = new(big.Int).Exp(big.NewInt(10), big.NewInt(maxDigits), nil)
)

// fractionOf reads a number. It refuses NaN, infinity and what is too long, which are left to jq.
func fractionOf(value any) (*big.Rat, bool) {
	switch value := value.(type) {
	case int:
		return big.NewRat(int64(value), 1), true
	case *big.Int:
		return new(big.Rat).SetInt(value), true
	case json.Number:
		if x, isShort := parseShort(string(value)); isShort {
			return big.NewRat(x.digits, int64(math.Pow10(x.places))), true
		}
		if saneNumber(string(value)) {
			return new(big.Rat).SetString(string(value))
		}
	case float64:
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			return simplestFraction(value), true
		}
	}
	return nil, false
}

// simplestFraction finds what a float stands for, so that 10 / 3 * 3 is 10. It follows the
// float's continued fraction until that is near enough to round to the same float.
func simplestFraction(float float64) *big.Rat {
	exact := new(big.Rat).SetFloat64(float)
	above, below := new(big.Int).Set(exact.Num()), new(big.Int).Set(exact.Denom())
	num, lastNum := big.NewInt(1), big.NewInt(0)
	denom, lastDenom := big.NewInt(0), big.NewInt(1)
	for {
		whole, rest := new(big.Int).DivMod(above, below, new(big.Int))
		num, lastNum = lastNum.Add(lastNum, new(big.Int).Mul(whole, num)), num
		denom, lastDenom = lastDenom.Add(lastDenom, new(big.Int).Mul(whole, denom)), denom
		fraction := new(big.Rat).SetFrac(num, denom)
		if nearest, _ := fraction.Float64(); nearest == float {
			return fraction
		}
		above, below = below, rest
	}
}

// numberOf gives jq a fraction, with no exponent and no trailing zeros. It gives an error for one that is too long.
func numberOf(fraction *big.Rat) any {
	whole := truncate(fraction)
	if whole.CmpAbs(tooLong) >= 0 {
		return errLongResult
	}
	if fraction.IsInt() {
		if whole.BitLen() < strconv.IntSize {
			return int(whole.Int64())
		}
		return whole
	}
	if places, ends := fraction.FloatPrec(); ends && places <= maxExactPlaces {
		return json.Number(fraction.FloatString(places))
	}
	switch nearest, _ := fraction.Float64(); {
	case math.Abs(nearest) >= 1e12: // a float would lose its cents
		return json.Number(strings.TrimSuffix(strings.TrimRight(fraction.FloatString(16), "0"), "."))
	case math.Abs(nearest) < 1e-6: // jq would spell it with an exponent
		return json.Number(strconv.FormatFloat(nearest, 'f', -1, 64))
	default:
		return nearest
	}
}

func truncate(x *big.Rat) *big.Int { return new(big.Int).Quo(x.Num(), x.Denom()) }

func floor(x *big.Rat) *big.Int { return new(big.Int).Div(x.Num(), x.Denom()) }

func ceil(x *big.Rat) *big.Int { return new(big.Int).Neg(floor(new(big.Rat).Neg(x))) }

// round takes halves away from zero.
func round(x *big.Rat) *big.Int { return truncate(new(big.Rat).Add(x, big.NewRat(int64(x.Sign()), 2))) }

// roundToEven takes halves to the even neighbour.
func roundToEven(x *big.Rat) *big.Int {
	rounded := round(x)
	if isHalf := x.Denom().Cmp(big.NewInt(2)) == 0; isHalf && rounded.Bit(0) == 1 {
		return truncate(x)
	}
	return rounded
}
