// Package mask hides personal data and secrets from what people and programs are
// shown. A value is private by its field's name, by where it stands or by its shape.
// It is then known, so it is also hidden where a flow or a system repeats it, or a part of it.
package mask

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// Hidden stands for a masked value.
const Hidden = "••••"

// Masker masks one event, and the requests and answers that come of it. It
// learns from each, so it serves one goroutine.
type Masker struct {
	event      any
	known      knownValues
	knowsEvent bool // it has learnt from one
	off        bool

	onlyLearns    bool // it makes no masked copies, and gives data back as it is
	sparesNothing bool // it does not learn what is not private
}

// ForEvent makes the masker of an event. The source is nil if the config no longer has it.
func ForEvent(source *config.Source, body models.EventBody) *Masker {
	m := &Masker{}
	data, err := mapping.Decode(body.ContentType, body.Body)
	if err != nil {
		m.event = unreadable(body.Body)
		return m
	}
	m.event = mapping.MapStrings(m.learnEvent(source, body, data), m.Text)
	return m
}

// Revealing is a masker that hides nothing, for a manager who has asked to see.
func Revealing(body models.EventBody) *Masker {
	data, err := mapping.Decode(body.ContentType, body.Body)
	if err != nil {
		data = models.Clean(string(body.Body))
	}
	return &Masker{event: data, off: true}
}

// learnEvent learns an event's private values, and gives a copy of its data without them.
func (m *Masker) learnEvent(source *config.Source, body models.EventBody, data any) any {
	m.knowsEvent = true
	masked := m.hideFields(field{traits: unnamed, value: data})
	for name, value := range body.Query {
		m.hideFields(field{traits: traitsOf(name), value: value})
	}
	if source == nil {
		return masked
	}
	if len(source.Event.Search) > 0 {
		vars := mapping.Vars{"$headers": mapping.Object(body.Headers), "$query": mapping.Object(body.Query)}
		for _, search := range source.Event.Search {
			values, _ := search.All(data, vars) // the receiver has already judged these
			m.hide(values, personal)
		}
	}
	paths, _ := source.Sensitive.All(data, nil)
	for _, path := range paths {
		steps, _ := path.([]any)
		masked = m.hideAt(data, masked, steps, personal)
	}
	return masked
}

// hideAt hides what data has at a path, and changes its masked copy in place.
func (m *Masker) hideAt(data, masked any, path []any, as kind) any {
	if len(path) == 0 {
		return m.hide(data, as)
	}
	switch masked := masked.(type) {
	case map[string]any:
		if key, ok := path[0].(string); ok && masked[key] != nil {
			m.setMember(masked, key, m.hideAt(mapping.At(data, key), masked[key], path[1:], cmp.Or(traitsOf(key).announced, as)))
		}
	case []any:
		items, _ := data.([]any)
		if index, ok := path[0].(int); ok && index >= 0 && index < len(items) {
			m.setItem(masked, index, m.hideAt(items[index], masked[index], path[1:], as))
		}
	}
	return masked
}

// Event is the event's body.
func (m *Masker) Event() any { return m.event }

// Value masks decoded data.
func (m *Masker) Value(data any) any {
	if m.off {
		return data
	}
	return mapping.MapStrings(m.hideFields(field{traits: unnamed, value: data}), m.Text)
}

// Text masks free text, such as a system's error.
func (m *Masker) Text(text string) string {
	if m.off {
		return text
	}
	return hideSpans(text, m.find(text))
}

func (m *Masker) find(text string) []span {
	return append(findShapes(text), m.known.find(text, wholeValue|partOfValue|common)...)
}

// Reason masks the parts of a reason that quote data.
func (m *Masker) Reason(reason *models.Reason) *models.Reason {
	if reason == nil {
		return nil
	}
	masked := &models.Reason{Code: reason.Code, Args: maps.Clone(reason.Args), Cause: m.Reason(reason.Cause)}
	for _, name := range []string{"detail", "got", "line", "otherwise"} {
		if text, has := masked.Args[name]; has {
			masked.Args[name] = m.Text(text)
		}
	}
	if reason.Has(models.Redirected) {
		masked.Args["address"] = m.Target(reason.Args["address"])
	}
	return masked
}

// Learn has the masker know the private values of an event, or of another version of its own.
func (m *Masker) Learn(source *config.Source, body models.EventBody) {
	if data, err := mapping.Decode(body.ContentType, body.Body); err == nil {
		m.learnEvent(source, body, data)
	} else {
		m.loose(string(body.Body))
	}
}

// Field masks one value, by its name or its path and by what it holds.
func (m *Masker) Field(name string, value *string) *string {
	if value == nil || m.off {
		return value
	}
	steps := strings.FieldsFunc(name, func(char rune) bool { return strings.ContainsRune(`.[]"0123456789`, char) })
	data, err := mapping.DecodeJSON([]byte(*value))
	if err != nil || !strings.ContainsAny(*value, "{[") {
		data = *value
	}
	// The value is masked where its path would put it.
	for _, step := range slices.Backward(steps) {
		data = map[string]any{step: data}
	}
	data = m.Value(data)
	for _, step := range steps {
		data = mapping.At(data, step)
	}
	return new(mapping.TextOf(data))
}
