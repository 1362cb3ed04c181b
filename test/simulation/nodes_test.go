package simulation

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

const leaseTime = 2 * time.Second

var key, _ = secret.NewKey("the key of a simulated installation") // it is long enough

type node struct {
	renames     int // that its config has
	life        int // counts its deaths
	frozenUntil time.Time
}

func (n *node) config() *config.Config { return configAfter(n.renames) }

func (w *world) anyNode() *node { return &w.nodes[w.random.IntN(len(w.nodes))] }

// env gives a rule a block of ids of its own.
func (w *world) env(cfg *config.Config) flow.Env {
	first := w.newID() * flow.IDsPerTurn
	return flow.Env{Config: cfg, Key: key, Conditions: &w.conditions, Now: w.now, FirstID: first, Random: w.random.Uint64}
}

// wake has an order's lanes looked at, no later than a given time.
func (w *world) wake(o *order, at time.Time) {
	if !o.alarm.IsZero() && !o.alarm.After(at) {
		return
	}
	o.alarm = at
	w.after(at.Sub(w.now), func() {
		if o.alarm.Equal(at) {
			o.alarm = time.Time{}
			w.claim(o)
		}
	})
}

// claim leases those of an order's lanes whose head is due, or whose lease has run out.
func (w *world) claim(o *order) {
	e := w.store.entities[o.id]
	for _, lane := range e.lanes {
		if !w.now.Before(lane.DueAt) && e.head(lane.System, w.now) == nil {
			lane.Fence = nil // it is claimed, found empty and let go
		}
	}
	for _, d := range e.deliveries {
		if d.FinishedAt != nil {
			continue
		}
		lane, n := e.lane(d.System), w.anyNode()
		knowsSystem := n.config().System(d.System) != nil
		switch {
		case w.now.Before(w.pausedUntil):
			w.wake(o, w.pausedUntil)
		case lane.Fence != nil && w.now.Before(lane.DueAt):
			w.wake(o, lane.DueAt)
		case d.State != models.Running && w.now.Before(d.DueAt):
			w.wake(o, d.DueAt)
		case e.head(d.System, w.now) != d:
		case w.now.Before(n.frozenUntil) || !knowsSystem:
			w.wake(o, w.now.Add(50*ms))
		default:
			if lane.Fence != nil {
				lane.Lapses++
			}
			lane.Fence, lane.DueAt = new(uuid.UUID), w.now.Add(leaseTime)
			t := &turn{world: w, node: n, life: n.life, config: n.config(), order: o, system: d.System, fence: lane.Fence, id: d.ID}
			t.then(0, t.advance)
			w.wake(o, lane.DueAt)
		}
	}
}

// A turn is one request, at most, of the delivery at the head of a lane.
type turn struct {
	*world
	node   *node
	life   int
	config *config.Config
	order  *order
	system string
	fence  *uuid.UUID // known by its address
	id     int64      // of the delivery
}

// then takes the turn's next step after a while. The worker may die or freeze before any of them.
func (t *turn) then(while time.Duration, step func()) {
	t.after(while+t.upTo(10*ms), func() {
		switch {
		case t.node.life != t.life || t.chance(0.2):
			t.note(t.order, "the worker at %s is lost", t.system)
			t.tally["workers lost"]++
		case t.now.Before(t.node.frozenUntil):
			t.then(t.node.frozenUntil.Sub(t.now), step)
		default:
			step()
		}
	})
}

// lane is nil if the lease has been lost.
func (t *turn) lane() *models.Lane {
	if lane := t.store.entities[t.order.id].lane(t.system); lane.Fence == t.fence {
		return lane
	}
	return nil
}

func (t *turn) advance() {
	lane, d := t.lane(), t.store.entities[t.order.id].head(t.system, t.now)
	if lane == nil {
		return
	}
	if d == nil || d.ID != t.id || t.now.Before(t.pausedUntil) {
		t.release(lane, false)
		return
	}
	result := t.run(t.env(t.config), t.order, d, flow.Advance)
	t.commit(t.order, d, result)
	if result.Call == nil {
		t.release(lane, result.Changes.Letter != nil)
		return
	}
	lane.DueAt = t.now.Add(leaseTime)
	was := *d
	t.then(0, func() {
		answer := remote.Answer{Failure: models.Because(models.NotSent)}
		if t.now.Before(result.Call.Attempt.Deadline) {
			answer = t.serve(t.order, result.Call)
		}
		t.then(answer.Took, func() { t.record(was, result.Call, answer) })
	})
}

// record stores what follows from an answer. A worker that has lost its lease may only complete its attempt.
func (t *turn) record(was delivery, call *flow.Call, answer remote.Answer) {
	result := t.run(t.env(t.config), t.order, &was, func(env flow.Env, work flow.Work) flow.Result {
		return flow.Record(env, work, call, answer)
	})
	lane, d := t.lane(), t.store.entities[t.order.id].delivery(t.id)
	if lane != nil {
		t.commit(t.order, d, result)
		t.release(lane, true)
	} else if d != nil && slices.Contains(d.attempts, call.Attempt) {
		d.putAttempt(result.Changes.Attempts[0])
	}
}

func (t *turn) release(lane *models.Lane, gotThrough bool) {
	if lane.Fence = nil; gotThrough {
		lane.Lapses = 0
	}
	t.wake(t.order, t.now)
}

// callForReview has the deliveries that are out of their lanes brought up to date, a moment later.
func (w *world) callForReview(o *order) {
	if o.reviewDue {
		return
	}
	o.reviewDue = true
	w.after(w.upTo(300*ms), func() {
		o.reviewDue = false
		for _, d := range w.store.entities[o.id].deliveries {
			if d.Wait == models.WaitAfter || d.letter != nil {
				w.commit(o, d, w.run(w.env(w.anyNode().config()), o, d, flow.Review))
			}
		}
	})
}
