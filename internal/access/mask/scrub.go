package mask

import (
	"slices"
	"strings"

	"relevo/internal/config/mapping"
)

// Scrub gives data that is to be kept, with Hidden in place of each personal value.
// Without its event, the masker can't know a name in running text, so that goes too.
func (m *Masker) Scrub(data any, reference string) any {
	doubtful := func(text string) bool { return !m.knowsEvent && strings.Contains(text, " ") }
	return scrub(data, m.Value(data), unnamed, reference, doubtful)
}

// Erase is Scrub for an erasure: of the texts, only ids, codes, amounts and states stay.
func (m *Masker) Erase(data any, reference string) any {
	return scrub(data, m.Value(data), unnamed, reference, func(text string) bool {
		return !impersonal.MatchString(text) && !documentNumber.MatchString(text)
	})
}

// scrub hides the whole of each value that masking has touched, since half of one must never be sent on.
func scrub(data, masked any, name *traits, reference string, doubtful func(string) bool) any {
	switch data := data.(type) {
	case nil, bool:
		return data
	case []any:
		maskedItems, _ := masked.([]any)
		items := make([]any, len(data))
		for i, item := range data {
			items[i] = scrub(item, maskedItems[i], name, reference, doubtful)
		}
		return items
	case map[string]any:
		object := make(map[string]any, len(data))
		for key, item := range data {
			object[key] = scrub(item, mapping.At(masked, key), traitsOf(key), reference, doubtful)
		}
		return object
	}
	text := mapping.TextOf(data)
	isPlainID := !strings.ContainsAny(text, "@ ")
	switch {
	case text == reference && isPlainID:
		return data
	case text != mapping.TextOf(masked):
		return Hidden
	case name.fact, isPlainID && (name.id || name.code || name.number || name == unnamed):
		return data
	case doubtful(text):
		return Hidden
	}
	return data
}

// Forget takes what the masker has learnt out of a text that may be about someone
// else. So it leaves what is only private by its shape, and what many people share, such as a town.
func (m *Masker) Forget(text string) string {
	found := m.known.find(text, wholeValue|partOfValue)
	for _, at := range findShapes(text) {
		overlaps := func(known span) bool { return known.from < at.to && at.from < known.to }
		if m.known.hasMail(text[at.from:at.to]) || slices.ContainsFunc(found, overlaps) {
			found = append(found, at)
		}
	}
	return hideSpans(text, found)
}

// Know has the masker know personal values that it is given outside any data.
func (m *Masker) Know(texts ...string) {
	for _, text := range texts {
		m.known.learn(text, personal)
	}
}

// KnowsAnyone reports whether the masker has learnt any private value.
func (m *Masker) KnowsAnyone() bool {
	for _, c := range m.known.clues {
		if c&(wholeValue|partOfValue) != 0 {
			return true
		}
	}
	return false
}
