package simulation

import (
	"fmt"
	"slices"

	"relevo/models"
)

func (w *world) breaks(o *order, promise, format string, args ...any) {
	if w.broken == "" {
		w.broken = fmt.Sprintf("%s: %s\nthe story of order %d:%s", promise, fmt.Sprintf(format, args...), o.id, o.story)
	}
}

// wasLost reports whether the database has forgotten that a write was sent.
func (w *world) wasLost(e effect) bool {
	return slices.ContainsFunc(w.lost, func(s span) bool { return s.holds(e.written) })
}

// judgeEffect holds a write against those before it, as it takes effect. It excuses two things that the runbook
// says a restore may do: old data over new where one of the two was lost, and an old key after the lost use of a newer one.
func (w *world) judgeEffect(o *order, address string, log []effect, e effect) {
	switch {
	case e.creates && len(log) > 0 && !e.firstTried.IsZero() && w.wasLost(log[0]) && e.firstTried.Before(log[0].firstTried):
		o.forgotten = true
		w.tally["writes made again under a key from before the lost time"]++
	case e.creates && len(log) > 0:
		w.breaks(o, "no write takes effect twice", "%s was made again", address)
	case e.creates && slices.Contains(o.revived, e.Hook):
		w.breaks(o, "a cancelled order is not brought back", "a replay made %s", address)
	case !e.creates && len(log) == 0:
		w.breaks(o, "a flow waits for the one that it follows", "%s was changed before it was made", address)
	case e.creates || e.compare(log[len(log)-1].record) >= 0:
	case w.wasLost(e) || w.wasLost(log[len(log)-1]):
		o.forgotten = true
		w.tally["old writes over one that the database had lost"]++
	case log[len(log)-1].Hook == "cancelled":
		w.breaks(o, "a cancelled order is not brought back", "%s took %s after its cancellation", address, e.Hook)
	default:
		w.breaks(o, "old data never overwrites new", "%s took %s over %s", address, e.Hook, log[len(log)-1].Hook)
	}
}

// judgeStep asks the system, at the moment that Relevo calls a step done.
func (w *world) judgeStep(o *order, d *delivery, step *models.Step) {
	if step.State != models.StepDone {
		return
	}
	if applied, _ := w.finds(o, d.hook, step.Name, step.System); !applied {
		w.breaks(o, "done means applied", "%s never applied the step %s of %s", step.System, step.Name, d.hook.Hook)
	}
}

// judgeEnd comes after the systems have healed and people have done all that Relevo lets them.
// By then every system holds the order as the shop last had it, unless that was cancelled before it was made.
func (w *world) judgeEnd(o *order) {
	for _, d := range w.store.entities[o.id].deliveries {
		if d.State != models.Done && (d.State != models.Skipped || d.Reason == nil) && (d.letter == nil || d.letter.Cause == "" || d.letter.Owner == "") {
			w.breaks(o, "nothing disappears", "%s is %s, with no reason or letter", d.hook.Hook, d.State)
		}
	}
	address := fmt.Sprint("/orders/", o.id)
	if first := w.systems["keyed"].log[address]; o.was("voided") || o.was("cancelled") && (len(first) == 0 || w.wasLost(first[0])) || o.forgotten {
		return
	}
	newest := slices.MaxFunc(o.sent, func(a, b webhook) int { return a.compare(b.record) })
	for _, name := range []string{"keyed", "lookup", "plain"} {
		log := w.systems[name].log[address]
		if len(log) == 0 || name != "lookup" && log[len(log)-1].compare(newest.record) != 0 {
			w.breaks(o, "nothing disappears", "%s%s never came to %s", name, address, newest.Hook)
		}
	}
}
