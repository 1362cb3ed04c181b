package trace

import (
	"cmp"
	"slices"
	"time"

	"relevo/internal/config"
	"relevo/models"
)

// Open is what is not finished.
type Open struct {
	Letters []models.DeadLetter
	Waits   []Wait
	Edited  []int64 // the letters whose edits wait for a manager
}

// WaitKind is what holds a delivery up.
type WaitKind string

// The kinds of wait.
const (
	WaitSending WaitKind = "sending" // the system's answer
	WaitQueue   WaitKind = "queue"   // a free worker
	WaitEarlier WaitKind = "earlier" // another delivery in its lane
	WaitLane    WaitKind = "lane"    // another delivery's write, which may yet land
	WaitPause   WaitKind = "pause"   // an admin's, of its system, source or flow
	WaitRetry   WaitKind = "retry"
	WaitSettle  WaitKind = "settle"
	WaitAfter   WaitKind = "after"
	WaitOnce    WaitKind = "once"
	WaitNode    WaitKind = "node"
	WaitName    WaitKind = "name"
	WaitCheck   WaitKind = "check"
	WaitBreaker WaitKind = "breaker"
	WaitHold    WaitKind = "hold" // the system's Retry-After
	WaitRate    WaitKind = "rate"
	WaitBudget  WaitKind = "budget"
)

// WaitKinds lists every kind of wait.
var WaitKinds = []WaitKind{
	WaitSending, WaitQueue, WaitEarlier, WaitLane, WaitPause, WaitRetry, WaitSettle,
	WaitAfter, WaitOnce, WaitNode, WaitName, WaitCheck, WaitBreaker, WaitHold, WaitRate, WaitBudget,
}

// Wait says why a delivery has not finished.
type Wait struct {
	Kind     WaitKind
	Delivery models.Delivery
	Since    time.Time
	Until    time.Time // the soonest that it can move on
	Reason   *models.Reason
	Pause    models.Pause // for WaitPause
}

// obstacles is all that may stand in a delivery's way.
type obstacles struct {
	system  models.System
	lane    models.Lane
	pause   models.Pause
	limited bool // the system has a rate
	behind  bool // another delivery comes first in the lane
}

func (w *work) open(cfg *config.Config) (open Open) {
	for _, letter := range w.letters {
		if letter.State == models.LetterOpen {
			open.Letters = append(open.Letters, letter)
		}
	}
	for _, d := range w.deliveries {
		if !underWay(d) {
			continue
		}
		settings := cfg.Systems[d.System]
		open.Waits = append(open.Waits, explainWait(d, w.now, obstacles{
			system:  first(w.systems, func(s models.System) bool { return s.Name == d.System }),
			lane:    first(w.lanes, func(l models.Lane) bool { return l.System == d.System && l.EntityKey == d.EntityKey }),
			pause:   first(w.pauses, func(p models.Pause) bool { return holds(p, d, w.events[d.EventID]) }),
			limited: settings != nil && settings.Interval > 0,
			behind:  slices.ContainsFunc(w.deliveries, func(other models.Delivery) bool { return goesFirst(other, d) }),
		}))
	}
	return open
}

// explainWait names the obstacle that says most. A sick system comes before a
// delivery's own pause, which is only a symptom of it.
func explainWait(d models.Delivery, now time.Time, o obstacles) Wait {
	wait := Wait{Delivery: d, Since: d.CreatedAt, Until: d.DueAt, Reason: d.Reason}
	ahead := func(t *time.Time) bool { return t != nil && t.After(now) }
	switch {
	case d.State == models.Running:
		wait.Kind, wait.Reason = WaitSending, nil
	case o.pause.Kind != "":
		wait.Kind, wait.Since, wait.Pause, wait.Reason = WaitPause, o.pause.CreatedAt, o.pause, nil
	case aside(d) || d.Wait == models.WaitName:
		wait.Kind = WaitKind(d.Wait)
	case o.system.OpenUntil != nil:
		wait.Kind, wait.Until, wait.Reason = WaitBreaker, later(d.DueAt, *o.system.OpenUntil), o.system.Reason
		if o.system.FailingAt != nil {
			wait.Since = *o.system.FailingAt
		}
	case ahead(o.system.HeldUntil):
		wait.Kind, wait.Until, wait.Reason = WaitHold, later(d.DueAt, *o.system.HeldUntil), nil
	case ahead(o.lane.HeldUntil) && (o.lane.HeldBy == nil || *o.lane.HeldBy != d.ID):
		wait.Kind, wait.Until = WaitLane, *o.lane.HeldUntil
	case o.behind:
		wait.Kind = WaitEarlier
	case d.Wait != models.WaitTurn && ahead(&d.DueAt):
		wait.Kind = WaitKind(d.Wait)
	case o.limited && ahead(&o.system.RateAt):
		wait.Kind = WaitRate
	case d.Wait != models.WaitTurn && o.system.Budget < 1:
		wait.Kind = WaitBudget
	default:
		wait.Kind = WaitQueue
	}
	return wait
}

func underWay(d models.Delivery) bool { return d.State == models.Waiting || d.State == models.Running }

func holds(p models.Pause, d models.Delivery, event models.Event) bool {
	return p.Kind == models.PauseSystem && p.Name == d.System ||
		p.Kind == models.PauseFlow && p.Name == d.Flow ||
		p.Kind == models.PauseSource && p.Name == event.Source
}

// aside reports whether a delivery has left its lane, to wait for something else.
func aside(d models.Delivery) bool {
	return d.Wait == models.WaitAfter || d.Wait == models.WaitOnce || d.Wait == models.WaitNode
}

// goesFirst follows the order of a lane.
func goesFirst(a, b models.Delivery) bool {
	if a.ID == b.ID || a.System != b.System || a.EntityKey != b.EntityKey || !underWay(a) || aside(a) {
		return false
	}
	return a.State == models.Running || cmp.Or(a.Position().Compare(b.Position()), cmp.Compare(a.ID, b.ID)) < 0
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
