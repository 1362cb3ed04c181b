package deliver

import (
	"cmp"
	"slices"

	"relevo/models"
)

// moveBack makes one move of a compensation, which undoes writes last first.
func (j *job) moveBack() {
	if row := j.findRow(func(r *models.Step) bool { return r.Undo && !r.Finished() }); row != nil {
		if step := j.stepOf(row); step != nil {
			row.System = step.System.Name
			j.task(step, row).proceed()
		} else {
			j.abandon(models.MappingFailed, j.stepGone())
		}
		return
	}
	var applied []*models.Step
	for _, row := range j.rows {
		if j.undoable(row) {
			applied = append(applied, row)
		}
	}
	if len(applied) == 0 {
		j.finishCompensation()
		return
	}

	last := slices.MaxFunc(applied, func(a, b *models.Step) int { return cmp.Compare(a.ID, b.ID) })
	if system := j.stepOf(last).System.Name; !j.mayCall || j.lane != system {
		j.queue(system)
		return
	}
	t := j.addRow(j.stepOf(last).Undo, last.Item, last.ItemValue)
	t.row.Undo = true
	if last.OnceHash == nil {
		return
	}
	taken := j.onceOf(last).Where("step_id = ? AND NOT shared", last.ID).
		Updates(map[string]any{"state": models.OnceUndoing, "step_id": t.row.ID})
	if j.check(taken.Error); taken.RowsAffected == 0 {
		t.end(models.StepSkipped, models.Because(models.OnceShared))
	}
}

// undoable reports whether this delivery applied a write itself, and has yet to see to its undo.
func (j *job) undoable(row *models.Step) bool {
	step := j.stepOf(row)
	return !row.Undo && row.State == models.StepDone && step != nil && step.Undo != nil &&
		!row.Reason.Has(models.FoundExisting, models.OnceReused, models.OnceDiffers) &&
		j.findRow(func(r *models.Step) bool { return r.Undo && r.Name == row.Name && r.Item == row.Item }) == nil
}

// original is the write that an undo row undoes.
func (t task) original() *models.Step {
	return t.findRow(func(r *models.Step) bool { return !r.Undo && r.Name == t.row.Name && r.Item == t.row.Item })
}

func (t task) confirmUndo() {
	original := t.original()
	original.State = models.StepUndone
	t.steps.add(original)
	if original.OnceHash != nil {
		t.check(t.onceOf(original).Where("state = 'undoing' OR step_id = ? AND NOT shared", original.ID).Delete(&models.Once{}).Error)
	}
	if ref := t.ownRef(); ref != nil && ref.Value == original.Reference {
		t.entityRefs = slices.DeleteFunc(t.entityRefs, func(r *models.Ref) bool { return r == ref })
		t.check(t.tx.Delete(ref).Error)
	}
}

// abortUndo lets others reuse a write again, since its undo did not happen.
func (t task) abortUndo() {
	if original := t.original(); original.OnceHash != nil {
		t.check(t.onceOf(original).Where("state = 'undoing'").
			Updates(map[string]any{"state": models.OnceApplied, "step_id": original.ID}).Error)
	}
}

// finishCompensation leaves a letter too, since the event's fact has not happened.
func (j *job) finishCompensation() {
	failed := j.findRow(func(r *models.Step) bool { return r.Name == j.present() && !r.Undo && r.State == models.StepFailed })
	j.delivery.Undoing = false
	j.park(j.flow.Step(failed.Name), failed, failed.Cause, failed.Reason)
	if j.compensated() {
		j.delivery.State = models.Compensated
	}
}

func (j *job) compensated() bool {
	return !j.delivery.Undoing && j.findRow(func(r *models.Step) bool { return r.State == models.StepUndone }) != nil
}
