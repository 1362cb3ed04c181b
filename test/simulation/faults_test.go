package simulation

import (
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"relevo/models"
)

const rewinding = "the database goes back in time"

type fault struct {
	name   string
	strike func(*world)
}

var faults = []fault{
	{"a node is killed", func(w *world) { w.anyNode().life++ }},
	{"a node freezes, or loses the database", func(w *world) { w.anyNode().frozenUntil = w.now.Add(w.upTo(2 * (leaseTime + settle))) }},
	{"the database crashes", func(w *world) {
		for i := range w.nodes {
			w.nodes[i].frozenUntil = w.now.Add(w.upTo(2 * leaseTime))
		}
	}},
	{"a system is in trouble", func(w *world) { w.anySystem().storm = w.spell(5 * time.Second) }},
	{"a system is down", func(w *world) { w.anySystem().down = w.spell(2 * keysKept) }},
	{"a proxy answers for a system", func(w *world) {
		s := w.anySystem()
		s.proxyLoses, s.proxyAnswers = w.spell(time.Second), w.spell(3*(timeout+settle))
	}},
	{"names and groups change", (*world).rename},
	{rewinding, func(w *world) { // in the midst of trouble, so that the replica has writes that are half done
		w.anySystem().storm = w.spell(3 * time.Second)
		w.after(time.Second, w.rewind)
	}},
}

func (w *world) strike() {
	f := pick(w, faults)
	if f.name == rewinding { // it leaves people with every write that was waiting, so it is made rarer
		f = pick(w, []fault{f, faults[0], faults[1]})
	}
	w.tally["faults"]++
	w.announce(f.name)
	f.strike(w)
}

func (w *world) announce(what string) {
	for _, o := range w.orders {
		if len(o.sent) > 0 {
			w.note(o, "* %s", what)
		}
	}
}

func (w *world) anySystem() *system { return w.systems[pick(w, slices.Sorted(maps.Keys(w.systems)))] }

func (w *world) spell(longest time.Duration) span { return span{w.now, w.now.Add(w.upTo(longest))} }

// rename gives the systems, a flow and the group new names. The nodes reload one by one, so both configs are at work for a while.
func (w *world) rename() {
	w.renames++
	renames, cfg := w.renames, configAfter(w.renames)
	w.conditions.Names = nil
	for _, kind := range []models.NameKind{models.SystemName, models.FlowName} {
		successors := cfg.Names[kind].Successors
		for _, name := range slices.Concat(slices.Sorted(maps.Keys(successors)), slices.Compact(slices.Sorted(maps.Values(successors)))) {
			w.conditions.Names = append(w.conditions.Names, &models.Name{Kind: kind, Name: name, Root: family(name) + "0", JoinedAt: new(w.now)})
		}
	}
	if gaps := w.conditions.Gaps; gaps != nil {
		w.setGap(gaps[0])
	}
	for i := range w.nodes {
		w.after(w.upTo(3*time.Second), func() { w.nodes[i].renames = max(w.nodes[i].renames, renames) })
	}
}

func (w *world) setGap(gap models.Gap) {
	w.conditions.Gaps = nil
	for renames := range w.renames + 1 {
		for _, gap.System = range configAfter(renames).Names[models.SystemName].Live {
			w.conditions.Gaps = append(w.conditions.Gaps, gap)
		}
	}
}

// rewind puts a replica that is behind in the database's place. A node notices, and pauses every system. The
// operator then does as the runbook says: has the shop send everything again, and resumes.
func (w *world) rewind() {
	replica, since, rewinds := w.store.backup(), w.now, len(w.lost)
	w.after(w.upTo(5*time.Second), func() {
		if len(w.lost) > rewinds { // that replica has gone with its primary
			return
		}
		w.announce("the replica takes over")
		w.store, w.lost, w.pausedUntil = replica, append(w.lost, span{since, w.now}), w.now.Add(w.upTo(2*time.Second))
		w.setGap(models.Gap{StoppedAt: w.now, ResumedAt: new(w.pausedUntil)})
		for _, o := range w.orders {
			w.openGap(o)
			for _, hook := range o.sent {
				w.after(w.upTo(w.pausedUntil.Sub(w.now)+1), func() { w.send(o, hook) })
			}
		}
	})
}

// openGap does to an order's rows what queue.OpenGap does.
func (w *world) openGap(o *order) {
	e := w.store.entities[o.id]
	for _, lane := range e.lanes {
		if lane.Fence != nil {
			lane.Fence = new(uuid.UUID) // its worker has gone on, and finds the delivery changed
		}
	}
	for _, d := range e.deliveries {
		d.doubted, d.steps = nil, copies(d.steps)
		if d.letter == nil {
			continue
		}
		w.tellPeople(o, d.letter)
		if step := find(d.steps, func(s *models.Step) bool { return d.letter.StepID != nil && s.ID == *d.letter.StepID }); step != nil {
			step.KeyedUntil = nil
		}
	}
	w.callForReview(o)
	w.wake(o, w.now)
}
