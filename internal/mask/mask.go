// Package mask hides personal data and secrets from what people and programs
// are shown. Fields are known by name. What they hold is then also known by
// value, so it is hidden where a flow or a system puts it under another name.
package mask

import (
	"maps"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/internal/mapping"
	"relevo/models"
)

// Hidden stands for a masked value.
const Hidden = "••••"

// Masker masks one event, and the requests and answers that come of it. It
// learns from each, so it serves one goroutine.
type Masker struct {
	event any
	known knownValues
	off   bool
}

// ForEvent makes the masker of an event. The source is nil if the config no longer has it.
func ForEvent(source *config.Source, body models.EventBody) *Masker {
	m := &Masker{}
	data, err := mapping.Decode(body.ContentType, body.Body)
	if err != nil {
		m.event = unreadable(body.Body)
		return m
	}
	if source != nil {
		m.event = data
		data = m.hideChosen(source, body)
	}
	m.event = m.Value(data)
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

// hideChosen hides what the source calls `sensitive`, and learns its `search` values.
func (m *Masker) hideChosen(source *config.Source, body models.EventBody) any {
	vars := mapping.Vars{"$headers": mapping.Object(body.Headers), "$query": mapping.Object(body.Query)}
	for _, search := range source.Event.Search {
		values, _ := search.All(m.event, vars) // the receiver has already judged these
		m.hide(values)
	}
	data := m.event
	paths, _ := source.Sensitive.All(data, nil)
	for _, path := range paths {
		steps, _ := path.([]any)
		data = m.hideAt(data, steps)
	}
	return data
}

// hideAt changes data in place.
func (m *Masker) hideAt(data any, path []any) any {
	if len(path) == 0 {
		return m.hide(data)
	}
	switch data := data.(type) {
	case map[string]any:
		if key, ok := path[0].(string); ok && data[key] != nil {
			data[key] = m.hideAt(data[key], path[1:])
		}
	case []any:
		if index, ok := path[0].(int); ok && index >= 0 && index < len(data) {
			data[index] = m.hideAt(data[index], path[1:])
		}
	}
	return data
}

// Event is the event's body.
func (m *Masker) Event() any { return m.event }

// Value masks decoded data.
func (m *Masker) Value(data any) any {
	if m.off {
		return data
	}
	return mapping.MapStrings(m.hideNamed(data, ""), m.Text)
}

func (m *Masker) hideNamed(data any, parent string) any {
	switch data := data.(type) {
	case []any:
		items := make([]any, len(data))
		for i, item := range data {
			// Odoo gives a person as partner_id: [7, "A name"].
			if _, isText := item.(string); isText && private(field{name: strings.TrimSuffix(parent, "_id"), value: item}) {
				items[i] = m.hide(item)
			} else {
				items[i] = m.hideNamed(item, parent)
			}
		}
		return items
	case map[string]any:
		object := make(map[string]any, len(data))
		siblings := slices.Collect(maps.Keys(data))
		for key, item := range data {
			if private(field{key, parent, siblings, item}) || isValueOfPrivatePair(key, data) {
				object[key] = m.hide(item)
			} else {
				object[key] = m.hideNamed(item, key)
			}
		}
		return object
	}
	return data
}

// hide hides all of a value but its shape, and learns it.
func (m *Masker) hide(data any) any {
	switch data := data.(type) {
	case nil, bool:
		return data
	case []any:
		items := make([]any, len(data))
		for i, item := range data {
			items[i] = m.hide(item)
		}
		return items
	case map[string]any:
		object := make(map[string]any, len(data))
		for key, item := range data {
			if object[key] = item; !harmless(key) {
				object[key] = m.hide(item)
			}
		}
		return object
	}
	text := mapping.TextOf(data)
	if strings.TrimSpace(text) == "" {
		return data
	}
	m.known.learn(text)
	return Hidden
}

// Text masks free text, such as a system's error.
func (m *Masker) Text(text string) string {
	if m.off {
		return text
	}
	return m.known.hideIn(hidePatterns(text))
}

// Reason masks the parts of a reason that quote data.
func (m *Masker) Reason(reason *models.Reason) *models.Reason {
	if reason == nil || len(reason.Args) == 0 {
		return reason
	}
	masked := &models.Reason{Code: reason.Code, Args: maps.Clone(reason.Args)}
	for _, name := range []string{"detail", "got"} {
		if text, has := masked.Args[name]; has {
			masked.Args[name] = m.Text(text)
		}
	}
	if reason.Has(models.Redirected) {
		masked.Args["address"] = m.Target(reason.Args["address"])
	}
	return masked
}

// Learn has the masker know the private values of another version of its event.
func (m *Masker) Learn(source *config.Source, body models.EventBody) {
	for word, runs := range ForEvent(source, body).known.byFirstWord {
		for _, run := range runs {
			m.known.add(word, run)
		}
	}
}

// Field masks one value, by its name or its path and by what it holds.
func (m *Masker) Field(name string, value *string) *string {
	if value == nil || m.off {
		return value
	}
	steps := strings.FieldsFunc(name, func(char rune) bool { return strings.ContainsRune(`.[]"0123456789`, char) })
	for i, step := range steps {
		f := field{name: step, parent: steps[max(i-1, 0)]}
		if i == len(steps)-1 {
			f.value = *value
		}
		if private(f) && !harmless(steps[len(steps)-1]) {
			return new(Hidden)
		}
	}
	if data, err := mapping.DecodeJSON([]byte(*value)); err == nil && strings.ContainsAny(*value, "{[") {
		return new(mapping.TextOf(m.Value(data)))
	}
	return new(m.Text(*value))
}
