package provider

import "fmt"

// Preset fills in the keys that a source's `event` leaves out. All are jq
// expressions, Entity and Links too, over the body, $headers and $query; Fetched
// also has $notice. Null means "none": a preset serves every kind of topic, so a
// missing field in it is no fault, apart from ID.
type Preset struct {
	Each, ID, Type, Version, OccurredAt, Entity, Sequence string
	Aliases, Links, Search, Ignore                        []string
	Show                                                  map[string]string // number, customer, amount, currency

	Account string // the sender's own id, compared with the source's `account`
	Live    string // true for a live event, false for a test one
}

// tolerate makes a field of an unexpected shape count as none. Stripe's
// `customer`, for one, is an id in some events and an object in others.
func (p *Preset) tolerate() {
	for _, expr := range []*string{&p.Type, &p.Version, &p.OccurredAt, &p.Entity, &p.Sequence, &p.Account, &p.Live} {
		*expr = orNull(*expr)
	}
	p.Aliases, p.Links, p.Search = eachOrNull(p.Aliases), eachOrNull(p.Links), eachOrNull(p.Search)
	show := make(map[string]string, len(p.Show))
	for name, expr := range p.Show {
		show[name] = orNull(expr)
	}
	p.Show = show
}

func orNull(expr string) string {
	if expr == "" || expr == none {
		return expr
	}
	return "[(" + expr + ")?][0]"
}

func eachOrNull(exprs []string) (tolerant []string) {
	for _, expr := range exprs {
		tolerant = append(tolerant, orNull(expr))
	}
	return tolerant
}

// none switches off a key that would otherwise take the config's own default.
const none = "null"

// entity gives "kind:id" from two expressions, or nothing if either is missing.
func entity(kind, id string) string {
	return fmt.Sprintf(`"\((%s) | strings):\((%s) | strings, numbers | select(. != ""))"`, kind, id)
}

// fullName joins the first_name and last_name of an object.
const fullName = `([.first_name, .last_name | strings | select(. != "")] | select(. != []) | join(" "))`

// fromMinor gives an amount that came in a currency's smallest unit. places is a
// jq object of the decimals in which the sender departs from ISO 4217.
func fromMinor(amount, currency, places string) string {
	return fmt.Sprintf(`(%s | ascii_upcase) as $currency | %s[$currency] as $places | (%s)
		| if $places then money_div(pow(10; $places); $places) else from_minor($currency) end`, currency, places, amount)
}
