package mapping

import (
	"flag"
	"fmt"
	"math/big"
	"os"
	"strings"
	"testing"

	"github.com/itchyny/gojq"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may choose another
	_ = flag.Set("rapid.checks", "500")
	os.Exit(m.Run())
}

// run gives an expression's results as JSON, or why it failed.
func run(t rapid.TB, source string, input any) string {
	t.Helper()
	expr, err := compiler.Expr(source, nil)
	if err != nil {
		t.Fatal(source, err)
	}
	values, why := expr.All(input, nil)
	if why != nil {
		return why.Args["detail"]
	}
	return strings.Trim(string(Encode(values)), "[]")
}

const figures = `{"a": 0.1, "b": 0.2, "price": 34.50, "text": "1.005", "n": 7, "id": 9007199254740993, "lines": [{"p": 19.99, "q": 3}, {"p": 0.03, "q": 1}]}`

func TestArithmeticIsDecimalWhicheverWayItIsWritten(t *testing.T) {
	t.Parallel()
	input := decode(t, figures)
	for source, want := range map[string]string{
		`[0.1, 0.2] | add`:                                  "0.3",
		`{a, b} | add`:                                      "0.3",
		`add(.a, null, .b)`:                                 "0.3",
		`1.005 * 100 | round`:                               "101",
		`.text | tonumber * 100 | round / 100`:              "1.01",
		`-1.005 * 100 | round, floor, ceil, rint`:           "-101,-101,-100,-100",
		`4.35 * 100 | floor, trunc, . % 100`:                "435,435,35",
		`1.1 * 100 | ceil`:                                  "110",
		`.a + .b == 0.3, 0.3 - .a <= .b`:                    "true,true",
		`.a += .b | .a`:                                     "0.3",
		`.lines[].p *= 100 | .lines[].p`:                    "1999,3",
		`.a -= 0.3 | .a /= 0.1 | .a %= 3 | .a`:              "-2",
		`.a |= . * 3 | -.a | ., fabs, abs`:                  "-0.3,0.3,0.3",
		`reduce .lines[] as $l (0; . + $l.p * $l.q)`:        "60",
		`foreach (.a, .b) as $x (0; . + $x)`:                "0.1,0.3",
		`0.35 | double + 0.1`:                               "0.8",
		`"\(.a * 3) €"`:                                     `"0.3 €"`,
		`0.3 / 0.1, 10 / 3 * 3, (10 / 3 - 3) * 3`:           "3,10,1",
		`.price / 1.21 * 1.21`:                              "34.5",
		`pow(1.1; 2), fmod(0.3; 0.1), (-2 | exp10)`:         "1.21,0,0.01",
		`range(0; 0.4; 0.1)`:                                "0,0.1,0.2,0.3",
		`.id + 0.5, (.id | floor), .id / 3`:                 "9007199254740993.5,9007199254740993,3002399751580331",
		`.id + 0.1 < .id + 0.2`:                             "true",
		`0.12345678901234567891 + 1`:                        "1.12345678901234567891",
		`"12345678901234567.89" | tonumber`:                 "12345678901234567.89",
		`0.0001 * 0.0001, 1e21 * 10, 1e-7 / 3`:              "0.00000001,10000000000000000000000,0.000000033333333333333334",
		`def round: "mine"; 1.5 | round`:                    `"mine"`,
		`reduce range(360) as $_ (1000; . * 1.005) | round`: "6023",
		`reduce range(99) as $_ (1.5; . * .)`:               "the result has more than 400 digits",
		`reduce range(99) as $_ (3; . * .)`:                 "the result has more than 400 digits",
		`reduce range(99) as $_ (0.7; . * .)`:               "0",
	} {
		if got := run(t, source, input); got != want {
			t.Errorf("%s gave %s, want %s", source, got, want)
		}
	}
}

