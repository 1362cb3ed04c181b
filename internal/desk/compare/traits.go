package compare

import (
	"regexp"
	"time"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/desk/likeness"
	"relevo/models"
)

var (
	customerName = regexp.MustCompile(`(?i)^(customer|client|cliente|buyer|partner|contact)?_?(name|nombre|e_?mail|correo)?$`)
	dateName     = regexp.MustCompile(`(?i)^(created(_?at)?|date(_?created|_?order)?|order_?date|day|fecha)$`)
)

// Traits are what a record may be recognised by. The customer and the date come from the compared fields, and
// from the record's own members that are so named, since few would compare those.
func (r Record) Traits(of *config.Reconciliation) likeness.Traits {
	t := likeness.New(r.Key)
	if amount, found := r.Money(of.Facts); found {
		t.Amount, t.Currency = amount.Number.String(), amount.Currency
	}
	addDay := func(at time.Time) { t.AddDay(at.In(of.Timezone)) }
	for i, v := range r.values {
		switch fact := of.Facts[i]; {
		case v.null:
		case fact.As == config.AsTime:
			addDay(v.earliest)
		case customerName.MatchString(fact.Name):
			t.AddCustomer(v.text)
		}
	}
	members, _ := r.Data.(map[string]any)
	for name, member := range members {
		if dateName.MatchString(name) {
			if at, ok := mapping.RecordTimeOf(member, of.Timezone); ok {
				addDay(at)
			}
		} else if text, isText := member.(string); isText && customerName.MatchString(name) {
			t.AddCustomer(text)
		} else if customerName.MatchString(name) {
			text := func(name string) string { return mapping.TextOf(mapping.At(member, name)) }
			t.AddCustomer(text("name"), text("email"), text("first_name")+" "+text("last_name"))
		}
	}
	if r.Changed != nil {
		addDay(*r.Changed)
	}
	return t
}

// Stray is a copy's record as it is kept while it has no counterpart.
func (r Record) Stray(of *config.Reconciliation, seen time.Time) models.Stray {
	return models.Stray{Reconciliation: of.Name, Reference: r.Reference, Key: r.Name(), Record: mapping.Encode(r.Data), ChangedAt: r.Changed, SeenAt: seen}
}

// Clashes reports whether a pair's two records have their key in common, and neither amount nor customer.
func (p Pair) Clashes() bool {
	return len(p.Truths) > 0 && len(p.Copies) == 1 && likeness.Misfits(p.Truths[0].Traits(p.Of), p.Copies[0].Traits(p.Of)) == 2
}
