package entity

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/gateway/flow"
	"relevo/models"
)

// bearing is what a write says of whether its system holds the entity.
type bearing int

const (
	makes   bearing = iota // it creates or changes the entity's own record
	removes                // it takes that away
	beside                 // it is of a record that entities share, or a fact such as a note
)

// evidence is what the history says of one system.
type evidence struct {
	Holding
	applied   bool // a write of the entity's own record
	removed   bool // the last of those took it away
	appliedAt time.Time
	undone    bool
	unlinked  bool // a person had said that it is there, and has taken that back
	owed      bool // a delivery has stopped before its write of that record
	hasRef    bool
	ownID     string // as the last write of that record gave it
	// Where one step is named as making the record, no other counts for it. unnamed is set for one that says nothing of itself, such as "pay".
	hasMaker, unnamed bool

	// By bearing. A write is stopped while its dead letter is open.
	done, doubted, stopped, givenUp, coming [3]bool
	sendingRemoval, foundMissing            bool
}

func (e *evidence) apply(b bearing, at time.Time) {
	if e.done[b] = true; b != beside && !at.Before(e.appliedAt) {
		e.applied, e.removed, e.appliedAt = true, b == removes, at
	}
}

// presence is the rule. A later failure or discard never unsays a write that was applied; only doubt about the opposite write does.
func (e *evidence) presence() models.Presence {
	either := func(of [3]bool) bool { return of[makes] || of[beside] }
	ownTried := e.doubted[makes] || e.stopped[makes] || e.givenUp[makes] || e.coming[makes] || e.undone || e.owed
	there := e.applied && !e.removed || !e.applied && e.done[beside] && !ownTried && !e.hasMaker
	switch {
	case there && (e.doubted[removes] || e.sendingRemoval || e.foundMissing), !there && e.doubted[makes], !e.applied && e.unlinked:
		return models.NotSure
	case there:
		return models.There
	case e.applied:
		return models.Removed
	case e.doubted[beside] || e.doubted[removes]:
		return models.NotSure
	case e.undone && !e.coming[makes]:
		return models.Removed
	case either(e.stopped):
		return models.NotTaken
	case either(e.coming):
		return models.OnItsWay
	case either(e.givenUp):
		return models.NotTaken
	case e.done[beside] && e.unnamed && !ownTried:
		return models.NotSure
	}
	return models.NotDue
}

// weighing gathers the evidence of one entity.
type weighing struct {
	History
	cfg      *config.Config
	systems  []*evidence // in the order in which they were met
	bearings map[*config.Step]bearing
}

func holdings(cfg *config.Config, h History) []*Holding {
	w := &weighing{History: h, cfg: cfg, bearings: map[*config.Step]bearing{}}
	for _, d := range h.Deliveries {
		w.weighDelivery(d)
	}
	w.weighWhatOutlasts()
	w.weighCancellation()
	for _, letter := range h.Letters {
		if f := cfg.Flow(letter.Flow); letter.System != "" {
			e, b := w.of(letter.System), w.bearingOf(f, f.Step(letter.Step))
			e.Work, e.stopped[b] = models.Dead, true
			e.unlinked = e.unlinked || letter.Cause == models.Unlinked && b == makes
		}
	}
	for _, c := range h.Corrections {
		w.weighCorrection(c)
	}

	involved := len(w.systems)
	for _, name := range h.Entity.Sources {
		for _, f := range cmp.Or(cfg.Source(name), &config.Source{}).Flows {
			w.meet(f)
		}
	}
	all := make([]*Holding, len(w.systems))
	for i, e := range w.systems {
		e.State, e.Involved, all[i] = e.presence(), i < involved, &e.Holding
	}
	return all
}

func (w *weighing) weighCorrection(c *models.Correction) {
	r := w.cfg.Reconciliations[c.Reconciliation]
	switch {
	case r == nil || c.Kind != models.Missing || r.Copy.System == nil:
	case c.State != models.Applied:
		e := w.of(r.Copy.System.Name)
		e.foundMissing = e.foundMissing || !e.appliedAt.After(c.CreatedAt)
	case c.Outcome != nil && c.Outcome.Cause.Has(models.OldIDKept):
		for system := range strings.SplitSeq(c.Outcome.Cause.Args["systems"], ", ") {
			e := w.of(system)
			e.HasOldID = e.HasOldID || !e.removed && e.appliedAt.Before(*c.ClosedAt)
		}
	}
}

// of goes by a system's present name.
func (w *weighing) of(system string) *evidence {
	system = w.cfg.Present(models.SystemName, system)
	at := slices.IndexFunc(w.systems, func(e *evidence) bool { return e.System == system })
	if at < 0 {
		at, w.systems = len(w.systems), append(w.systems, &evidence{Holding: Holding{System: system}})
	}
	return w.systems[at]
}

func (w *weighing) meet(f *config.Flow) {
	for _, step := range f.Steps {
		if !step.Read {
			w.of(step.System.Name)
		}
	}
}

// bearingOf takes a step that has left the config for one that makes.
func (w *weighing) bearingOf(f *config.Flow, step *config.Step) bearing {
	if step == nil {
		return makes
	}
	b, known := w.bearings[step]
	if !known {
		subject := flow.Subject{Source: f.Source, Event: &models.Event{Entity: w.Entity.Name, Labels: w.Entity.Labels}}
		switch e, effect := w.of(step.System.Name), subject.EvidentEffect(f, step); {
		case subject.RemovesRecord(step):
			b = removes
		case effect == config.OwnRecord:
		case e.hasMaker || isCreatedIn(step.System, subject):
			b, e.hasMaker, e.unnamed = beside, true, e.unnamed || effect == ""
		case effect != "":
			b = beside
		}
		w.bearings[step] = b
	}
	return b
}

