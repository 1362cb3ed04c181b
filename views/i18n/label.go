package i18n

import (
	"cmp"
	"slices"
	"strings"

	"relevo/internal/config"
	"relevo/models"
)

// Each of these takes a name as it was stored, which the config may since have changed or dropped.

// System is what people call one. A name that only a source has is taken for the source's.
func (l *Locale) System(name string) string {
	return l.party(name, models.SystemName, models.SourceName)
}

// Source is what people call one. A name that only a system has is taken for the system's.
func (l *Locale) Source(name string) string {
	return l.party(name, models.SourceName, models.SystemName)
}

const longestInitials = 3

func (l *Locale) party(name string, kinds ...models.NameKind) string {
	var label config.Label
	for _, kind := range kinds {
		if l.config == nil {
			break
		}
		if system := l.config.System(name); system != nil && kind == models.SystemName {
			name, label = system.Name, system.Label
			break
		}
		if source := l.config.Source(name); source != nil && kind == models.SourceName {
			name, label = source.Name, source.Label
			break
		}
	}
	if len(name) <= longestInitials {
		return cmp.Or(l.label(label), strings.ToUpper(name))
	}
	return cmp.Or(l.label(label), l.Name(name))
}

// Flow is what people call one.
func (l *Locale) Flow(name string) string {
	switch flow := l.flow(name); {
	case flow == nil:
		return l.called(nil, name)
	case flow.Fetches:
		return l.About([]string{l.Source(flow.Source.Name)}, "name.fetch")
	default:
		return l.called(flow.Label, flow.Name)
	}
}

// Step is what people call a step of a flow. If the flow is not known, the step has the label that all of that name share.
func (l *Locale) Step(flow, name string) string {
	if f := l.flow(flow); f != nil && f.Fetches {
		return l.T("entity.any")
	} else if step := f.Step(name); step != nil {
		return l.called(step.Label, name)
	}
	var labels []string
	if flow == "" && l.config != nil {
		for _, f := range l.config.Flows {
			if step := f.Step(name); step != nil {
				labels = append(labels, l.called(step.Label, name))
			}
		}
	}
	if labels = slices.Compact(labels); len(labels) == 1 {
		return labels[0]
	}
	return l.called(nil, name)
}

// HasSeveralSteps reports whether a flow's name leaves open which of its calls is meant.
func (l *Locale) HasSeveralSteps(flow string) bool {
	f := l.flow(flow)
	return f != nil && len(f.Steps) > 1
}

// Undo is what people call the undoing of a step.
func (l *Locale) Undo(flow, name string) string {
	var label config.Label
	if step := l.flow(flow).Step(name); step != nil && step.Undo != nil {
		label = step.Undo.Label
	}
	return cmp.Or(l.label(label), l.T("entry.undo", "step", l.Step(flow, name)))
}

// Deadline is what people call one.
func (l *Locale) Deadline(name string) string {
	if l.config != nil && l.config.Deadlines[name] != nil {
		return l.called(l.config.Deadlines[name].Label, name)
	}
	return l.called(nil, name)
}

// Table is what people call one.
func (l *Locale) Table(name string) string {
	if l.config != nil && l.config.Tables[name] != nil {
		return l.called(l.config.Tables[name].Label, name)
	}
	return l.called(nil, name)
}

// Column is a table's column, as it stands in a sentence.
func (l *Locale) Column(name string) string { return lowered(l.Name(name)) }

// Reconciliation is what people call one.
func (l *Locale) Reconciliation(name string) string {
	return l.called(l.reconciliation(name).Label, name)
}

// Compared is what people call a field that a reconciliation compares, and how it is compared.
func (l *Locale) Compared(reconciliation, field string) (string, config.As) {
	for _, fact := range l.reconciliation(reconciliation).Facts {
		if fact.Name == field {
			return l.called(fact.Label, field), fact.As
		}
	}
	return l.called(nil, field), config.AsText
}

func (l *Locale) flow(name string) *config.Flow {
	if l.config == nil {
		return nil
	}
	return l.config.Flow(name)
}

func (l *Locale) reconciliation(name string) *config.Reconciliation {
	if l.config == nil || l.config.Reconciliations[name] == nil {
		return &config.Reconciliation{}
	}
	return l.config.Reconciliations[name]
}

func (l *Locale) called(label config.Label, name string) string {
	if l.config == nil {
		return name
	}
	return cmp.Or(l.label(label), l.Name(name))
}

func (l *Locale) label(label config.Label) string { return label.In(l.Language.String()) }
