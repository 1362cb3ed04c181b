package deliver

import (
	"bytes"
	"slices"
	"time"

	"github.com/shopspring/decimal"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/remote"
	"relevo/models"
)

func (j *job) mark(system string) *models.Mark {
	for _, mark := range j.entityMarks {
		if mark.System == system && mark.Scope == j.flow.Scope() {
			return mark
		}
	}
	return nil
}

// inOrder stops a write that newer data has overtaken.
func (t task) inOrder() bool {
	mark := t.mark(t.row.System)
	if mark == nil || !mark.Above(t.delivery) || t.delivery.Forced || t.flow.Late == config.LateDeliver {
		return true
	}
	late := models.Because(models.Late)
	if t.flow.Late == config.LatePark || t.row.InDoubt() || t.row.Undo {
		t.parkRow(models.OutOfOrder, late)
		return false
	}
	t.end(models.StepSkipped, late)
	// A write with `once` is never late, so the delivery goes on for its sake.
	if !slices.ContainsFunc(t.flow.Steps[t.flow.Index(t.step.Name):], func(s *config.Step) bool { return s.Once != nil }) {
		for _, row := range t.rows {
			if !row.Finished() {
				t.task(t.step, row).end(models.StepSkipped, late)
			}
		}
		t.finish()
	}
	return false
}

// raiseMark notes that this event's data may now be in the row's system.
func (t task) raiseMark() {
	mark, d := t.mark(t.row.System), t.delivery
	if mark == nil {
		mark = &models.Mark{EntityKey: d.EntityKey, System: t.row.System, Scope: t.flow.Scope()}
		t.entityMarks = append(t.entityMarks, mark)
	}
	if d.Sequenced && (!mark.Sequence.Valid || mark.Sequence.Decimal.LessThan(d.Sequence)) {
		mark.Sequence = decimal.NewNullDecimal(d.Sequence)
	}
	mark.Arrival, mark.WrittenBy, mark.WrittenAt = max(mark.Arrival, d.EventID), &d.EventID, &t.now
	t.marks.add(mark)
}

// unchanged drops a write that equals the entity's last to the system.
func (t task) unchanged() bool {
	if !t.step.SkipUnchanged || t.row.Tries > 0 || t.row.InDoubt() || t.delivery.CheckedUntil != nil { // a correction knows better
		return false
	}
	var last *models.Mark
	for _, mark := range t.entityMarks {
		if mark.System == t.row.System && mark.WrittenBy != nil && (last == nil || mark.WrittenAt.After(*last.WrittenAt)) {
			last = mark
		}
	}
	earlier := t.lastWriteBefore(last)
	if earlier == nil || !bytes.Equal(remote.Message{Request: earlier.Request, Body: earlier.Body}.Digest(), t.message().Digest()) {
		return false
	}
	t.end(models.StepSkipped, models.Because(models.Unchanged))
	t.row.Result = earlier.Result
	t.raiseMark() // an older event must not now change what this one confirmed
	return true
}

// lastWriteBefore finds what is known to stand at the row's address, among the
// writes of the event that wrote last. If that is this event, it looks one back.
func (t task) lastWriteBefore(last *models.Mark) *models.Step {
	if last == nil {
		return nil
	}
	var writes []*models.Step
	t.check(t.tx.Raw(`
		SELECT * FROM steps WHERE system = @system AND writes AND request IS NOT NULL AND delivery_id IN (
			SELECT id FROM deliveries WHERE event_id = CASE WHEN CAST(@last AS bigint) <> @event THEN @last ELSE (
				SELECT max(id) FROM events WHERE entity_key = @entity AND id < @event) END)
		ORDER BY id DESC`,
		map[string]any{"system": t.row.System, "last": *last.WrittenBy, "event": t.event.ID, "entity": t.event.EntityKey}).Scan(&writes).Error)
	for _, write := range writes {
		if write.Request.Show(write.Request.Target) != t.row.Request.Show(t.row.Request.Target) || write.Item != t.row.Item {
			continue
		}
		if write.State == models.StepDone && !write.Reason.Has(models.OnceDiffers, models.FoundExisting) || write.Reason.Has(models.Unchanged) {
			return write
		}
		break
	}
	return nil
}

func (t task) laneRow() *gorm.DB {
	return t.tx.Model(&models.Lane{}).Where("system = ? AND entity_key = ?", t.row.System, t.delivery.EntityKey)
}

// holdLane keeps newer data back while a write that timed out may still land on top of it.
func (t task) holdLane(until time.Time) {
	t.check(t.laneRow().Updates(map[string]any{"held_until": until, "held_by": t.delivery.ID}).Error)
}

// releaseHold is for a write that has turned out to have landed. If it was sent
// more than once, another copy may still be on its way.
func (t task) releaseHold() {
	if t.row.Tries <= 1 {
		t.check(t.laneRow().Where("held_by = ?", t.delivery.ID).Updates(map[string]any{"held_until": nil, "held_by": nil}).Error)
	}
}
