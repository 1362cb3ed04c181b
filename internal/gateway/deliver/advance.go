package deliver

import (
	"strconv"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

const (
	maxItems  = 1000 // of a step's `each`
	maxLapses = 5    // workers lost in a row before the delivery is blamed
)

// startTurn records the turn's answer, if it has one, or takes over from a worker that was lost.
func (j *job) startTurn(t *turn, lane *models.Lane) {
	j.use(t.cfg)
	j.lane, j.laneRow, j.mayCall = lane.System, lane, t.sent == nil
	if j.stopped = j.delivery.State == models.Waiting && j.delivery.DueAt.After(j.now); j.stopped {
		return // the lane was woken for a newcomer, which is not its head
	}
	j.delivery.State = models.Waiting

	switch {
	case t.sent != nil:
		j.record(t.sent)
	case lane.Lapses >= maxLapses:
		j.abandon(models.RetriesExhausted, models.Because(models.WorkerCrashed))
	default:
		j.takeOver()
		j.shelved = j.paused() && j.delivery.State == models.Waiting
		j.stopped = j.stopped || j.shelved || j.systemPaused() || j.awaitsName(t.blocked) || j.awaitsFormerLane()
	}
	if lane.Lapses > 0 && (t.sent != nil || j.letter != nil) {
		j.check(j.tx.Model(lane).Update("lapses", 0).Error)
	}
}

// advance moves each delivery on until it has a request to make, must wait, or has ended.
func (b *batch) advance() {
	for jobs := b.jobs; len(jobs) > 0 && b.err == nil; jobs = b.reserveOnces() {
		for _, j := range jobs {
			for !j.stopped && !j.claiming && j.err == nil {
				j.move()
			}
		}
	}
}

// present names the step that the delivery is at.
func (j *job) present() string {
	if len(j.delivery.Redo) > 0 {
		return j.delivery.Redo[0]
	}
	return j.delivery.Step
}

// move makes one move.
func (j *job) move() {
	step := j.flow.Step(j.present())
	if step == nil {
		j.leaveUnknown()
		return
	}
	if j.delivery.Undoing {
		j.moveBack()
		return
	}
	if len(j.rowsOf(step.Name)) == 0 {
		j.enter(step)
		return
	}
	row := j.findRow(func(r *models.Step) bool { return r.Name == step.Name && !r.Undo && !r.Finished() })
	switch {
	case row == nil:
		j.pass(step)
	case row.System != step.System.Name:
		j.moveRow(step, row)
	default:
		j.task(step, row).proceed()
	}
}

// enter opens a step. That waits for its turn in the step's lane, since the
// deliveries ahead may still change $refs.
func (j *job) enter(step *config.Step) {
	if inTurn := j.mayCall && j.lane == step.System.Name; !inTurn && !j.canPassBy(step) {
		j.queue(step.System.Name)
		return
	}
	if len(j.rows) == 0 && !j.begin(step) {
		return
	}
	items, why := Items(step, j.input(), j.vars())
	switch {
	case why != nil:
		j.addRow(step, 0, nil).fail(models.MappingFailed, j.masked(why, nil))
	case len(items) == 0:
		j.addRow(step, 0, nil).end(models.StepSkipped, models.Because(models.StepDeclined))
	case step.Each == nil:
		j.addRow(step, 0, nil)
	default:
		for i, item := range items {
			j.addRow(step, i, mapping.Encode(item))
		}
	}
}

// canPassBy spares a step that has nothing to send the wait for a system that
// may be down, as long as the delivery overtakes no other by that.
func (j *job) canPassBy(step *config.Step) bool {
	if step.When == nil || step.When.Uses("$refs") || step.Each.Uses("$refs") {
		return false
	}
	if items, why := Items(step, j.input(), j.vars()); why != nil || len(items) > 0 {
		return false
	}
	var ahead int64
	if step.System.Name != j.lane {
		j.check(j.tx.Model(&models.Lane{}).Where("system = ? AND entity_key = ?", step.System.Name, j.event.EntityKey).Count(&ahead).Error)
	}
	return ahead == 0
}

// Items gives a step's $item for each call that it makes: none if its `when` is
// false, and one null if it has no `each`.
func Items(step *config.Step, input any, vars mapping.Vars) (items []any, why *models.Reason) {
	perItem := step.Each != nil && step.When.Uses("$item")
	if !perItem {
		if holds, why := step.When.Holds(input, vars); !holds {
			return nil, why
		}
	}
	if step.Each == nil {
		return []any{nil}, nil
	}
	all, why := step.Each.All(input, vars)
	if len(all) > maxItems {
		return nil, step.Each.Failed("it gave more than " + strconv.Itoa(maxItems) + " items")
	}
	if !perItem {
		return all, why
	}
	for _, item := range all {
		if holds, why := step.When.Holds(input, vars.With("$item", item)); why != nil {
			return nil, why
		} else if holds {
			items = append(items, item)
		}
	}
	return items, why
}

// begin checks what must hold before a flow's first step.
func (j *job) begin(first *config.Step) bool {
	if j.repeatsFormerKey() || !j.delivery.Forced && j.awaitsFlow(first) {
		return false
	}
	holds, why := j.flow.When.Holds(j.input(), j.vars())
	if why != nil {
		j.park(first, nil, models.MappingFailed, j.masked(why, nil))
	} else if !holds {
		j.close(models.Skipped, models.Because(models.FlowDeclined))
	}
	return holds
}

// pass leaves a step whose rows have all ended.
func (j *job) pass(step *config.Step) {
	next := j.flow.Index(step.Name) + 1
	switch {
	case len(j.delivery.Redo) > 0:
		j.delivery.Redo = j.delivery.Redo[1:]
	case next < len(j.flow.Steps):
		j.delivery.Step = j.flow.Steps[next].Name
	default:
		j.finish()
	}
}

// finish ends a delivery that has been through all its steps.
func (j *job) finish() {
	if row := j.findRow(func(r *models.Step) bool { return r.State == models.StepFailed }); row != nil {
		j.park(j.flow.Step(row.Name), row, row.Cause, row.Reason) // it failed with `on_failure: continue`
		return
	}
	if j.flow.Fetches {
		j.finishFetch()
		return
	}

	var why *models.Reason
	acted, wrote := false, false
	for _, row := range j.rows {
		done := row.State == models.StepDone
		acted, wrote = acted || done, wrote || done && row.Writes
		if row.Reason.Has(models.OnceDiffers) || why == nil && row.Reason.Has(models.OnceReused, models.Unchanged, models.Late) {
			why = row.Reason
		}
	}
	switch dropped := why.Has(models.Unchanged, models.Late); {
	case dropped && !wrote:
		j.close(models.Skipped, why)
	case !acted:
		j.close(models.Skipped, models.Because(models.AllDeclined))
	case dropped:
		j.close(models.Done, nil)
	default:
		j.close(models.Done, why)
	}
	if j.delivery.State == models.Done {
		j.tallies.Count(models.TallyDelivered, j.delivery.System, j.now.Sub(j.event.ReceivedAt))
	}
	j.wrote = j.wrote || wrote
	j.noteFlowDone()
}

func (j *job) finishFetch() {
	row := j.rows[0]
	if row.State == models.StepSkipped {
		j.close(models.Skipped, row.Reason)
		return
	}
	outcome, err := j.fetched(j.tx, j.flow.Source, j.event, j.body, decoded(row.Result))
	j.check(err)
	row.Result = nil // it lives on as the event
	j.steps.add(row)
	j.close(models.Done, outcome)
}
