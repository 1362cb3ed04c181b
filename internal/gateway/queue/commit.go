package queue

import (
	"context"
	"maps"
	"slices"
	"time"

	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// Outcome is what became of a commit.
type Outcome int

// The outcomes.
const (
	Stored  Outcome = iota
	Stale           // what the rule went by has changed; the work has been brought up to date
	Refused         // the system's limits allow no call now; nothing was stored
	Lost            // the lane is no longer this node's, or the delivery is not its head as it was
)

// Receipt is what a commit tells its worker.
type Receipt struct {
	Outcome  Outcome
	Deadline time.Time // of a call that has been written down, by this node's clock
	// Wait is how soon a refused call may be allowed. It is zero if time alone won't allow it.
	Wait time.Duration
	// Next is the lease under which the delivery goes on at once, if it does: the same one, or one on its next lane.
	Next *Lease
}

// A commit is one caller's part of a group.
type commit struct {
	env    flow.Env
	work   *flow.Work   // before the rule ran; nil for a call that belongs to no delivery
	result *flow.Result // nil if the lane is only to be let go
	lease  *Lease

	system *config.System
	slot   *Slot           // set if a call starts or has ended
	starts bool            // a call is to start
	heard  *remote.Verdict // a call has ended
	aside  bool            // its failure is no reason to hold back deliveries

	group *group
	Receipt
	offer   *Lease // on its next lane
	firstID int64
}

// Commit stores what a rule has made of a lease's work, and lets the lane go unless the delivery
// goes on in it. answered is set if the result records a call.
func (q *Queue) Commit(ctx context.Context, system *config.System, l *Lease, env flow.Env, result *flow.Result, answered bool) (Receipt, error) {
	c := &commit{env: env, work: &l.Work, result: result, lease: l, system: system, starts: result.Call != nil}
	if answered {
		c.heard = &result.Heard
	}
	if c.starts || answered {
		c.slot = &l.slot
	}
	q.countCommits(1)
	defer q.countCommits(-1)
	if err := q.committer.Commit(ctx, c); err != nil {
		return Receipt{}, err
	}
	c.group.committed()
	switch {
	case c.Outcome == Stale:
		c.group.refresh(c)
	case c.Outcome == Stored && (c.starts || c.Next == l):
		l.Work, l.firstID = result.Work, c.firstID
		l.slot.retry = false
	case c.offer != nil && c.offer.firstID != 0:
		c.Next = c.offer
	}
	return c.Receipt, nil
}

// Release lets a lane go, with its delivery as it was.
func (q *Queue) Release(ctx context.Context, l *Lease) error {
	c := &commit{work: &l.Work, lease: l}
	err := q.committer.Commit(ctx, c)
	if err == nil {
		c.group.committed()
	}
	return err
}

// Enter takes a place among a system's calls, for a read that belongs to no delivery.
func (q *Queue) Enter(ctx context.Context, system *config.System) (*Slot, Receipt, error) {
	c := &commit{system: system, slot: &Slot{system: system.Name}, starts: true}
	err := q.committer.Commit(ctx, c)
	if err != nil {
		q.vacate(c.slot)
	}
	return c.slot, c.Receipt, err
}

// Leave gives that place up, with what the answer says of the system.
func (q *Queue) Leave(ctx context.Context, cfg *config.Config, system *config.System, slot *Slot, heard remote.Verdict) error {
	defer q.wake(system.Name)
	defer q.vacate(slot)
	return q.committer.Commit(ctx, &commit{env: flow.Env{Config: cfg}, system: system, slot: slot, heard: &heard, aside: true})
}

func (q *Queue) vacate(slot *Slot) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.setTaken(slot, false)
}

func (q *Queue) commitGroup(p *postgres.Pipe, commits []*commit) error {
	g := &group{q: q, commits: commits, opening: opening{q: q}}
	if err := g.read(p, q.snapshot.Load()); err != nil {
		return err
	}
	q.snapshot.Store(g.snapshot)
	g.decide()
	return g.write(p)
}

// decide gives each commit its outcome. Calls that have ended make room for those that start.
func (g *group) decide() {
	for _, c := range g.commits {
		c.group, c.Receipt, c.offer = g, Receipt{Outcome: g.check(c)}, nil
		if c.Outcome == Stored && !c.starts {
			g.accept(c)
		}
	}
	g.admit()
}

// check says whether what a rule went by still holds.
func (g *group) check(c *commit) Outcome {
	if c.work == nil {
		return Stored
	}
	if c.lease != nil && !g.fences[c.lease.fence()] {
		return Lost
	}
	if c.result == nil {
		return Stored
	}
	was, is := &c.work.Delivery, g.deliveries[c.work.Delivery.ID]
	if is == nil || is.Passed || is.State != was.State || !is.DueAt.Equal(was.DueAt) {
		return Lost
	}
	if c.lease != nil && c.env.Conditions != g.snapshot.conditions {
		return Stale
	}
	if call := c.result.Call; call != nil && !call.NotAfter.IsZero() && g.snapshot.now.After(call.NotAfter) {
		return Stale
	}
	if goesByMarks(c) && !sameMarks(c.work.Memory.Marks, g.marks.of(c.work)) || !g.oncesHold(c) {
		return Stale
	}
	return Stored
}

func goesByMarks(c *commit) bool { return c.starts || len(c.result.Changes.Marks) > 0 }

func sameMarks(was, is []models.Mark) bool {
	return len(was) == len(is) && !slices.ContainsFunc(was, func(old models.Mark) bool {
		return !slices.ContainsFunc(is, func(mark models.Mark) bool { return mark.SameKey(old) && mark.Arrival == old.Arrival })
	})
}

func (g *group) oncesHold(c *commit) bool {
	for key, change := range c.result.Changes.Onces {
		was, is := change.Before, g.onces[key]
		if (was == nil) != (is == nil) || was != nil && was.Revision != is.Revision {
			return false
		}
	}
	return true
}

// accept lets the commits that follow in the group see this one's business keys.
func (g *group) accept(c *commit) {
	if c.result == nil {
		return
	}
	g.stored = append(g.stored, c)
	for key, change := range c.result.Changes.Onces {
		g.onces[key] = change.After
	}
}

// refresh brings the work of a stale commit up to date.
func (g *group) refresh(c *commit) {
	learnOnces(c.work, slices.Collect(maps.Keys(c.result.Changes.Onces)), g.onces)
	c.work.Facts.Known &= flow.NeedReceipt
	if goesByMarks(c) {
		c.work.Memory.Marks = g.marks.of(c.work)
	}
}
