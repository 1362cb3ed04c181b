package mask

import (
	"log/slog"
	"slices"
	"strings"
	"unicode"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// PersonalParts finds what is personal in an event's entity, key, aliases and links,
// which a config or a sender may build from a phone or a name. data is its decoded body.
func PersonalParts(source *config.Source, event *models.Event, body models.EventBody, data any) (parts []string) {
	names := slices.Concat([]string{event.Entity, event.Key}, event.Aliases, event.Links)
	m := &Masker{known: knownValues{onlyFor: newSieve(strings.Join(names, " "))}}
	m.learnEvent(source, body, data)
	for _, name := range names {
		for _, at := range merged(name, m.find(name)) {
			if part := name[at.from:at.to]; !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// Name masks an entity's name, a key or an alias, by its event's personal parts and by shape.
func Name(text string, personalParts ...string) string {
	found := findShapes(text)
	for _, part := range personalParts {
		for from := 0; part != ""; {
			at := strings.Index(text[from:], part)
			if at < 0 {
				break
			}
			from += at + len(part)
			found = append(found, span{from - len(part), from})
		}
	}
	return hideSpans(text, found)
}

// LogAttrs gives an event's key and entity for a line of the log.
func LogAttrs(e *models.Event) (key, entity slog.Attr) {
	shown := func(name string) string {
		if len(e.PersonalParts) > 0 || strings.Contains(name, "@") { // most are plain ids, and not worth the search
			name = Name(name, e.PersonalParts...)
		}
		return models.Clip(name, 200)
	}
	return slog.String("key", shown(e.Key)), slog.String("entity", shown(e.Entity))
}

// Key masks a record's key in a reconciliation, which is nil if the config no longer has it.
func (m *Masker) Key(of *config.Reconciliation, key string) string {
	if of == nil || key == "" {
		return m.Text(key)
	}
	for _, picked := range []*mapping.Expr{of.Truth.Key, of.Copy.Key} {
		key = *m.Field(picked.Source, &key)
	}
	return key
}

// A sieve tells at a glance most values that have no part in a short text. Every
// event is searched as it arrives, and learning all its values would slow the receiver.
type sieve string

const sieveLength = 3

func newSieve(text string) sieve {
	var folded strings.Builder
	for _, w := range wordsIn(text) {
		folded.WriteString(w.text)
	}
	return sieve(" " + folded.String())
}

// passes is true of a value that has a word which starts like anything in the text, and of any for an empty sieve.
func (s sieve) passes(value string) bool {
	if s == "" || !isASCII(value) || strings.ContainsAny(value, `\&%`) {
		return true
	}
	if digits := digitsOf(value); len(digits) >= tailDigits && strings.Contains(string(s), digits[len(digits)-tailDigits:]) {
		return true
	}
	for w := range strings.FieldsFuncSeq(strings.ToLower(value), func(char rune) bool { return !isDigit(char) && !unicode.IsLetter(char) }) {
		if len(w) >= sieveLength && strings.Contains(string(s), w[:sieveLength]) {
			return true
		}
	}
	return false
}