func TestWhatWasExactInJQKeepsItsMeaningAndItsSpelling(t *testing.T) {
	t.Parallel()
	input := decode(t, figures)
	for _, source := range []string{
		`.price, -.price, .price + 0, null + .price, ([.price] | add), 1.50, -1.50, 1e3, 2.0`, `"34.50", "7", ".5", "+1", "1e2" | tonumber`,
		`.n / 2, .n / 7, 1 / 3, 10 / 3, .n % 4, -7 % 4, 5.5 % 2, .n / 2 % 2`, `.id * .id, .id - 1, 9223372036854775807 + 1`,
		`"a" + "b", [1] + [2], {a: 1} + {b: 2}, null + null, [1, 2] - [1], {a: {b: 1}} * {a: {c: 2}}, "ab" * 2, "a,b" / ","`,
		`[], ["a", "b"], [[1], [2]], [null], {} | add`, `[(1, 2) + (10, 20)], [(1, 2) < (1, 2)]`, `[.n += (1, 2) | .n]`, `.new += 1 | .new`,
		`.lines[.n - 6].q, .lines[1.0].q, .text[:1 + 1]`, `del(.lines[] | select(.p * 2 > 1)) | .lines`, `(.lines[] | select(.q == 1).q) += 1 | .lines`,
		`1800014400.5 - 0.5 | todate`, `[range(5; 0; -2)], [range(0; 1; 0)], [limit(1 + 1; range(9))]`, `2 | sqrt, pow(.; 0.5), pow(.; 10), (sqrt * 1)`,
		`nan < 1, infinite + 1, (1e1000 | floor), null < 0, "1" == 1, 1.0 == 1`, `try (1 / 0) catch ., try (1 % 0) catch ., try ("a" - 1) catch ., try ("x" | tonumber, floor) catch .`,
		`try ([1, "a"] | add) catch ., try (null | add) catch ., try (null * 2) catch .`,
	} {
		var want []any
		for iter := mustParse(source).Run(input); ; {
			value, more := iter.Next()
			if !more {
				break
			}
			want = append(want, value)
		}
		if got, want := run(t, source, input), strings.Trim(string(Encode(want)), "[]"); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestArithmeticAgreesWithFractions(t *testing.T) {
	t.Parallel()
	long, aroundShort := rapid.StringMatching(`-?(0|[1-9][0-9]{0,18})(\.[0-9]{1,6})?`), rapid.StringMatching(`-?(0|[159][059]{0,8})(\.[059]{1,8})?`)
	rapid.Check(t, func(t *rapid.T) {
		amount := long
		if rapid.Bool().Draw(t, "as short as prices") {
			amount = aroundShort
		}
		var texts [3]string
		var x [3]*big.Rat
		for i := range texts {
			texts[i] = amount.Draw(t, "amount")
			x[i], _ = new(big.Rat).SetString(texts[i])
		}
		input, _ := DecodeJSON(fmt.Appendf(nil, `{"a": %s, "b": %q}`, texts[0], texts[1]))
		a, b, c := ".a", "(.b | tonumber)", "("+texts[2]+")"
		product := new(big.Rat).Mul(x[0], x[1])
		rounded, _ := new(big.Rat).SetString(product.FloatString(0))
		cases := map[string]*big.Rat{
			a + " * " + b + " - " + c:                 new(big.Rat).Sub(product, x[2]),
			"[" + a + ", " + b + ", " + c + "] | add": new(big.Rat).Add(new(big.Rat).Add(x[0], x[1]), x[2]),
			".a *= " + b + " | .a | round":            rounded,
		}
		if x[1].Sign() != 0 {
			cases[a+" * "+b+" / "+b] = x[0]
		}
		for source, want := range cases {
			got := run(t, source, input)
			fraction, _ := new(big.Rat).SetString(got)
			if fraction == nil || fraction.Cmp(want) != 0 || strings.ContainsAny(got, "eE") || strings.Contains(got, ".") && strings.HasSuffix(got, "0") {
				t.Fatalf("%s gave %s, want %s", source, got, want.FloatString(12))
			}
		}
		if got, want := run(t, a+" + "+c+" < "+b+" + "+c, input), fmt.Sprint(x[0].Cmp(x[1]) < 0); got != want {
			t.Fatalf("%s < %s gave %s", texts[0], texts[1], got)
		}
	})
}

func TestAnAmountThatIsDividedAndMultipliedComesBack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		cents, by := rapid.IntRange(-1e8, 1e8).Draw(t, "cents"), rapid.IntRange(1, 999).Draw(t, "by")
		if got := run(t, fmt.Sprintf(". / 100 / %d * %[1]d * 100", by), cents); got != fmt.Sprint(cents) {
			t.Fatalf("gave %s", got)
		}
	})
}

func BenchmarkArithmetic(b *testing.B) {
	input, _ := DecodeJSON([]byte(figures))
	for _, source := range []string{`.n * 3 + 1`, `[.lines[] | .p * .q] | add`, `{a} + {b}`} {
		plain, _ := gojq.Compile(mustParse(source))
		expr, _ := compiler.Expr(source, nil)
		for name, code := range map[string]*gojq.Code{"jq": plain, "decimal": expr.code} {
			b.Run(name+" "+source, func(b *testing.B) {
				for b.Loop() {
					code.Run(input).Next()
				}
			})
		}
	}
}
