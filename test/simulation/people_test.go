package simulation

import (
	"slices"
	"time"

	"relevo/internal/gateway/flow"
	"relevo/models"
)

// tellPeople has someone come to a dead letter, soon or after its key has been forgotten, and again until nothing is left to do.
func (w *world) tellPeople(o *order, letter *models.DeadLetter) {
	w.after(w.upTo(pick(w, []time.Duration{time.Second, settle, 2 * keysKept})), func() {
		d := w.store.entities[o.id].delivery(*letter.DeliveryID)
		if d != nil && d.letter != nil && d.letter.ID == letter.ID && w.actAsPerson(o, d) {
			w.tellPeople(o, letter)
		}
	})
}

// actAsPerson replays, discards and restores at random, and reports whether to come back. They never
// force old data through, and say what happened only after looking.
func (w *world) actAsPerson(o *order, d *delivery) (again bool) {
	letter := d.letter
	act := func(action string, rule func(flow.Env, flow.Work) (flow.Result, error)) bool {
		var refusal error
		result := w.run(w.env(w.anyNode().config()), o, d, func(env flow.Env, work flow.Work) (result flow.Result) {
			result, refusal = rule(env, work)
			return result
		})
		if refusal == nil {
			w.note(o, "a person %s %s", action, d.hook.Hook)
			w.commit(o, d, result)
		}
		return refusal == nil
	}
	replay := func(action string, waive flow.Waivers) {
		done := act(action, func(env flow.Env, work flow.Work) (flow.Result, error) { return flow.Replay(env, work, waive) })
		if done && slices.ContainsFunc(w.store.entities[o.id].events, func(e *models.Event) bool { return e.Type == "voided" }) {
			o.revived = append(o.revived, d.hook.Hook)
		}
	}

	applied, sure := w.finds(o, d.hook, letter.Step, letter.System)
	switch {
	case letter.State == models.LetterDiscarded:
		act("restores", func(env flow.Env, work flow.Work) (flow.Result, error) { return flow.Restore(env, work), nil })
	case w.chance(10):
		act("discards", func(env flow.Env, work flow.Work) (flow.Result, error) { return flow.Discard(env, work), nil })
	case d.Wait == models.WaitAfter && !w.chance(20):
		return false // it goes on by itself once its order has been made
	case !letter.InDoubt || w.chance(50):
		replay("replays", flow.Waivers{})
	case applied && sure:
		act("resolves", func(env flow.Env, work flow.Work) (flow.Result, error) {
			return flow.Resolve(env, work, nil, "Ana", nil)
		})
	case sure:
		replay("finds no trace, and replays", flow.Waivers{Doubt: true})
	}
	return !letter.Superseded || letter.State == models.LetterDiscarded || w.chance(70)
}
