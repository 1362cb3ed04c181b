package mask

import (
	"regexp"
	"slices"
	"strings"

	"relevo/internal/config/mapping"
)

// kind is how private a value is, and so how much of it is looked for in other text.
type kind uint8

const (
	public   kind = iota
	personal      // a name, a street or a number, any part of which tells who it is
	town          // personal, but shared with many others
	prose         // a note, most of whose words are everybody's
	secret        // of no use in parts
)

// place is what a value stands under.
type place uint8

const (
	elsewhere place = iota
	inPerson        // a customer, a contact, or where they are billed or sent things
	inThing         // a product or an order's line
	inError
)

// inside is the place of the members of an object so named.
func (p place) inside(name *traits) place {
	switch {
	case name.failure || p == inError:
		return inError
	case name.thing:
		return inThing
	case name.person || name.destination:
		return inPerson
	case name.record || p == inThing:
		return elsewhere
	}
	return p
}

// field is a value, with what tells its meaning.
type field struct {
	*traits
	place  place
	inList bool
	value  any
}

var (
	// Such as #1001, SO-17 or INV/2027/0001.
	documentNumber = regexp.MustCompile(`^#?[A-Z/#-]*\d[A-Z\d/.-]*$`)
	impersonal     = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`.{0,2}|(?i:true|false|null|none)`,  // a flag
		`-?\d{1,4}|-?\d+[.,]\d{1,2}`,        // a count or an amount
		`[A-Z]{1,4}-?\d{1,4}`,               // a short code
		`[[:xdigit:]]{8}-[[:xdigit:]-]{27}`, // a UUID
		`\d{4}-\d\d-\d\d[T ]\d\d:.*`,        // a time
		`[a-z]+(?:_[a-z]+)+`,                // a program's own word
	}, "|") + `)$`)
)

// kind judges a value that is neither an object nor a list.
func (f field) kind() kind {
	text, isText := f.value.(string)
	named := f.announced
	switch {
	case named == secret:
		return secret
	case (f.place == inError || f.inList && named != prose) && isComplaint(text):
		return public
	case named == prose && (!isText || documentNumber.MatchString(text)): // as in credit_note
		return public
	case f.address && !isText && len(mapping.TextOf(f.value)) < 5: // the id of one
		return public
	case named != public:
		return named
	case f.isPersonsName(text), f.vat && text != "" && text[0] >= 'A': // a rate or an amount, unless it starts with a country
		return personal
	case f.isPersonsDetail():
		return personal
	}
	return public
}

func (f field) isPersonsName(text string) bool {
	switch {
	case text == "":
		return false
	case f.person && (f.bare || f.id && f.inList) && !f.name: // Odoo gives a person as partner_id: [7, "A name"]
		return !strings.ContainsAny(text, "0123456789")
	case !f.name || f.id || f.thing || f.owned || f.fact || documentNumber.MatchString(text) && countDigits(text) < 9:
		return false
	case f.person || f.place == inPerson:
		return true
	}
	isErrorsName := f.place == inError && !strings.Contains(text, " ")
	return f.place != inThing && !isErrorsName && !documentNumber.MatchString(text)
}

// isPersonsDetail takes all that stands under a person for personal, unless it is known to be
// harmless: no list of names has every language's word for a surname.
func (f field) isPersonsDetail() bool {
	byPrefix := (f.person || f.destination) && !f.bare
	if f.place != inPerson && !byPrefix || f.failure {
		return false
	}
	text := mapping.TextOf(f.value)
	switch {
	case f.document && !f.fact:
		return true
	case f.thing && f.bare: // an address's line1
	case f.id, f.code, f.fact, f.thing, f.record:
		return false
	case f.number:
		return countDigits(text) >= 7 && (f.bare || f.name) // a phone, and not a customer's number
	case f.person && f.bare && !f.name:
		return false // an id
	}
	return !impersonal.MatchString(text) && !isComplaint(text)
}

func isComplaint(text string) bool {
	return strings.Contains(text, " ") && slices.ContainsFunc(wordsIn(text), func(w word) bool { return complaintWords[w.text] })
}

// hideFields hides the private values of decoded data, and learns them.
func (m *Masker) hideFields(f field) any {
	switch data := f.value.(type) {
	case nil, bool:
		return data
	case []any:
		items := m.newList(data)
		for i, item := range data {
			m.setItem(items, i, m.hideFields(field{traits: f.traits, place: f.place, inList: true, value: item}))
		}
		return items
	case map[string]any:
		if whole := f.wholeKind(); whole != public {
			return m.hide(data, whole)
		}
		return m.hideMembers(data, f.place.inside(f.traits))
	}
	if kind := f.kind(); kind != public {
		return m.hide(f.value, kind)
	}
	if !m.sparesNothing && (f.id || f.code || f.number || f.place == inThing) {
		m.known.spare(mapping.TextOf(f.value), f.code)
	}
	return f.value
}

// wholeKind is the kind of an object that is private as a whole, such as an address.
func (f field) wholeKind() kind {
	switch {
	case f.place == inPerson && f.document:
		return personal
	case f.announced == prose, f.place == inError && f.announced != secret:
		return public
	}
	return f.announced
}

func (m *Masker) hideMembers(object map[string]any, at place) map[string]any {
	if at == elsewhere && slices.ContainsFunc(thingMarks, func(mark string) bool { return object[mark] != nil }) {
		at = inThing
	}
	label, isPair := labelOf(object)
	masked := m.newObject(object)
	for name, value := range object {
		f := field{traits: traitsOf(name), place: at, value: value}
		switch {
		case isPair && (name == "value" || name == "propertyValue"):
			f.traits = traitsOf(label)
		case isPair && value == label && !strings.Contains(label, " "):
			m.setMember(masked, name, value)
			continue
		}
		m.setMember(masked, name, m.hideFields(f))
	}
	return masked
}

// labelOf knows data that names its fields itself, as in {"key": "billing_phone", "value": "…"}.
func labelOf(object map[string]any) (label string, isPair bool) {
	if object["value"] == nil && object["propertyValue"] == nil {
		return "", false
	}
	for _, name := range []string{"key", "name", "property", "propertyName"} {
		if label, _ = object[name].(string); Private(label) {
			return label, true
		}
	}
	return "", false
}

// hide hides all of a value but its shape, and learns it.
func (m *Masker) hide(data any, as kind) any {
	switch data := data.(type) {
	case nil, bool:
		return data
	case []any:
		items := m.newList(data)
		for i, item := range data {
			m.setItem(items, i, m.hide(item, as))
		}
		return items
	case map[string]any:
		object := m.newObject(data)
		for name, item := range data {
			switch member := traitsOf(name); {
			case harmless(name):
				m.setMember(object, name, item)
			case member.announced != public && as != secret:
				m.setMember(object, name, m.hide(item, member.announced))
			case member.fact: // hidden with the rest, but no clue to anyone in other text
				m.setMember(object, name, m.hide(item, public))
			default:
				m.setMember(object, name, m.hide(item, as))
			}
		}
		return object
	}
	text := mapping.TextOf(data)
	if strings.TrimSpace(text) == "" {
		return data
	}
	m.known.learn(text, as)
	return Hidden
}

// harmless names what stays readable inside a private object, such as an address.
func harmless(name string) bool {
	switch strings.ToLower(name) {
	case "country", "country_code", "country_name", "province", "province_code", "brand", "@type", "state":
		return true
	}
	t := traitsOf(name)
	return t.id && t.announced == public
}
