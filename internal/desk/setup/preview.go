package setup

import (
	"cmp"
	"slices"

	"relevo/internal/config"
	"relevo/internal/config/outline"
)

// ForPreview is a draft in which every step answers how a repeat is prevented, so that a request can be shown before they do.
func ForPreview(text string) string {
	doc := outline.Parse(text)
	for _, flow := range Names(doc, Flows) {
		steps := outline.Path{string(Flows), flow, string(Steps)}
		for _, step := range slices.Clone(doc.At(steps).Children) {
			if step.Kind == outline.Mapping && step.At("repeatable").Kind == outline.Null && step.At("lookup").Kind == outline.Null {
				doc.Set(steps.And(step.Key, "repeatable"), outline.Text("false"))
			}
		}
	}
	text, _ = doc.Result() // as far as it got
	return text
}

// Stepless stands in for a flow of a draft that has mistakes, so that its event can still be shown. It is nil unless its source is running.
func Stepless(doc *outline.Doc, name string, running *config.Config) *config.Flow {
	written := doc.At(outline.Path{string(Flows), name})
	source, types := running.Source(written.At("source").Text), written.At("types")
	if source == nil {
		return nil
	}
	flow := &config.Flow{Name: name, Source: source}
	for _, item := range types.Children {
		flow.Types = append(flow.Types, item.Text)
	}
	if flow.Types == nil {
		flow.Types = []string{cmp.Or(types.Text, "*")}
	}
	return flow
}
