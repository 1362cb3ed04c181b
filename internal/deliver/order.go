package deliver

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/shopspring/decimal"
	"gorm.io/gorm"

	"relevo/internal/config"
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

// overtaken reports whether the job's new dead letter is below a mark already.
func (j *job) overtaken() bool {
	return slices.ContainsFunc(j.entityMarks, func(mark *models.Mark) bool {
		return mark.Scope == j.letter.MarkScope && slices.Contains(j.letter.MarkSystems, mark.System) && mark.Above(j.delivery)
	})
}

// supersedeLetters does the same for the older letters of entities whose marks have risen.
func (b *batch) supersedeLetters() {
	if len(b.marks.rows) > 0 {
		b.check(b.tx.Exec(`
			UPDATE dead_letters SET superseded = true
			WHERE entity_key = ANY(?) AND NOT superseded AND state NOT IN ('replayed', 'resolved') AND EXISTS (
				SELECT FROM deliveries JOIN marks USING (entity_key)
				WHERE deliveries.id = delivery_id AND scope = mark_scope AND mark_systems @> to_jsonb(marks.system) AND `+models.BelowMark+`)`,
			models.Column(b.marks.rows, func(m *models.Mark) [16]byte { return m.EntityKey })).Error)
	}
}

// unchanged drops a write that equals the entity's last to the system.
func (t task) unchanged() bool {
	if !t.step.SkipUnchanged || t.row.Tries > 0 || t.row.InDoubt() || t.delivery.CheckedUntil != nil { // a correction knows better
		return false
	}
	earlier := t.lastWrite()
	if earlier == nil || !bytes.Equal(t.messageOf(earlier).Digest(), t.message().Digest()) {
		return false
	}
	t.end(models.StepSkipped, models.Because(models.Unchanged))
	t.row.Result = earlier.Result
	t.raiseMark() // an older event must not now change what this one confirmed
	return true
}

// lastWrite is the write that is known to stand at the row's address. It looks among
// the entity's latest events, and those that wrote last, which a replay may have made old.
func (t task) lastWrite() *models.Step {
	var writes []*models.Step
	t.check(t.tx.Raw(`
		SELECT * FROM steps WHERE system = @system AND writes AND request IS NOT NULL AND delivery_id <> @delivery AND delivery_id IN (
			SELECT id FROM deliveries WHERE event_id = ANY(ARRAY(
				(SELECT id FROM events WHERE entity_key = @entity AND EXISTS (SELECT FROM deliveries WHERE event_id = events.id AND attempts > 0)
					ORDER BY id DESC LIMIT 20)
				UNION SELECT written_by FROM marks WHERE entity_key = @entity AND system = @system)))`,
		map[string]any{"system": t.row.System, "delivery": t.delivery.ID, "entity": t.event.EntityKey}).Scan(&writes).Error)

	var last *models.Step
	ended := func(row *models.Step) time.Time { return *cmp.Or(row.FinishedAt, &t.now) }
	for _, write := range append(writes, t.rows...) {
		if write == t.row || !write.Writes || write.Request == nil || write.Item != t.row.Item || write.System != t.row.System ||
			write.Request.Show(write.Request.Target) != t.row.Request.Show(t.row.Request.Target) {
			continue
		}
		sent := write.InDoubt() || write.State == models.StepDone || write.State == models.StepUndone || write.Reason.Has(models.Unchanged)
		if sent && (last == nil || !ended(write).Before(ended(last))) {
			last = write
		}
	}
	if last == nil || last.InDoubt() || last.State == models.StepUndone || last.Reason.Has(models.OnceDiffers, models.FoundExisting) {
		return nil
	}
	return last
}

func (t task) laneRow() *gorm.DB {
	return t.tx.Model(&models.Lane{}).Where("system = ? AND entity_key = ?", t.row.System, t.delivery.EntityKey)
}

// holdLane keeps newer data back while a write whose outcome is unknown may still land on top of it.
func (t task) holdLane(until time.Time) {
	t.check(t.laneRow().Updates(map[string]any{"held_until": until, "held_by": t.delivery.ID}).Error)
}

// releaseHold is for a write that has turned out to have landed. If more than one
// copy of it went unanswered, another may still be on its way.
func (t task) releaseHold() {
	if t.countUnknown(0) <= 1 {
		t.endHold()
	}
}

// endHold leaves alone a hold that an earlier write of the same delivery may still need.
func (t task) endHold() {
	var others int64
	t.check(t.tx.Model(&models.Attempt{}).Where(`step_id = ANY(ARRAY(SELECT id FROM steps WHERE delivery_id = ? AND id <> ? AND system = ? AND keyed_until IS NULL))
		AND purpose = 'send' AND meaning = ?`, t.delivery.ID, t.row.ID, t.row.System, models.MeaningUnknown).Count(&others).Error)
	if others == 0 {
		t.check(t.laneRow().Where("held_by = ?", t.delivery.ID).Updates(map[string]any{"held_until": nil, "held_by": nil}).Error)
	}
}
