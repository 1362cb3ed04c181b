package mapping

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
	"github.com/shopspring/decimal"
)

const maxPlaces = 30

var errNotAmount = errors.New("an amount must be a number, or a text such as \"19.99\"")

// functions are Relevo's additions to jq. Those for money take text too, and keep trailing zeros.
func functions() []gojq.CompilerOption {
	return []gojq.CompilerOption{
		money("money", 0, func(d []decimal.Decimal) (decimal.Decimal, error) { return d[0], nil }),
		money("money_add", 1, func(d []decimal.Decimal) (decimal.Decimal, error) { return d[0].Add(d[1]), nil }),
		money("money_sub", 1, func(d []decimal.Decimal) (decimal.Decimal, error) { return d[0].Sub(d[1]), nil }),
		money("money_mul", 1, func(d []decimal.Decimal) (decimal.Decimal, error) { return d[0].Mul(d[1]), nil }),
		money("money_div", 2, func(d []decimal.Decimal) (decimal.Decimal, error) {
			places, err := placesOf(d[2])
			if err != nil {
				return decimal.Zero, err
			}
			if d[1].IsZero() {
				return decimal.Zero, errors.New("division by zero")
			}
			return d[0].DivRound(d[1], places), nil
		}),
		money("money_round", 1, func(d []decimal.Decimal) (decimal.Decimal, error) {
			places, err := placesOf(d[1])
			return d[0].Round(places), err
		}),
		gojq.WithFunction("money_sum", 0, 0, sum),
		gojq.WithFunction("from_minor", 1, 1, fromMinor),
		gojq.WithFunction("to_minor", 1, 1, toMinor),
		gojq.WithFunction("in_zone", 1, 1, inZone),
		literal("odata", doubled), literal("sql", doubled), literal("soql", backslashed),
		gojq.WithFunction("as_list", 0, 0, asList),
		gojq.WithFunction("fingerprint", 0, 0, func(value any, _ []any) any {
			return hex.EncodeToString(Fingerprint(value)[:16])
		}),
	}
}

// money defines a function whose input and arguments are all amounts.
func money(name string, arity int, compute func([]decimal.Decimal) (decimal.Decimal, error)) gojq.CompilerOption {
	return gojq.WithFunction(name, arity, arity, func(input any, args []any) any {
		amounts := make([]decimal.Decimal, 0, 1+arity)
		for _, value := range append([]any{input}, args...) {
			amount, err := DecimalOf(value)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			amounts = append(amounts, amount)
		}
		result, err := compute(amounts)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return exact(result)
	})
}

func placesOf(d decimal.Decimal) (int32, error) {
	if !d.IsInteger() || d.IsNegative() || d.GreaterThan(decimal.NewFromInt(maxPlaces)) {
		return 0, fmt.Errorf("places must be a whole number from 0 to %d", maxPlaces)
	}
	return int32(d.IntPart()), nil //nolint:gosec // bounded above
}

func sum(input any, _ []any) any {
	items, ok := input.([]any)
	if !ok {
		return errors.New("money_sum: its input must be a list")
	}
	total := decimal.Zero
	for _, item := range items {
		amount, err := DecimalOf(item)
		if err != nil {
			return fmt.Errorf("money_sum: %w", err)
		}
		total = total.Add(amount)
	}
	return exact(total)
}

func fromMinor(input any, args []any) any {
	amount, err := DecimalOf(input)
	if err != nil {
		return fmt.Errorf("from_minor: %w", err)
	}
	return exact(amount.Shift(-minorPlaces(TextOf(args[0]))))
}

func toMinor(input any, args []any) any {
	amount, err := DecimalOf(input)
	if err != nil {
		return fmt.Errorf("to_minor: %w", err)
	}
	minor := amount.Shift(minorPlaces(TextOf(args[0])))
	if !minor.IsInteger() {
		return errors.New("to_minor: the amount has more decimals than its currency; use money_round first")
	}
	return exact(minor.Truncate(0))
}

// ISO 4217 gives every other currency two decimals.
var (
	noDecimals    = strings.Fields("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF")
	threeDecimals = strings.Fields("BHD IQD JOD KWD LYD OMR TND")
)

func minorPlaces(currency string) int32 {
	switch currency = strings.ToUpper(currency); {
	case slices.Contains(noDecimals, currency):
		return 0
	case slices.Contains(threeDecimals, currency):
		return 3
	}
	return 2
}

// exact is a number that keeps its trailing zeros.
func exact(d decimal.Decimal) json.Number { return json.Number(d.StringFixed(max(0, -d.Exponent()))) }

// DecimalOf reads a number, or a text that spells one.
func DecimalOf(value any) (decimal.Decimal, error) {
	text := strings.TrimSpace(TextOf(value))
	if !saneNumber(text) {
		return decimal.Zero, errNotAmount
	}
	number, err := decimal.NewFromString(text)
	if err != nil {
		return decimal.Zero, errNotAmount
	}
	return number, nil
}

// asList is for XML, where a list of one is not a list and a list of none is not there.
func asList(value any, _ []any) any {
	switch value.(type) {
	case []any:
		return value
	case nil:
		return []any{}
	}
	return []any{value}
}
