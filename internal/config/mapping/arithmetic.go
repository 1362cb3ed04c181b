package mapping

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"

	"github.com/itchyny/gojq"
)

// An operator is jq's own, made exact for numbers.
type operator struct {
	// quick is the way for short numbers. It may be nil.
	quick func(a, b short) short
	// exact gives nil for what it leaves to jq, such as a division by zero.
	exact func(a, b *big.Rat) *big.Rat
	jq    func(a, b any) any
}

var (
	plus  = operator{short.plus, func(a, b *big.Rat) *big.Rat { return a.Add(a, b) }, asJQ("$a + $b")}
	minus = operator{short.minus, func(a, b *big.Rat) *big.Rat { return a.Sub(a, b) }, asJQ("$a - $b")}
	times = operator{short.times, func(a, b *big.Rat) *big.Rat { return a.Mul(a, b) }, asJQ("$a * $b")}
	over  = operator{nil, quotient, asJQ("$a / $b")}
	// modulo drops its operands' decimals first, as jq's does.
	modulo = operator{nil, func(a, b *big.Rat) *big.Rat { return remainder(a.SetInt(truncate(a)), b.SetInt(truncate(b))) }, asJQ("$a % $b")}
	fmod   = operator{nil, remainder, asJQ("fmod($a; $b)")}
	pow    = operator{nil, power, asJQ("pow($a; $b)")}
)

func (op operator) apply(a, b any) any {
	if x, isShort := shortOf(a); isShort && op.quick != nil {
		if y, isShort := shortOf(b); isShort {
			return op.quick(x, y).number()
		}
	}
	if x, isNumber := fractionOf(a); isNumber {
		if y, isNumber := fractionOf(b); isNumber {
			if result := op.exact(x, y); result != nil {
				return numberOf(result)
			}
		}
	}
	return op.jq(a, b)
}

func quotient(a, b *big.Rat) *big.Rat {
	if b.Sign() == 0 {
		return nil
	}
	return new(big.Rat).Quo(a, b)
}

func remainder(a, b *big.Rat) *big.Rat {
	whole := quotient(a, b)
	if whole == nil {
		return nil
	}
	whole.SetInt(truncate(whole))
	return a.Sub(a, whole.Mul(whole, b))
}

// power is exact for a whole exponent, as long as that is cheap.
func power(base, exponent *big.Rat) *big.Rat {
	const mostBits = 4 * maxDigits
	count := new(big.Int).Abs(exponent.Num())
	bits := big.NewInt(int64(max(base.Num().BitLen(), base.Denom().BitLen())))
	if !exponent.IsInt() || bits.Mul(bits, count).Cmp(big.NewInt(mostBits)) > 0 {
		return nil
	}
	result := new(big.Rat).SetFrac(new(big.Int).Exp(base.Num(), count, nil), new(big.Int).Exp(base.Denom(), count, nil))
	if exponent.Sign() < 0 {
		return quotient(big.NewRat(1, 1), result)
	}
	return result
}

// add is jq's +, for which null is nothing.
func add(a, b any) any {
	if x, isText := a.(string); isText {
		if y, isText := b.(string); isText {
			return x + y
		}
	}
	switch {
	case a == nil && isNumber(b):
		a = 0
	case b == nil && isNumber(a):
		b = 0
	}
	return plus.apply(a, b)
}

var jqAdd = asJQ("$a | add")

// addAll is jq's add, which is quicker than a sum of pairs for texts and lists.
func addAll(input any) any {
	items, isList := input.([]any)
	if object, isObject := input.(map[string]any); isObject {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			items = append(items, object[key])
		}
	} else if !isList {
		return jqAdd(input, nil)
	}
	if !slices.ContainsFunc(items, isNumber) {
		return jqAdd(input, nil)
	}
	var total any
	for _, item := range items {
		total = add(total, item)
		if _, failed := total.(error); failed {
			break
		}
	}
	return total
}

func isNumber(value any) bool { return gojq.TypeOf(value) == "number" }

// compare is jq's order, which sees no further into a decimal than a float does.
func compare(a, b any) int {
	order := gojq.Compare(a, b)
	x, isDecimal := a.(json.Number)
	y, isOtherDecimal := b.(json.Number)
	const floatDigits = 15
	if order != 0 || (!isDecimal || len(x) <= floatDigits) && (!isOtherDecimal || len(y) <= floatDigits) {
		return order
	}
	if x, isNumber := fractionOf(a); isNumber {
		if y, isNumber := fractionOf(b); isNumber {
			return x.Cmp(y)
		}
	}
	return order
}

// exactly makes a function of one number exact, and leaves any other input to jq's function of that name.
func exactly(name string, exact func(*big.Rat) *big.Rat) func(any) any {
	jq := asJQ("$a | " + name)
	return func(input any) any {
		if x, isNumber := fractionOf(input); isNumber {
			return numberOf(exact(x))
		}
		return jq(input, nil)
	}
}

func toWhole(name string, rounding func(*big.Rat) *big.Int) func(any) any {
	return exactly(name, func(x *big.Rat) *big.Rat { return x.SetInt(rounding(x)) })
}

var jqToNumber = asJQ("$a | tonumber")

// toNumber lets jq say what spells a number, and then reads every digit.
func toNumber(input any) any {
	text, isText := input.(string)
	if x, isShort := parseShort(text); isShort {
		return x.number()
	}
	number := jqToNumber(input, nil)
	if _, isFloat := number.(float64); isText && isFloat {
		if fraction, isNumber := fractionOf(json.Number(text)); isNumber {
			return numberOf(fraction)
		}
	}
	return number
}

// asJQ compiles an expression of $a and $b as jq itself has it.
func asJQ(source string) func(a, b any) any {
	code, err := gojq.Compile(mustParse(source), gojq.WithVariables([]string{"$a", "$b"}))
	if err != nil {
		panic(err)
	}
	return func(a, b any) any {
		result, _ := code.Run(nil, a, b).Next()
		return result
	}
}

func mustParse(source string) *gojq.Query {
	query, err := gojq.Parse(source)
	if err != nil {
		panic(err)
	}
	return query
}
