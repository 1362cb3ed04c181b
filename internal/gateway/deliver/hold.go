package deliver

import (
	"time"

	"relevo/models"
)

// holdLane keeps newer data back while a write whose outcome is unknown may still land on top of it.
func (t task) holdLane(until time.Time) {
	t.check(t.tx.Exec(`UPDATE lanes SET held_until = ?, held_by = ? WHERE system = ? AND entity_key = ?`,
		until, t.delivery.ID, t.row.System, t.delivery.EntityKey).Error)
}

// awaitsHold keeps the row from making a request while another delivery holds the lane.
func (t task) awaitsHold() bool {
	if !t.isHeld(t.laneRow) {
		return false
	}
	if !t.row.InDoubt() {
		t.freeOnce(t.row) // other entities may want it meanwhile
	}
	t.wait(models.WaitLane, nil, t.laneRow.HeldUntil.Sub(t.now))
	return true
}

func (j *job) isHeld(lane *models.Lane) bool {
	return lane.HeldUntil != nil && lane.HeldUntil.After(j.now) && *lane.HeldBy != j.delivery.ID
}

// releaseHold is for a write that has turned out to have landed. If more than one
// copy of it went unanswered, another may still be on its way.
func (t task) releaseHold() {
	if t.countUnknown(0) <= 1 {
		t.endHold()
	}
}

// endHold leaves alone a hold that another write of the same delivery may still need.
func (t task) endHold() {
	t.check(t.tx.Exec(`
		WITH ended AS (
			UPDATE lanes SET held_until = NULL, held_by = NULL
			WHERE system = @system AND entity_key = @entity AND held_by = @delivery AND NOT EXISTS (
				SELECT FROM steps JOIN attempts ON step_id = steps.id
				WHERE delivery_id = @delivery AND steps.id <> @step AND steps.system = @system AND writes AND keyed_until IS NULL
				  AND purpose = 'send' AND meaning = 'unknown')
			RETURNING true)
		UPDATE deliveries SET wait = '', due_at = now()
		WHERE system = @system AND entity_key = @entity AND state = 'waiting' AND wait = 'lane' AND EXISTS (TABLE ended)`,
		map[string]any{"system": t.row.System, "entity": t.delivery.EntityKey, "delivery": t.delivery.ID, "step": t.row.ID}).Error)
}
