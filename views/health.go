package views

import (
	"cmp"
	"context"

	"relevo/internal/overview"
)

var healthLooks = map[overview.Health]look{
	overview.Down:      {bad, "dead"},
	overview.Throttled: {warn, "waiting"},
	overview.Failing:   {warn, "retry"},
	overview.Behind:    {warn, "waiting"},
	overview.Healthy:   {good, "done"},
	overview.Idle:      {quiet, "skipped"},
}

// healthSentence says how a system is doing, and what comes next.
func healthSentence(ctx context.Context, s overview.System) string {
	l := locale(ctx)
	args := []string{"system", systemName(s.Name)}
	switch s.Health {
	case overview.Down:
		args = append(args, "since", l.Moment(*cmp.Or(s.FailingAt, &l.Now)), "in", l.In(*s.OpenUntil))
	case overview.Throttled:
		args = append(args, "in", l.In(*s.HeldUntil))
	case overview.Behind:
		args = append(args, "since", l.Moment(*s.Oldest))
	case overview.Failing:
		return l.N("health.failing.sentence", int64(s.Failures), args...)
	}
	return l.T("health."+string(s.Health)+".sentence", args...)
}

func breakerWord(ctx context.Context, s overview.System) string {
	switch {
	case s.OpenUntil == nil:
		return t(ctx, "systems.breaker_closed")
	case s.OpenUntil.After(locale(ctx).Now):
		return t(ctx, "systems.breaker_open")
	default:
		return t(ctx, "systems.breaker_probing")
	}
}

func queuePath(system string) string { return link("/events", "waiting_for", system) }
