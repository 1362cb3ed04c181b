package queue

import (
	"slices"

	"gorm.io/gorm"

	"relevo/internal/db/postgres"
	"relevo/internal/gateway/remote"
	"relevo/internal/ops/alert"
	"relevo/models"
)

type breakerChange struct {
	system, owner string
	open          bool
}

// admit is the one gate for concurrency, rate, breaker and retry budget. The group holds
// the systems' rows, so nodes pass it one at a time.
func (g *group) admit() {
	if g.q == nil {
		return
	}
	g.q.mu.Lock()
	defer g.q.mu.Unlock()
	for _, c := range g.commits {
		if c.slot != nil {
			g.q.setTaken(c.slot, false)
		}
		if c.heard != nil && c.Outcome == Stored {
			g.observe(c)
		}
	}
	for _, c := range g.commits {
		if !c.starts || c.Outcome != Stored {
			continue
		}
		if c.result != nil && !g.oncesHold(c) { // an earlier one of the group has taken a key
			c.Outcome = Stale
		} else if g.start(c) {
			g.accept(c)
		}
	}
	for _, state := range g.systems {
		g.q.tellCalls(state, g.snapshot.now)
	}
}

// limitsOf has no State if no node has announced the system yet.
func (g *group) limitsOf(c *commit) remote.Limits {
	limits := remote.Limits{System: c.system, Now: g.snapshot.now}
	if at := slices.IndexFunc(g.systems, func(s *models.System) bool { return s.Name == c.system.Name }); at >= 0 {
		limits.State = g.systems[at]
	}
	return limits
}

func (g *group) observe(c *commit) {
	limits, heard := g.limitsOf(c), *c.heard
	if limits.State == nil {
		return
	}
	wasOpen := limits.State.OpenUntil != nil
	if c.aside && heard.Health == remote.Failing && !wasOpen { // unless it was the breaker's probe
		heard.Health = remote.Unclear
	}
	limits.Observe(heard)
	if isOpen := limits.State.OpenUntil != nil; isOpen != wasOpen {
		g.breakers = append(g.breakers, breakerChange{c.system.Name, c.env.Config.OwnerOf(c.system), isOpen})
	}
}

// start reports whether the limits let a call start.
func (g *group) start(c *commit) bool {
	limits, now := g.limitsOf(c), g.snapshot.now
	if limits.State == nil || g.snapshot.systemPaused(c.system.Name) {
		c.Outcome = Refused
		return false
	}
	allowed := limits.Allow(g.q.othersCalls(limits.State, now) + g.q.gateOf(c.system.Name).calls)
	if allowed.Requests == 0 || c.slot.retry && allowed.Retries == 0 {
		c.Outcome = Refused
		if !allowed.Next.IsZero() {
			c.Wait = max(allowed.Next.Sub(now), shortestRest)
		}
		return false
	}
	limits.Spend(c.slot.retry)
	g.q.setTaken(c.slot, true)

	// The call has its whole timeout from here. The stored deadline allows for not knowing just when the clock was read.
	c.Deadline = g.snapshot.readAt.Add(c.system.Timeout)
	if c.result != nil {
		attempt := c.result.Call.Attempt
		attempt.StartedAt, attempt.Deadline = now, now.Add(c.Deadline.Sub(g.asked))
	}
	return true
}

func (g *group) writeLimits(p *postgres.Pipe) {
	postgres.Write(p, g.systems, `
		INSERT INTO systems (name, failures, failing_at, reason, open_until, held_until, rate_at, budget, spent_at, calls)
		SELECT * FROM @rows AS new
		ON CONFLICT (name) DO UPDATE SET (failures, failing_at, reason, open_until, held_until, rate_at, budget, spent_at, calls) = (
			excluded.failures, excluded.failing_at, excluded.reason, excluded.open_until, excluded.held_until,
			excluded.rate_at, excluded.budget, excluded.spent_at, excluded.calls)`,
		func(row *postgres.Row, s *models.System) {
			row.Add(s.Name, s.Failures, s.FailingAt, postgres.JSON(s.Reason), s.OpenUntil, s.HeldUntil, s.RateAt, s.Budget, s.SpentAt, postgres.JSON(s.Calls))
		})
}

func (change breakerChange) tell(tx *gorm.DB) error {
	if change.open {
		return alert.Raise(tx, models.AlertBreakerOpen, change.system, change.owner)
	}
	return alert.Resolve(tx, models.AlertBreakerOpen, change.system)
}
