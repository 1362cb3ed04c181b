package mapping

import (
	"crypto/sha256"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// A shorter value is no secret, and would be mistaken for data.
const (
	ShortestSecret = 4 // as a whole text, or under a name that says that it is one
	ShortestInside = 8 // inside another
)

// SecretName matches the names of credentials. A ${NAME} may also be a company's id or a tax rate.
var SecretName = regexp.MustCompile(`(?i)secret|token|pass|pwd|key|auth|clave|credential`)

// IsSecret reports whether what jq makes of a value must be hidden too.
func IsSecret(name, value string) bool {
	return len(value) >= ShortestInside || len(value) >= ShortestSecret && SecretName.MatchString(name)
}

// Decoy is a text of a secret's shape, with another letter or digit in the place of each. To learn
// which parts of a result come from a secret, an expression is run again with its decoy.
func Decoy(name, secret string) string {
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(name))))
	return strings.Map(func(char rune) rune {
		for _, kind := range []string{"abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"} {
			if strings.ContainsRune(kind, char) {
				others := strings.ReplaceAll(kind, string(char), "")
				return rune(others[random.IntN(len(others))])
			}
		}
		return char
	}, secret)
}

// Secrets are the ${…} values that the expression uses, by name.
func (e *Expr) Secrets() map[string]string { return e.secrets }

// WithDecoys is the expression with decoys in the place of its Secrets. It is nil if that does not compile.
func (e *Expr) WithDecoys() *Expr {
	if len(e.secrets) == 0 {
		return e
	}
	return e.decoyed
}

// Definitions are those that the expression was compiled with, as written.
func (e *Expr) Definitions() string { return e.defs }

// Scope names the variables that the expression may use.
func (e *Expr) Scope() Scope { return e.scope }

// noteSecrets finds those that an expression reaches, since the definitions that it never calls may have others.
func (c Compiler) noteSecrets(e *Expr) {
	if isReference(e.Source) {
		return // the value is the program itself
	}
	e.secrets = map[string]string{}
	for _, name := range reference.FindAllString(e.Source+"\n"+c.Defs, -1) {
		if value, _ := c.Fill(name); IsSecret(name, value) && (strings.Contains(e.Source, name) || e.spells(value)) {
			e.secrets[name] = value
		}
	}
	if len(e.secrets) > 0 {
		e.decoyed = c.withDecoys(e)
	}
}

func (e *Expr) spells(value string) bool {
	return anyNode(e.query, e.query.FuncDefs, func(node any) bool {
		text, isText := node.(*gojq.String)
		term, isTerm := node.(*gojq.Term)
		return isText && strings.Contains(text.Str, value) || isTerm && term.Number == value
	})
}

func (c Compiler) withDecoys(e *Expr) *Expr {
	decoys := Compiler{Defs: c.Defs, Value: func(name string) (string, error) {
		if secret, isSecret := e.secrets[name]; isSecret {
			return Decoy(name, secret), nil
		}
		return c.Value(name)
	}}
	query, err := decoys.parseWithDefs(e.Source)
	if err != nil {
		return nil
	}
	walk(query, func(node any) bool {
		for _, text := range comparedTexts(node) {
			for name, secret := range e.secrets {
				text.Str = strings.ReplaceAll(text.Str, Decoy(name, secret), secret)
			}
		}
		return true
	})
	code, err := compile(query, e.scope)
	if err != nil {
		return nil
	}
	return &Expr{Source: e.Source, code: code, scope: e.scope, readsClock: e.readsClock, tables: e.tables, readsTables: e.readsTables}
}

var comparers = strings.Fields("IN has contains startswith endswith test ltrimstr rtrimstr")

// comparedTexts are the written texts that a node only compares with, or picks a member by, as in "${STAGE}" == "production".
// Those are settings. They don't end up in the result, and a decoy would only choose another one.
func comparedTexts(node any) (texts []*gojq.String) {
	var operands []*gojq.Query
	switch node := node.(type) {
	case *gojq.Query:
		if node.Op == gojq.OpEq || node.Op == gojq.OpNe {
			operands = []*gojq.Query{node.Left, node.Right}
		}
	case *gojq.Func:
		if slices.Contains(comparers, node.Name) {
			operands = node.Args
		}
	case *gojq.Index:
		operands = []*gojq.Query{node.Start, {Term: &gojq.Term{Str: node.Str}}}
	}
	for _, operand := range operands {
		if operand != nil && operand.Term != nil && operand.Term.Str != nil {
			texts = append(texts, operand.Term.Str)
		}
	}
	return texts
}
