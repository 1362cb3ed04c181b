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
	shortestNumber = 3  // that says anything by itself
	typedWithin    = 45 // days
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

func (t *Traits) hasAmountOf(other *Traits) bool {
	return t.Amount != "" && t.Amount == other.Amount && (t.Currency == other.Currency || t.Currency == "" || other.Currency == "")
}

func (t *Traits) hasCustomerOf(other *Traits) bool {
	return slices.ContainsFunc(t.customers, func(name string) bool { return slices.Contains(other.customers, name) })
}

// Misfits counts which of amount and customer two records both have, and differ in. With one key and
// two misfits, they are probably not the same: a slip of the finger has given one the other's key.
func Misfits(a, b Traits) (count int) {
	if a.Amount != "" && b.Amount != "" && !a.hasAmountOf(&b) {
		count++
	}
	if len(a.customers) > 0 && len(b.customers) > 0 && !a.hasCustomerOf(&b) {
		count++
	}
	return count
}

// The weight of each of models.Signs. Numbers that follow one another are near too, so that says least.
var weights = [...]int{16, 2, 4, 1, 5}

// weigh gives 0 unless two records are probably the same.
func weigh(a, b *Traits) (score int, signs [len(weights)]bool) {
	same := a.key != "" && a.key == b.key || a.number != "" && a.number == b.number
	near := !same && min(len(a.spelt), len(b.spelt)) >= shortestNumber && oneSlip(a.spelt, b.spelt)
	amount, day, customer := a.hasAmountOf(b), a.within(0, b), a.hasCustomerOf(b)
	nameless, undated := len(a.customers) == 0 || len(b.customers) == 0, len(a.days) == 0 || len(b.days) == 0

	signs = [...]bool{same, near, amount, day, customer}
	if same || near && (amount || customer) || customer && (day || amount && (undated || a.within(typedWithin, b))) || amount && nameless && (day || undated) {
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
