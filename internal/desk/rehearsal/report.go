package rehearsal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"relevo/internal/access/mask"
	"relevo/models"
)

const (
	maxExamples = 3
	// maxGroups is where fields stop getting groups of their own, since their names may come from the data.
	maxGroups   = 300
	otherFields = "…"
	maxQuote    = 500
)

// A finding is one thing that is true of one event.
type finding struct {
	kind          models.Finding
	place         models.RehearsalPlace
	before, after string // a rule, as each config spells it
	why           *models.Reason
	letter        int64
	// quote gives an example's values. It is only called for the few that are shown, since masking is slow.
	quote func(*mask.Masker) (before, after string)
}

type groupKey struct {
	kind          models.Finding
	place         models.RehearsalPlace
	before, after string
	cause         string
}

type group struct {
	*models.RehearsalGroup
	last models.EventID
}

type report struct {
	models.RehearsalReport
	groups map[groupKey]*group
}

func newReport(version int64) *report {
	return &report{models.RehearsalReport{Version: version}, map[groupKey]*group{}}
}

func (r *report) groupOf(f finding) *group {
	key := groupKey{kind: f.kind, place: f.place, before: f.before, after: f.after}
	if f.why != nil { // by what it says of the config, and not of the data
		key.cause = string(f.why.Code) + f.why.Args["expression"] + f.why.Args["table"] + f.why.Args["name"]
	}
	if r.groups[key] == nil && len(r.groups) >= maxGroups && key.place.Field != "" {
		key.place.Field = otherFields
	}
	if r.groups[key] == nil {
		g := &models.RehearsalGroup{Kind: f.kind, RehearsalPlace: key.place, Before: f.before, After: f.after, Examples: []models.RehearsalExample{}}
		if f.kind == models.FindingName {
			g.Why = f.why
		}
		r.groups[key] = &group{RehearsalGroup: g}
	}
	return r.groups[key]
}

// add counts the event in the finding's group, once.
func (c comparison) add(f finding) {
	g, e := c.report.groupOf(f), c.stored.event
	if g.last == e.ID {
		return
	}
	g.last = e.ID
	if g.Count++; f.letter != 0 {
		g.Letters = append(g.Letters, f.letter)
	}
	if len(g.Examples) == maxExamples || slices.ContainsFunc(g.Examples, func(shown models.RehearsalExample) bool { return shown.EntityKey == e.EntityKey }) {
		return
	}
	masker := c.masker()
	example := models.RehearsalExample{
		Event: e.ID.String(), Entity: mask.Name(e.Entity, e.PersonalParts...), EntityKey: e.EntityKey, Number: mask.Name(e.Labels["number"], e.PersonalParts...),
	}
	if f.quote != nil {
		before, after := f.quote(masker)
		example.Before, example.After = models.Clip(before, maxQuote), models.Clip(after, maxQuote)
	}
	if g.Why == nil {
		example.Why = masker.Reason(f.why)
	}
	g.Field, g.Examples = models.Clip(masker.Text(g.Field), maxQuote), append(g.Examples, example)
}

// masker knows what either config calls personal in the event, and what the systems have said of the person.
func (c comparison) masker() *mask.Masker {
	source, masker := c.stored.event.Source, new(mask.Masker)
	masker.Learn(c.running.source(source), *c.stored.body)
	masker.Learn(c.draft.source(source), *c.stored.body)
	for _, edit := range c.stored.edits {
		masker.Learn(c.running.source(source), models.EventBody{Body: edit.Body})
	}
	for _, row := range c.stored.steps {
		masker.Learn(nil, models.EventBody{Body: row.Result})
		for _, attempt := range row.attempts {
			masker.Learn(nil, models.EventBody{ContentType: attempt.Headers["content-type"], Body: attempt.Answer})
		}
	}
	return masker
}

// sorted has the most pressing groups first, and of one kind the largest.
func (r *report) sorted() models.RehearsalReport {
	whole := r.RehearsalReport
	whole.Groups = []*models.RehearsalGroup{}
	for _, g := range r.groups {
		if whole.Groups = append(whole.Groups, g.RehearsalGroup); slices.Contains(models.RiskFindings, g.Kind) {
			whole.Risks++
		}
	}
	slices.SortFunc(whole.Groups, func(a, b *models.RehearsalGroup) int {
		return cmp.Or(slices.Index(models.Findings, a.Kind)-slices.Index(models.Findings, b.Kind), cmp.Compare(b.Count, a.Count),
			strings.Compare(fmt.Sprint(a.RehearsalPlace, a.After), fmt.Sprint(b.RehearsalPlace, b.After)))
	})
	return whole
}
