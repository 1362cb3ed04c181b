package trace

import (
	"testing"
	"time"

	"relevo/models"
)

func TestAWaitNamesWhatHoldsTheDeliveryUp(t *testing.T) {
	t.Parallel()
	now := time.Now()
	past, soon, late := now.Add(-time.Minute), now.Add(time.Minute), now.Add(time.Hour)
	due := models.Delivery{ID: 1, State: models.Waiting, DueAt: past}
	waiting := func(wait models.Wait, until time.Time) models.Delivery {
		return models.Delivery{ID: 1, State: models.Waiting, Wait: wait, DueAt: until}
	}
	broken := obstacles{system: models.System{OpenUntil: &soon, FailingAt: &past}}

	for name, c := range map[string]struct {
		delivery  models.Delivery
		obstacles obstacles
		kind      WaitKind
		until     time.Time
	}{
		"nothing":                      {due, obstacles{}, WaitQueue, past},
		"the probe is out":             {models.Delivery{State: models.Running}, broken, WaitSending, time.Time{}},
		"an open breaker":              {due, broken, WaitBreaker, soon},
		"a pause beyond the cooldown":  {waiting(models.WaitRetry, late), broken, WaitBreaker, late},
		"another flow, whatever else":  {waiting(models.WaitAfter, late), broken, WaitAfter, late},
		"Retry-After":                  {due, obstacles{system: models.System{HeldUntil: &soon}}, WaitHold, soon},
		"Retry-After that has passed":  {due, obstacles{system: models.System{HeldUntil: &past}}, WaitQueue, past},
		"another's write may land":     {due, obstacles{lane: models.Lane{HeldUntil: &soon, HeldBy: new(int64(2))}}, WaitLane, soon},
		"its own write may land":       {waiting(models.WaitSettle, soon), obstacles{lane: models.Lane{HeldUntil: &soon, HeldBy: new(int64(1))}}, WaitSettle, soon},
		"an earlier delivery":          {due, obstacles{behind: true}, WaitEarlier, past},
		"its pause":                    {waiting(models.WaitRetry, soon), obstacles{}, WaitRetry, soon},
		"the rate":                     {due, obstacles{limited: true, system: models.System{RateAt: soon}}, WaitRate, past},
		"a retry that has no budget":   {waiting(models.WaitRetry, past), obstacles{}, WaitBudget, past},
		"a retry that can be paid for": {waiting(models.WaitRetry, past), obstacles{system: models.System{Budget: 3}}, WaitQueue, past},
	} {
		if got := explainWait(c.delivery, now, c.obstacles); got.Kind != c.kind || !got.Until.Equal(c.until) {
			t.Errorf("%s: %s until %v, want %s until %v", name, got.Kind, got.Until, c.kind, c.until)
		}
	}
}
