package mask

import (
	"log/slog"
	"maps"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// PersonalParts finds what is personal in an event's entity, key, aliases and links,
// which a config or a sender may build from a phone or a name. data is its decoded body.
func PersonalParts(source *config.Source, event *models.Event, body models.EventBody, data any) (parts []string) {
	names := slices.Concat([]string{event.Entity, event.Key}, event.Aliases, event.Links)
	only := newSieve(strings.Join(names, " "))
	// Sparing costs the most, and can only take away from what is found, which is nearly always nothing.
	for _, spares := range []bool{false, true} {
		m := &Masker{known: knownValues{onlyFor: only}, onlyLearns: true, sparesNothing: !spares}
		m.learnEvent(source, body, data)
		if parts = m.partsOf(names); parts == nil {
			break
		}
	}
	return parts
}

func (m *Masker) partsOf(names []string) (parts []string) {
	for _, name := range names {
		for _, at := range merged(name, m.find(name)) {
			if part := name[at.from:at.to]; !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// ReasonAbout masks a reason as its event's masker would, with no copy of the event. data is its decoded body,
// and others are whatever else the reason may quote.
func ReasonAbout(source *config.Source, body models.EventBody, data any, reason *models.Reason, others ...any) *models.Reason {
	var quoted []string
	for one := reason; one != nil; one = one.Cause {
		quoted = slices.AppendSeq(quoted, maps.Values(one.Args))
	}
	m := &Masker{known: knownValues{onlyFor: newSieve(strings.Join(quoted, " "))}, onlyLearns: true}
	m.learnEvent(source, body, data)
	for _, other := range others {
		m.Value(other)
	}
	return m.Reason(reason)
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