// isCreatedIn reports whether some step is named as the one that makes the record there.
func isCreatedIn(system *config.System, subject flow.Subject) bool {
	return slices.ContainsFunc(subject.Source.Flows, func(f *config.Flow) bool {
		return slices.ContainsFunc(f.Steps, func(step *config.Step) bool { return step.System == system && subject.Creates(f, step) })
	})
}

func (w *weighing) weighDelivery(d *models.Delivery) {
	f := w.cfg.Flow(d.Flow)
	if f != nil {
		w.meet(f)
	}
	for _, row := range w.Steps {
		if row.DeliveryID == d.ID && !w.weighMisdirected(d, row) {
			w.weighWrite(d, row, w.bearingOf(f, f.Step(row.Name)))
		}
	}
	if f == nil || f.Fetches {
		return
	}
	at := max(f.Index(flow.PresentStep(d)), 0)
	if underWay(d) && w.of(d.System).Work != models.Running {
		w.of(d.System).Work = d.State
	}
	for _, step := range f.Steps[at:] {
		if step.Read || d.Undoing || w.hasEnded(d, step) {
			continue
		}
		e, b := w.of(step.System.Name), w.bearingOf(f, step)
		e.owed = e.owed || b == makes && (d.State == models.Dead || d.State == models.Discarded)
		switch stoppedHere := e.System == w.cfg.Present(models.SystemName, d.System); {
		case underWay(d):
			e.coming[b] = e.coming[b] || !w.waitsBehindLetter(d, f)
		case stoppedHere && d.State == models.Discarded:
			e.givenUp[b] = true
		case d.State == models.Discarded:
			e.Abandoned = true
		}
	}
}

func (w *weighing) hasEnded(d *models.Delivery, step *config.Step) bool {
	isOwn := func(row *models.Step) bool {
		return row.DeliveryID == d.ID && row.Name == step.Name && !row.Undo && !row.Replaced
	}
	return slices.ContainsFunc(w.Steps, isOwn) && !slices.ContainsFunc(w.Steps, func(row *models.Step) bool { return isOwn(row) && !row.Finished() })
}

// waitsBehindLetter tells a delivery that will not move until a person acts from one that is on its way.
func (w *weighing) waitsBehindLetter(d *models.Delivery, f *config.Flow) bool {
	return d.Wait == models.WaitAfter && f.After != nil && slices.ContainsFunc(w.Letters, func(l *models.DeadLetter) bool {
		return w.cfg.Present(models.FlowName, l.Flow) == f.After.Flow
	})
}

func (w *weighing) weighWrite(d *models.Delivery, row *models.Step, b bearing) {
	e := w.of(row.System)
	if row.Undo && b == makes { // for its doubt; one that is done speaks through the write that it has undone
		b = removes
	}
	switch {
	case row.State == models.StepUndone:
		e.undone = e.undone || b == makes
		e.Work = models.Compensated
	case row.State == models.StepDone && row.Undo:
	case row.State == models.StepDone && row.Reason.Has(models.OnceReused, models.OnceDiffers, models.Linked):
		e.apply(b, time.Time{}) // it sent nothing, so it is no news after a removal
		e.Work = models.Done
	case row.State == models.StepDone, row.Reason.Has(models.Unchanged):
		e.apply(b, *row.FinishedAt)
		e.Work = models.Done
	case row.Replaced:
	case row.InDoubt():
		e.doubted[b] = true
	case row.State == models.StepFailed && d.State != models.Skipped:
		e.givenUp[b] = true
	case row.State == models.StepSkipped:
		e.Work = cmp.Or(e.Work, models.Skipped)
	}
	if b == makes && row.State == models.StepDone {
		e.ownID = cmp.Or(row.Reference, e.ownID)
	}
	e.sendingRemoval = e.sendingRemoval || b == removes && row.OpenAttempt != nil
	if row.State == models.StepFailed && !row.Replaced && !e.applied {
		e.Work = models.Discarded
	}
}

// weighWhatOutlasts takes marks and references for evidence of the writes whose events are gone.
func (w *weighing) weighWhatOutlasts() {
	for _, ref := range w.Refs {
		e := w.of(ref.System)
		e.Reference, e.Work, e.hasRef = mask.Name(ref.Value), cmp.Or(e.Work, models.Done), true
		written := slices.ContainsFunc(w.Steps, func(row *models.Step) bool { return row.Reference == ref.Value && w.of(row.System) == e })
		if !written && ref.UpdatedAt.After(e.appliedAt) {
			e.apply(makes, ref.UpdatedAt)
		} else if written && e.hasMaker { // it may be a payment's or a customer's
			e.Reference = mask.Name(e.ownID)
		}
	}
	for _, mark := range w.Marks {
		f := w.cfg.Flow(mark.Flow)
		stored := slices.ContainsFunc(w.Deliveries, func(d *models.Delivery) bool { return mark.WrittenBy != nil && d.EventID == *mark.WrittenBy })
		if stored || f == nil || mark.WrittenAt == nil || w.undoneLinkAt(mark.System, *mark.WrittenAt) != nil {
			continue
		}
		e, strongest := w.of(mark.System), beside
		for _, step := range f.Steps {
			// One with a reference speaks through that, which an undo would have taken away.
			if !step.Read && w.of(step.System.Name) == e && (step.Reference == nil || e.hasRef) {
				strongest = min(strongest, w.bearingOf(f, step))
			}
		}
		if strongest != beside {
			e.apply(strongest, *mark.WrittenAt)
			e.Work = cmp.Or(e.Work, models.Done)
		}
	}
}
