package mapping

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// jq's arithmetic is binary, and gojq has no way to replace an operator. So each query is
// rewritten before it is compiled, to call the functions of arithmetic.go.

var binaryFunctions = map[string]func(a, b any) any{
	"+": add, "-": minus.apply, "*": times.apply, "/": over.apply, "%": modulo.apply, "fmod": fmod.apply, "pow": pow.apply,
	"==": func(a, b any) any { return compare(a, b) == 0 },
	"!=": func(a, b any) any { return compare(a, b) != 0 },
	"<":  func(a, b any) any { return compare(a, b) < 0 },
	"<=": func(a, b any) any { return compare(a, b) <= 0 },
	">":  func(a, b any) any { return compare(a, b) > 0 },
	">=": func(a, b any) any { return compare(a, b) >= 0 },
}

var unaryFunctions = map[string]func(any) any{
	"add": addAll, "tonumber": toNumber,
	"floor": toWhole("floor", floor), "ceil": toWhole("ceil", ceil), "round": toWhole("round", round), "trunc": toWhole("trunc", truncate),
	"rint": toWhole("rint", roundToEven), "nearbyint": toWhole("nearbyint", roundToEven),
	"fabs": exactly("fabs", func(x *big.Rat) *big.Rat { return x.Abs(x) }),
}

// decimalPrefix keeps the names of these functions apart from jq's and the user's.
const decimalPrefix = "_decimal_"

// decimalBuiltins hide jq's functions of the same names. A user's own definition hides these in turn.
var decimalBuiltins = mustParse(`
	def add: _decimal_add; def add(f): [f] | _decimal_add; def tonumber: _decimal_tonumber; def fabs: _decimal_fabs;
	def floor: _decimal_floor; def ceil: _decimal_ceil; def round: _decimal_round; def trunc: _decimal_trunc;
	def rint: _decimal_rint; def nearbyint: _decimal_nearbyint;
	def fmod(a; b): _decimal_fmod(a; b); def pow(a; b): _decimal_pow(a; b); def exp10: _decimal_pow(10; .);
	def range($from; $upto; $by): $from | while($by > 0 and . < $upto or $by < 0 and . > $upto; [., $by] | _decimal_add);
	.`).FuncDefs

func decimalFunctions() (options []gojq.CompilerOption) {
	for name, function := range binaryFunctions {
		options = append(options, gojq.WithFunction(decimalPrefix+name, 2, 2, func(_ any, args []any) any { return function(args[0], args[1]) }))
	}
	for name, function := range unaryFunctions {
		options = append(options, gojq.WithFunction(decimalPrefix+name, 0, 0, func(input any, _ []any) any { return function(input) }))
	}
	return append(options, gojq.WithFunction(decimalPrefix+"literal", 1, 1, func(_ any, args []any) any { return json.Number(TextOf(args[0])) }))
}

// makeDecimal rewrites a query in place.
func makeDecimal(query *gojq.Query) {
	var builtins []*gojq.FuncDef
	walk(query, func(node any) bool {
		switch node := node.(type) {
		case *gojq.Query:
			rewriteOperator(node)
		case *gojq.Term:
			rewriteLiteral(node)
		case *gojq.Func:
			for _, def := range decimalBuiltins {
				if def.Name == node.Name && len(def.Args) == len(node.Args) && !slices.Contains(builtins, def) {
					builtins = append(builtins, def)
				}
			}
		}
		return true
	})
	query.FuncDefs = append(builtins, query.FuncDefs...)
}

var updates = []gojq.Operator{gojq.OpUpdateAdd, gojq.OpUpdateSub, gojq.OpUpdateMul, gojq.OpUpdateDiv, gojq.OpUpdateMod}

func rewriteOperator(q *gojq.Query) {
	switch {
	case q.Term != nil:
	case binaryFunctions[q.Op.String()] != nil:
		*q = gojq.Query{FuncDefs: q.FuncDefs, Term: call(decimalPrefix+q.Op.String(), q.Left, q.Right).Term}
	case slices.Contains(updates, q.Op):
		// a += b is b as $operand | a |= . + $operand.
		const operand = "$" + decimalPrefix + "operand"
		identity := &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeIdentity}}
		update := call(decimalPrefix+strings.TrimSuffix(q.Op.String(), "="), identity, call(operand))
		*q = gojq.Query{
			FuncDefs: q.FuncDefs, Left: q.Right, Op: gojq.OpPipe, Patterns: []*gojq.Pattern{{Name: operand}},
			Right: &gojq.Query{Left: q.Left, Op: gojq.OpModify, Right: update},
		}
	}
}

// rewriteLiteral keeps a written decimal from becoming a float.
func rewriteLiteral(term *gojq.Term) {
	if term.Type != gojq.TermTypeNumber || !strings.ContainsAny(term.Number, ".eE") {
		return
	}
	fraction, isNumber := fractionOf(json.Number(term.Number))
	if isNumber && truncate(fraction).CmpAbs(tooLong) < 0 {
		text := &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeString, Str: &gojq.String{Str: TextOf(numberOf(fraction))}}}
		*term = gojq.Term{Type: gojq.TermTypeFunc, Func: call(decimalPrefix+"literal", text).Term.Func, SuffixList: term.SuffixList}
	}
}

func call(name string, args ...*gojq.Query) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeFunc, Func: &gojq.Func{Name: name, Args: args}}}
}
