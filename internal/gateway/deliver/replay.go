package deliver

import (
	"slices"

	"relevo/internal/config"
	"relevo/models"
)

// ReplayObstacle says which guard stops a replay, if one does.
func (p *Parked) ReplayObstacle(waive Waivers) *models.Reason {
	j := p.j
	if _, found := j.resumeAt(); !found {
		return j.stepGone()
	}
	if p.letter.Superseded && !waive.Order {
		return models.Because(models.LetterSuperseded).After(p.letter.SupersededBy)
	}
	if p.row != nil && p.row.InDoubt() && !waive.Doubt && !p.canSettleDoubt() {
		return models.Because(models.LetterInDoubt)
	}
	return nil
}

// canSettleDoubt reports whether the ordinary path has a safe way on.
func (p *Parked) canSettleDoubt() bool {
	t := task{p.j, p.j.stepOf(p.row), p.row}
	if t.step == nil {
		return false
	}
	if t.row.DriftAttempt != nil || t.safeToResend() || t.step.Lookup != nil {
		return true
	}
	var settled int64
	if t.row.OnceHash != nil { // another delivery with the same write may have found out
		t.check(t.onceOf(t.row).Where("state = 'applied'").Count(&settled).Error)
	}
	return settled > 0
}

// Replay puts the delivery back in its lane. A row in doubt goes on as it was;
// after a clean failure the request is built anew, and the reads before it too.
func (p *Parked) Replay(waive Waivers) error {
	if why := p.ReplayObstacle(waive); why != nil {
		return models.Conflict(why)
	}
	j, row := p.j, p.row
	j.delivery.Forced, j.delivery.Replayed = waive.Order, true
	if row != nil && row.InDoubt() && waive.Doubt {
		p.dropDoubt()
	}
	switch {
	case row != nil && row.InDoubt():
		row.State, row.FinishedAt, row.Cause, row.Tries, row.Looks, row.StaleToken = models.StepPending, nil, "", 0, 0, 0
		j.steps.add(row)
	case j.delivery.Undoing:
		j.replaceWhere(func(r *models.Step) bool { return r.Undo && r.State == models.StepFailed })
	default:
		j.delivery.Step, _ = j.resumeAt()
		j.rewind()
	}
	return p.resume()
}

// dropDoubt takes a manager's word that the write was not applied. That goes for
// every parked row that shares its business key.
func (p *Parked) dropDoubt() {
	t := p.j.task(nil, p.row)
	t.row.DoubtFrom, t.row.DriftAttempt = nil, nil
	if t.row.Undo {
		t.abortUndo()
	} else if t.row.OnceHash != nil {
		t.check(t.onceOf(t.row).
			Where("state = 'reserved' AND EXISTS (SELECT FROM steps WHERE id = step_id AND state = 'failed')").
			Delete(&models.Once{}).Error)
	}
}

// resumeAt names the step to go on from. If that has left the config, it is the
// first that has not run, unless a finished write can't be found there either:
// under its new name it would be made again.
func (j *job) resumeAt() (name string, found bool) {
	if j.flow == nil {
		return "", false
	}
	if j.flow.Step(j.delivery.Step) != nil {
		return j.delivery.Step, true
	}
	next := 0
	for _, row := range j.rows {
		at := j.flow.Index(row.Name)
		if row.State == models.StepDone && row.Writes && at < 0 {
			return "", false
		}
		if row.State == models.StepDone && row.Writes {
			next = max(next, at+1)
		}
	}
	return j.flow.Steps[min(next, len(j.flow.Steps)-1)].Name, !j.delivery.Undoing
}

// rewind makes history of what a replay runs again: what failed or was undone,
// every read, and what was skipped since the last finished write. The only finished
// write among them is a find-or-create of a shared record, which its `once` guards.
func (j *job) rewind() {
	j.replaceWhere(func(r *models.Step) bool { return r.Undo || j.flow.Step(r.Name) == nil && r.State != models.StepDone })
	upTo, redo := j.flow.Index(j.delivery.Step), j.delivery.Redo
	j.delivery.Redo = nil
	afterLastWrite := true
	for i, step := range slices.Backward(j.flow.Steps[:upTo+1]) {
		rows := j.rowsOf(step.Name)
		has := func(states ...models.StepState) bool {
			return slices.ContainsFunc(rows, func(r *models.Step) bool { return slices.Contains(states, r.State) })
		}
		again := has(models.StepFailed, models.StepUndone, models.StepPending) || slices.Contains(redo, step.Name)
		if has(models.StepDone) && j.findsOrCreatesShared(step) {
			again = true
			j.replaceWhere(func(r *models.Step) bool { return r.Name == step.Name })
		} else if wrote := !step.Read && has(models.StepDone); wrote {
			afterLastWrite = false
			j.renewItems(step, rows)
		} else if again = again || step.Read || afterLastWrite && len(rows) > 0; again {
			j.replaceWhere(func(r *models.Step) bool { return r.Name == step.Name })
		}
		if again && i < upTo {
			j.delivery.Redo = slices.Insert(j.delivery.Redo, 0, step.Name)
		}
	}
}

// renewItems gives new rows to the items of a step that are not finished.
func (j *job) renewItems(step *config.Step, rows []*models.Step) {
	for _, row := range rows {
		if row.State == models.StepFailed || row.State == models.StepUndone {
			j.replace(row)
			j.addRow(step, row.Item, row.ItemValue)
		}
	}
}

func (j *job) replaceWhere(test func(*models.Step) bool) {
	for _, row := range slices.Clone(j.rows) {
		if test(row) {
			j.replace(row)
		}
	}
}
