package reconcile

import (
	"cmp"
	"hash/fnv"
	"strings"
	"time"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

const maxKey = 500

// record is one of a side's records, as a reconciliation sees it.
type record struct {
	data    any
	key     string
	counts  bool       // its side's `when` holds
	changed *time.Time // the latest that it may mean
	values  []value    // one for each of the reconciliation's facts
}

// side is one side of one reconciliation.
type side struct {
	*config.Side
	of *config.Reconciliation
}

func sidesOf(r *config.Reconciliation) (truth, copied side) { return side{r.Truth, r}, side{r.Copy, r} }

func (s side) isTruth() bool { return s.Side == s.of.Truth }

// name is empty for an upload that names no system.
func (s side) name() string {
	if s.System == nil {
		return ""
	}
	return s.System.Name
}

// read fails for a record that breaks what the config expects of it. To go on
// with a null in its place would make every record differ.
func (s side) read(data any) (r record, why *models.Reason) {
	key, why := s.Key.Text(data, nil)
	r = record{data: data, key: models.Clean(strings.TrimSpace(key))}
	vars := mapping.Vars{"$key": r.key}
	var badWhen *models.Reason
	if r.counts, badWhen = s.When.Holds(data, vars); !r.counts || why != nil {
		return r, cmp.Or(badWhen, why)
	}
	if r.key == "" || len(r.key) > maxKey {
		return r, models.Because(models.ValueMissing, "expression", s.Key.Source)
	}

	changed, why := s.UpdatedAt.One(data, vars)
	if _, latest, ok := readTime(changed, s.of.Timezone); ok {
		r.changed = &latest
	} else if why != nil || !mapping.Empty(changed) {
		return r, cmp.Or(why, models.Because(models.RecordUnreadable, "field", "updated_at", "kind", string(config.AsTime)))
	}

	r.values = make([]value, len(s.of.Facts))
	for i, fact := range s.of.Facts {
		picked, why := s.Fields[fact.Name].One(data, vars)
		var ok bool
		if r.values[i], ok = readValue(fact.As, picked, s.of.Timezone); !ok || why != nil {
			return r, cmp.Or(why, models.Because(models.RecordUnreadable, "field", fact.Name, "kind", string(fact.As)))
		}
	}
	return r, nil
}

// facts spells what is compared of a record.
func (r record) facts(facts []config.Fact) []byte {
	text := make([]byte, 0, 64)
	for i, v := range r.values {
		text = append(append(text, v.canonical(facts[i].As)...), 0)
	}
	return text
}

// digest lets the database tell the records that surely agree.
func (r record) digest(facts []config.Fact) int64 {
	sum := fnv.New64a()
	sum.Write(r.facts(facts))
	return int64(sum.Sum64())
}

// money is the record's first amount. Its currency is its own, or that of a field so named.
func (r record) money(facts []config.Fact) (amount value, found bool) {
	currency := ""
	for i, v := range r.values {
		switch {
		case facts[i].As == config.AsMoney && !found && !v.null:
			amount, found = v, true
		case strings.EqualFold(facts[i].Name, "currency") || strings.EqualFold(facts[i].Name, "moneda"):
			currency = strings.ToUpper(v.text)
		}
	}
	amount.currency = models.Clip(cmp.Or(amount.currency, currency), 10)
	return amount, found
}
