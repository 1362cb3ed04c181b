// Package compare reads the records of a reconciliation's two sides, and says how they differ.
package compare

import (
	"cmp"
	"hash/fnv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// MaxKey is the longest key of a record, in bytes.
const MaxKey = 500

// Record is one of a side's records, as a reconciliation sees it.
type Record struct {
	Data      any
	Key       string
	Reference string     // its id in a copy that has a `reference`; with one, Key may be empty
	Counts    bool       // its side's `when` holds
	Changed   *time.Time // the latest that it may mean
	values    []value    // one for each of the reconciliation's facts
}

// Side is one side of one reconciliation.
type Side struct {
	*config.Side
	Of *config.Reconciliation
}

// Sides gives both sides of a reconciliation.
func Sides(r *config.Reconciliation) (truth, copied Side) { return Side{r.Truth, r}, Side{r.Copy, r} }

// IsTruth reports whether this is the side that prevails.
func (s Side) IsTruth() bool { return s.Side == s.Of.Truth }

// Name is empty for an upload that names no system.
func (s Side) Name() string {
	if s.System == nil {
		return ""
	}
	return s.System.Name
}

// Read fails for a record that breaks what the config expects of it. To go on
// with a null in its place would make every record differ.
func (s Side) Read(data any) (r Record, why *models.Reason) {
	vars := s.Of.Vars("")
	key, why := s.Key.Text(data, vars)
	r = Record{Data: data, Key: models.Clean(strings.TrimSpace(key))}
	vars["$key"] = r.Key
	var badWhen *models.Reason
	r.Counts, badWhen = s.When.Holds(data, vars)
	if s.Reference != nil {
		reference, _ := s.Reference.Text(data, vars) // one that has none can't be linked
		r.Reference = models.Clip(strings.TrimSpace(reference), MaxKey)
	}
	keyless := r.Key == "" && r.Reference != ""
	if keyless && !mapping.LacksRows(why) { // a `when` that asks for a key was written to get past such records
		why, r.Counts = nil, r.Counts || strings.Contains(s.When.Source, s.Key.Source)
	}
	if !r.Counts || why != nil {
		return r, cmp.Or(badWhen, why)
	}
	if r.Key == "" && !keyless || len(r.Key) > MaxKey {
		return r, models.Because(models.ValueMissing, "expression", s.Key.Source)
	}

	changed, why := s.UpdatedAt.One(data, vars)
	if _, latest, ok := mapping.RecordTimesOf(changed, s.Of.Timezone); ok {
		r.Changed = &latest
	} else if why != nil || !mapping.Empty(changed) && !mapping.IsZeroDate(changed) {
		return r, cmp.Or(why, r.unreadable("updated_at", config.AsTime, changed))
	}

	r.values = make([]value, len(s.Of.Facts))
	for i, fact := range s.Of.Facts {
		picked, why := s.Fields[fact.Name].One(data, vars)
		var ok bool
		r.values[i], ok = readValue(fact.As, picked, s.Of.Timezone)
		if !ok || why != nil {
			return r, cmp.Or(why, r.unreadable(fact.Name, fact.As, picked))
		}
	}
	return r, nil
}

func (r Record) unreadable(field string, kind config.As, value any) *models.Reason {
	return models.Because(models.RecordUnreadable, "field", field, "kind", string(kind), "key", r.Name(), "value", models.Clip(mapping.TextOf(value), 60))
}

// Facts spells what is compared of a record.
func (r Record) Facts(facts []config.Fact) []byte {
	text := make([]byte, 0, 64)
	for i, v := range r.values {
		text = append(append(text, v.canonical(facts[i].As)...), 0)
	}
	return text
}

// KeylessMark starts the name of a record that has no key.
const KeylessMark = "№ "

// Name is the record's key, or else stands in for one.
func (r Record) Name() string {
	if r.Key == "" && r.Reference != "" {
		return KeylessMark + r.Reference
	}
	return r.Key
}

// IsKeyless reports whether a name is that of a record with no key.
func IsKeyless(name string) bool { return strings.HasPrefix(name, KeylessMark) }

// Has reports whether the record has a value for the fact at an index.
func (r Record) Has(fact int) bool { return fact < len(r.values) && !r.values[fact].null }

// Digest lets the database tell the records that surely agree.
func (r Record) Digest(facts []config.Fact) int64 {
	sum := fnv.New64a()
	sum.Write(r.Facts(facts))
	return int64(sum.Sum64())
}

// Amount is a sum of money. Its currency may be unknown.
type Amount struct {
	Number   decimal.Decimal
	Currency string
}

// Money is the record's first amount. Its currency is its own, or that of a field so named.
func (r Record) Money(facts []config.Fact) (amount Amount, found bool) {
	currency := ""
	for i, v := range r.values {
		switch {
		case facts[i].As == config.AsMoney && !found && !v.null:
			amount, found = Amount{v.number, v.currency}, true
		case strings.EqualFold(facts[i].Name, "currency") || strings.EqualFold(facts[i].Name, "moneda"):
			currency = strings.ToUpper(v.text)
		}
	}
	amount.Currency = models.Clip(cmp.Or(amount.Currency, currency), 10)
	return amount, found
}
