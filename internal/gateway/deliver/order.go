package deliver

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"relevo/internal/config"
	"relevo/models"
)

// markAbove is a mark that makes the event late for a step, if there is one: of the
// flow or its group, or a cancellation's, where the step would overwrite the entity's record.
func (j *job) markAbove(step *config.Step) *models.Mark {
	for _, mark := range j.entityMarks {
		if !mark.Above(j.event) || !j.names.Same(models.SystemName, mark.System, step.System.Name) {
			continue
		}
		if j.sharesMarks(mark.Flow) || j.flow.Group != "" && mark.FlowGroup == j.flow.Group {
			return mark
		}
		if mark.Cancels && !j.event.Cancels() && j.effectOf(step) == OwnRecord {
			return mark
		}
	}
	return nil
}

// sharesMarks reports whether a flow is this one or one of its group, under any name that it has had.
func (j *job) sharesMarks(flow string) bool {
	other := j.flowNamed(flow)
	return other != nil && (other == j.flow || other.Group != "" && other.Group == j.flow.Group)
}

// inOrder stops a write that newer data has overtaken.
func (t task) inOrder() bool {
	if t.delivery.Forced || t.flow.Late == config.LateDeliver || t.markAbove(t.step) == nil {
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
	e := t.event
	mark := &models.Mark{
		EntityKey: e.EntityKey, System: t.row.System, Flow: t.flow.Name, FlowGroup: t.flow.Group, Part: e.Part, Scale: e.Position().Scale(),
	}
	at := slices.IndexFunc(t.entityMarks, func(m *models.Mark) bool {
		return m.System == mark.System && m.Flow == mark.Flow && m.FlowGroup == mark.FlowGroup && m.Part == mark.Part && m.Scale == mark.Scale
	})
	if at < 0 {
		t.entityMarks = append(t.entityMarks, mark)
	} else {
		mark = t.entityMarks[at]
	}
	if at < 0 || !mark.Above(e) {
		mark.Sequence, mark.Ties, mark.Arrival, mark.Cancels = e.Sequence, e.Ties, e.ID, e.Cancels()
	}
	mark.WrittenBy, mark.WrittenAt = &e.ID, &t.now
	t.marks.add(mark)
	t.wrote = true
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
		SELECT * FROM steps WHERE system = ANY(@systems) AND writes AND request IS NOT NULL AND delivery_id <> @delivery AND delivery_id IN (
			SELECT id FROM deliveries WHERE event_id = ANY(ARRAY(
				(SELECT id FROM events WHERE entity_key = @entity AND EXISTS (SELECT FROM deliveries WHERE event_id = events.id AND attempts > 0)
					ORDER BY id DESC LIMIT 20)
				UNION SELECT written_by FROM marks WHERE entity_key = @entity AND system = ANY(@systems))))`,
		map[string]any{"systems": models.Array(t.names.Kin(models.SystemName, t.row.System)), "delivery": t.delivery.ID, "entity": t.event.EntityKey}).Scan(&writes).Error)

	var last *models.Step
	ended := func(row *models.Step) time.Time { return *cmp.Or(row.FinishedAt, &t.now) }
	for _, write := range append(writes, t.rows...) {
		if write == t.row || !write.Writes || write.Request == nil || write.Item != t.row.Item || !t.names.Same(models.SystemName, write.System, t.row.System) ||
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
