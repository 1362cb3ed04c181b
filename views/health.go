package views

import (
	"cmp"
	"context"

	"relevo/internal/desk/health/overview"
)

var healthLooks = map[overview.Health]look{
	overview.Paused:    {warn, "paused"},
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
	var args []string
	switch s.Health {
	case overview.Paused:
		return joined(" ", about(l, s.Name, "health.paused.sentence", "since", l.Moment(s.Pause.CreatedAt)), tellPause(l, s.Pause))
	case overview.Down:
		args = []string{"since", l.Moment(*cmp.Or(s.FailingAt, &l.Now)), "in", l.In(*s.OpenUntil)}
	case overview.Throttled:
		args = []string{"in", l.In(*s.HeldUntil)}
	case overview.Behind:
		args = []string{"since", l.Moment(*s.Oldest)}
	}
	return about(l, s.Name, "health."+string(s.Health)+".sentence", args...)
}

func breakerWord(ctx context.Context, s overview.System) string {
	switch {
	case s.OpenUntil == nil && s.Health == overview.Paused: // closed, yet no call goes through
		return "—"
	case s.OpenUntil == nil:
		return t(ctx, "systems.breaker_closed")
	case s.OpenUntil.After(locale(ctx).Now):
		return t(ctx, "systems.breaker_open")
	default:
		return t(ctx, "systems.breaker_probing")
	}
}

func queuePath(system string) string { return link("/events", "waiting_for", system) }
