package deliver

import (
	"cmp"
	"time"

	"relevo/internal/config"
	"relevo/models"
)

// fail ends a row that is known not to have been applied, as `on_failure` says.
func (t task) fail(cause models.Cause, why *models.Reason) {
	t.freeOnce(t.row)
	if t.step.OnFailure == config.Park {
		t.parkRow(cause, why)
		return
	}
	t.end(models.StepFailed, why)
	t.row.Cause, t.delivery.Undoing = cause, t.step.OnFailure == config.Compensate
}

func (t task) lastTrouble() *models.Reason {
	return cmp.Or(t.row.Reason, t.delivery.Reason, models.Because(models.ConnectionCut))
}

// parkInDoubt parks whatever `on_failure` says. The letter keeps the cause of a
// later failure only where nobody has to find out what happened.
func (t task) parkInDoubt(why *models.Reason) {
	cause := t.row.Cause
	if harmless := t.step.Repeatable || (t.keyed() || t.isAbsent()) && cause != models.Refused; !harmless || cause == "" {
		cause = models.OutcomeUnknown
	}
	t.parkRow(cause, why)
}

func (t task) parkRow(cause models.Cause, why *models.Reason) {
	if t.row.Undo && !t.row.InDoubt() {
		t.abortUndo()
	}
	if t.row.Undo && cause != models.OutcomeUnknown && cause != models.ContractDrift {
		cause = models.UndoFailed
	}
	t.end(models.StepFailed, why)
	t.row.Cause, t.row.Absence = cause, nil
	t.park(t.step, t.row, cause, why)
}

// park makes the delivery a dead letter. step is nil if the config has lost it,
// and row if it never got as far as one.
func (j *job) park(step *config.Step, row *models.Step, cause models.Cause, why *models.Reason) {
	d, e := j.delivery, j.event
	j.close(models.Dead, why)
	j.letter = &models.DeadLetter{
		EventID: e.ID, DeliveryID: &d.ID, Source: e.Source, Entity: e.Entity, EntityKey: e.EntityKey,
		Flow: d.Flow, Step: j.present(), System: d.System,
		Cause: cause, Reason: *why, State: models.LetterOpen, Owner: j.cfg.Owner, CreatedAt: j.now,
	}
	if row != nil {
		j.letter.StepID, j.letter.Step, j.letter.System, j.letter.InDoubt = &row.ID, row.Name, row.System, row.InDoubt()
	}
	if step != nil {
		j.letter.Owner = j.flow.OwnerOf(step)
	}
	j.tallies.Count(models.TallyDead, j.letter.System, 0)
}

// leaveUnknown leaves a step that this node does not know to one that does.
func (j *job) leaveUnknown() {
	if j.knownElsewhere("steps", j.delivery.Flow+"/"+j.present()) {
		// With an attempt open it stays at the head, so that nothing passes a write in doubt.
		wait := models.WaitNode
		if j.findRow(func(r *models.Step) bool { return r.OpenAttempt != nil }) != nil {
			wait = models.WaitTurn
		}
		j.wait(wait, nil, time.Second)
		return
	}
	j.abandon(models.MappingFailed, j.stepGone())
}

func (j *job) stepGone() *models.Reason {
	return models.Because(models.StepGone, "flow", j.delivery.Flow, "step", j.present())
}

// moveRow follows a step that the config has given to another system, or whose system has a new name.
func (j *job) moveRow(step *config.Step, row *models.Step) {
	if j.stepOf(row) != nil {
		j.task(step, row).row.System = step.System.Name
		return
	}
	if row.InDoubt() || row.OpenAttempt != nil {
		j.abandon(models.MappingFailed, j.stepGone())
		return
	}
	j.freeOnce(row)
	j.replace(row)
	j.addRow(step, row.Item, row.ItemValue)
}

// abandon parks a delivery without running any of its expressions.
func (j *job) abandon(cause models.Cause, why *models.Reason) {
	row := j.findRow(func(r *models.Step) bool { return !r.Finished() })
	if row == nil {
		j.park(j.flow.Step(j.present()), nil, cause, why)
		return
	}
	t := j.task(j.stepOf(row), row)
	if row.OpenAttempt != nil {
		if attempt := j.closeOpenAttempt(row); row.Writes && attempt.Purpose == models.Send {
			row.DoubtFrom = &attempt.Deadline
		}
	}
	if !row.InDoubt() {
		j.freeOnce(row)
	} else if cause = models.OutcomeUnknown; j.flow != nil {
		t.raiseMark()
	}
	t.parkRow(cause, why)
}
