// Package likeness tells which records of two lists are probably the same. It knows no database, network or clock.
package likeness

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"relevo/internal/gateway/register"
	"relevo/models"
)

const (
	shortestNumber = 3 // that says anything by itself
	typedWithin    = 7 // days
)

// Traits are what a record may be recognised by. Any may be unknown.
type Traits struct {
	Amount, Currency string
	key, number      string
	spelt            string // the key with its zeros, which a slip may have moved
	customers        []string
	days             []int32
}

// New starts from a record's key.
func New(key string) Traits {
	keeping := func(test func(rune) bool, text string) string {
		return strings.Join(strings.FieldsFunc(text, func(char rune) bool { return !test(char) }), "")
	}
	t := Traits{key: register.Plain(key), spelt: keeping(func(char rune) bool { return unicode.IsLetter(char) || unicode.IsDigit(char) }, strings.ToLower(key))}
	if number := keeping(unicode.IsDigit, t.key); len(number) >= shortestNumber {
		t.number = number
	}
	return t
}

// AddCustomer takes names or addresses, whatever their case, accents and order of words.
func (t *Traits) AddCustomer(names ...string) {
	for _, name := range names {
		words := strings.Fields(name)
		for i, word := range words {
			words[i] = register.Plain(word)
		}
		slices.Sort(words)
		if plain := strings.Join(words, ""); strings.ContainsFunc(plain, unicode.IsLetter) && !slices.Contains(t.customers, plain) {
			t.customers = append(t.customers, plain)
		}
	}
}

// AddDay takes a time in the zone whose days count.
func (t *Traits) AddDay(at time.Time) {
	_, offset := at.Zone()
	if day := int32((at.Unix() + int64(offset)) / 86400); !slices.Contains(t.days, day) {
		t.days = append(t.days, day)
	}
}

func (t *Traits) within(days int32, other *Traits) bool {
	return slices.ContainsFunc(t.days, func(a int32) bool {
		return slices.ContainsFunc(other.days, func(b int32) bool { return max(a-b, b-a) <= days })
	})
}

// The weight of each of models.Signs. Numbers that follow one another are near too, so that says least.
var weights = [...]int{16, 2, 4, 1, 5}

// weigh gives 0 unless two records are probably the same.
func weigh(a, b *Traits) (score int, signs [len(weights)]bool) {
	same := a.key != "" && a.key == b.key || a.number != "" && a.number == b.number
	near := !same && min(len(a.spelt), len(b.spelt)) >= shortestNumber && oneSlip(a.spelt, b.spelt)
	amount := a.Amount != "" && a.Amount == b.Amount && (a.Currency == b.Currency || a.Currency == "" || b.Currency == "")
	day := a.within(0, b)
	customer := slices.ContainsFunc(a.customers, func(name string) bool { return slices.Contains(b.customers, name) })
	nameless, undated := len(a.customers) == 0 || len(b.customers) == 0, len(a.days) == 0 || len(b.days) == 0

	signs = [...]bool{same, near, amount, day, customer}
	if same || near && (amount || customer) || amount && customer && (undated || a.within(typedWithin, b)) || amount && nameless && (day || undated) {
		for i, holds := range signs {
			if holds {
				score += weights[i]
			}
		}
	}
	return score, signs
}

// Signs says why two records are probably the same. It is empty if they are not.
func Signs(a, b Traits) (why []models.Sign) {
	score, signs := weigh(&a, &b)
	for i, holds := range signs {
		if holds && score > 0 {
			why = append(why, models.Signs[i])
		}
	}
	return why
}

// oneSlip reports whether one character was changed, added or dropped, or two were swapped.
func oneSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
