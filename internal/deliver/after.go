package deliver

import (
	"slices"

	"relevo/internal/config"
	"relevo/models"
)

// awaitsFlow holds the delivery aside until the flow that it follows is done for
// its entity, or parks it when that has taken too long.
func (j *job) awaitsFlow(first *config.Step) bool {
	after := j.flow.After
	if after == nil || j.delivery.CheckedUntil != nil { // a correction goes by what the systems hold
		return false
	}
	// The deliveries speak for what was done before the config had this `after`.
	var done bool
	j.check(j.tx.Raw(`SELECT EXISTS (SELECT FROM finished_flows WHERE entity_key = @entity AND flow = @flow)
		OR EXISTS (SELECT FROM events JOIN deliveries ON event_id = events.id
			WHERE events.entity_key = @entity AND flow = @flow AND deliveries.state = 'done')`,
		map[string]any{"entity": j.event.EntityKey, "flow": after.Flow}).Scan(&done).Error)
	switch {
	case done:
		return false
	case j.delivery.Wait == models.WaitAfter:
		j.park(first, nil, models.OutOfOrder, models.Because(models.FlowNeverDone, "flow", after.Flow, "within", after.Within.String()))
	default:
		j.wait(models.WaitAfter, models.Because(models.AwaitsFlow, "flow", after.Flow), after.Within)
	}
	return true
}

// releaseFollowers notes that the flow is done for the entity, and brings back
// the deliveries that were waiting for that.
func (j *job) releaseFollowers() {
	var followers []string
	for name, flow := range j.cfg.Flows {
		if flow.After != nil && flow.After.Flow == j.flow.Name {
			followers = append(followers, name)
		}
	}
	if len(followers) == 0 {
		return
	}
	j.finished = append(j.finished, &models.FinishedFlow{EntityKey: j.event.EntityKey, Flow: j.flow.Name})
	var systems []string
	j.check(j.tx.Raw(`
		UPDATE deliveries SET wait = '', reason = NULL, due_at = now()
		WHERE entity_key = ? AND state = 'waiting' AND wait = 'after' AND flow = ANY(?) RETURNING system`,
		j.event.EntityKey, models.Array(followers)).Scan(&systems).Error)
	slices.Sort(systems)
	for _, system := range slices.Compact(systems) {
		j.opened = append(j.opened, laneKey{system, j.event.EntityKey})
	}
}
