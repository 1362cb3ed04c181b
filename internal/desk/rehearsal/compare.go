package rehearsal

import (
	"cmp"
	"slices"

	"relevo/internal/access/mask"
	"relevo/models"
)

// A comparison is an event's two runs.
type comparison struct {
	*rehearser
	stored        *past
	before, after *run
}

// run may be called beside those of other events. It leaves the runs nil where there is nothing to compare.
func (c *comparison) run() (err error) {
	if c.stored.isLeftOut() || c.stored.wasSettledByOthers() {
		return nil
	}
	if c.before, err = c.running.play(c.db, c.stored, nil); err == nil {
		c.after, err = c.draft.play(c.db, c.stored, c.before)
	}
	return err
}

// note adds the event to the report. Events come to it one by one, in their order.
func (c comparison) note() {
	if c.stored.recent {
		if c.report.Read++; c.stored.isLeftOut() {
			c.report.LeftOut++
		}
		c.report.Events = c.report.Read - c.report.LeftOut
	}
	if c.after == nil {
		return
	}
	if why := c.keyConflict(); why != nil {
		c.after.courses = []*course{{end: failed, why: why}}
	}
	if c.noteMended(); c.stored.recent {
		c.noteRisks()
		c.noteOutcome()
	}
}

func (c *course) place(stored *past) models.RehearsalPlace {
	if c.flow == nil {
		return models.RehearsalPlace{Source: stored.event.Source}
	}
	return models.RehearsalPlace{Flow: c.flow.Name, Step: c.step}
}

// courseOf finds a run's course by the name of a flow, in either config. The receiver's has none. It is nil if there is no such course.
func (c comparison) courseOf(p *run, name string) *course {
	at := slices.IndexFunc(p.courses, func(own *course) bool {
		return own.flow == nil && name == "" || own.flow != nil && (p.Flow(name) == own.flow || c.draft.names.Same(models.FlowName, name, own.flow.Name))
	})
	if at < 0 {
		return nil
	}
	return p.courses[at]
}

// noteOutcome counts the event as failing, as changed or as neither.
func (c comparison) noteOutcome() {
	failing := false
	for _, own := range c.after.courses {
		if own.end == failed && !c.failedBefore(own) {
			failing = true
			c.add(finding{kind: models.FindingFailing, place: own.place(c.stored), why: own.why})
		}
	}
	if failing {
		c.report.Failing++
		return
	}
	if c.noteNothingSent() || c.noteRequests() {
		c.report.Changed++
	}
	for _, own := range c.after.courses {
		if q := own.at; q != nil && (q.pair == nil || !q.pair.unanswered) {
			c.add(finding{kind: models.FindingUnanswered, place: q.place()})
		}
	}
}

// failedBefore goes by the same flow if the running version has taken the event through it, and otherwise by any.
func (c comparison) failedBefore(own *course) bool {
	if own.flow != nil {
		if was := c.courseOf(c.before, own.flow.Name); was != nil {
			return was.end == failed
		}
	}
	return c.before.has(failed)
}

func (p *run) sends() bool {
	return slices.ContainsFunc(p.requests, func(q *request) bool { return q.sent })
}

// noteNothingSent reports whether the event would now be skipped, or be left to wait.
func (c comparison) noteNothingSent() bool {
	if c.after.sends() || c.after.has(failed) || !c.before.sends() && !c.before.has(failed) {
		return false
	}
	last, kind := c.after.courses[len(c.after.courses)-1], models.FindingSkipped
	if at := slices.IndexFunc(c.after.courses, func(own *course) bool { return own.end == waits }); at >= 0 {
		last, kind = c.after.courses[at], models.FindingWaiting
	}
	place := last.place(c.stored)
	place.Step = ""
	c.add(finding{kind: kind, place: place, why: last.why})
	return true
}

// noteRequests reports whether any would change.
func (c comparison) noteRequests() (changed bool) {
	if c.after.sends() && !c.before.sends() && !c.before.has(failed) {
		c.add(finding{kind: models.FindingTaken, place: models.RehearsalPlace{Source: c.stored.event.Source}})
	}
	for _, q := range c.after.requests {
		if q.sent && !q.isSentToo() {
			changed = true
			c.add(finding{kind: models.FindingNewCall, place: q.place(), quote: func(m *mask.Masker) (_, _ string) { return "", q.line(m) }})
		}
		for _, name := range q.changes {
			place := q.place()
			changed, place.Field = true, listIndex.ReplaceAllString(name, "[]")
			c.add(finding{kind: models.FindingField, place: place, quote: func(m *mask.Masker) (_, _ string) { return q.pair.shown(name, m), q.shown(name, m) }})
		}
	}
	for _, q := range c.before.requests {
		// What comes after a call with no answer is not known.
		if own := c.courseOf(c.after, q.flow.Name); q.sent && !q.isSentToo() && cmp.Or(own, &course{}).end != stopped {
			changed = true
			c.add(finding{kind: models.FindingLostCall, place: q.place(), quote: func(m *mask.Masker) (_, _ string) { return q.line(m), "" }})
		}
	}
	return changed
}

// noteMended finds the open letters that fail under the running version, and get further under the draft.
func (c comparison) noteMended() {
	for _, letter := range c.stored.letters {
		was, is := c.courseOf(c.before, letter.Flow), c.courseOf(c.after, letter.Flow)
		if was == nil || was.end != failed || is == nil || is.end == failed || c.after.arrival == nil || letter.DeliveryID == nil && c.after.has(failed) {
			continue
		}
		kind := models.FindingMended
		switch q := is.at; {
		case q != nil && q.isSentToo() && len(q.changes) > 0 && q.pair.step.Name == was.step:
			kind = models.FindingAltered
		case is.end == stopped && (q == nil || is.flow.Index(is.step) < is.flow.Index(was.step)):
			continue // it has not come as far as what failed
		default:
			c.report.Mended++
		}
		c.add(finding{kind: kind, place: was.place(c.stored), why: was.why, letter: letter.ID})
	}
}
