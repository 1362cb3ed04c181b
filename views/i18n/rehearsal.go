package i18n

import (
	"slices"
	"strconv"
	"strings"

	"relevo/models"
)

// RehearsalScope says what a rehearsal has been through.
func (l *Locale) RehearsalScope(report models.RehearsalReport) string {
	scope := l.N("rehearsal.scope", report.Events, "version", strconv.FormatInt(report.Version, 10))
	if report.LeftOut > 0 {
		scope += " " + l.N("rehearsal.left_out", report.LeftOut)
	}
	return scope
}

// Finding puts a group in words: what it is, and then how many and where. Names are the config's own, for whoever edits it.
func (l *Locale) Finding(g *models.RehearsalGroup) (title, where string) {
	title = l.T("finding."+string(g.Kind), "field", g.Field)
	if g.Why != nil {
		title += " " + l.Technical().Reason(g.Why)
	}
	parts := []string{l.N("rehearsal.events", g.Count)}
	if g.Count == 0 {
		parts[0] = l.T("rehearsal.untried")
	}
	for pair := range slices.Chunk([]string{"source", g.Source, "flow", g.Flow, "step", g.Step, g.Call, g.Call}, 2) {
		if pair[1] != "" {
			parts = append(parts, l.T("rehearsal.at_"+pair[0], "name", pair[1]))
		}
	}
	return title, strings.Join(parts, " · ")
}
