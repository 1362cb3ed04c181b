package deliver

import (
	"slices"
	"time"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// A job is one delivery in a batch, with all that its rules need.
type job struct {
	*batch
	*cargo
	delivery    *models.Delivery
	wasUnderWay bool // when it was loaded
	rows        []*models.Step
	entityMarks []*models.Mark
	entityRefs  []*models.Ref

	cfg     *config.Config
	flow    *config.Flow // nil if this node does not know it
	lane    string       // the system whose lane is held
	laneRow *models.Lane
	mayCall bool // the lease has not been used for a request yet

	// What the turn came to:
	once     *models.Once // the present row's business key, as the batch has just read it
	claiming bool         // it waits for that
	stopped  bool
	wrote    bool // so its entity's dead letters may be superseded
	flowNews flowNews
	shelved  bool
	call     *call
	letter   *models.DeadLetter
	heard    remote.Verdict
}

// A task is a row of steps, with the config that it follows.
type task struct {
	*job
	step *config.Step
	row  *models.Step
}

// task marks the row as changed, which it nearly always is about to be.
func (j *job) task(step *config.Step, row *models.Step) task {
	j.steps.add(row)
	return task{j, step, row}
}

func (j *job) use(cfg *config.Config) {
	j.cfg = cfg
	j.flow = j.flowNamed(j.delivery.Flow)
}

// flowNamed finds a flow by any name that it has had. It is nil if this node does not know it.
func (j *job) flowNamed(name string) *config.Flow {
	for _, kin := range j.names.Kin(models.FlowName, name) {
		if flow := j.cfg.Flow(kin); flow != nil {
			return flow
		}
	}
	return nil
}

// stepOf finds a row's config. It is nil if the config has changed under the row.
func (j *job) stepOf(row *models.Step) *config.Step {
	step := j.flow.Step(row.Name)
	switch {
	case step == nil || !j.names.Same(models.SystemName, step.System.Name, row.System):
		return nil
	case row.Undo:
		return step.Undo
	}
	return step
}

func (j *job) rowsOf(name string) (rows []*models.Step) {
	for _, row := range j.rows {
		if row.Name == name && !row.Undo {
			rows = append(rows, row)
		}
	}
	return rows
}

func (j *job) findRow(test func(*models.Step) bool) *models.Step {
	if at := slices.IndexFunc(j.rows, test); at >= 0 {
		return j.rows[at]
	}
	return nil
}

func (j *job) addRow(step *config.Step, item int, value []byte) task {
	row := &models.Step{
		ID: j.newID(), DeliveryID: j.delivery.ID, Name: step.Name, Item: item, ItemValue: value,
		System: step.System.Name, Writes: !step.Read, State: models.StepPending, CreatedAt: j.now,
	}
	j.rows = append(j.rows, row)
	return j.task(step, row)
}

// replace makes a row history.
func (j *job) replace(row *models.Step) {
	row.Replaced = true
	j.steps.add(row)
	j.rows = slices.DeleteFunc(j.rows, func(r *models.Step) bool { return r == row })
}

func (t task) end(state models.StepState, why *models.Reason) {
	t.row.State, t.row.Reason, t.row.FinishedAt = state, why, &t.now
}

// wait ends the turn. The delivery's next is due after a while.
func (j *job) wait(what models.Wait, why *models.Reason, while time.Duration) {
	j.delivery.Wait, j.delivery.Reason, j.delivery.DueAt = what, why, j.now.Add(while)
	j.stopped = true
}

// queue ends the turn, and puts the delivery in a system's lane.
func (j *job) queue(system string) {
	j.wait(models.WaitTurn, nil, 0)
	if j.delivery.System = system; system != j.lane {
		j.opened = append(j.opened, laneKey{system, j.delivery.EntityKey})
	}
}

// close ends the delivery.
func (j *job) close(state models.State, why *models.Reason) {
	j.wait(models.WaitTurn, why, 0)
	j.delivery.State, j.delivery.FinishedAt, j.delivery.Forced = state, &j.now, false
}

// vars are the variables of the flow's expressions, as things stand.
func (j *job) vars() mapping.Vars {
	results := map[string]any{}
	for _, row := range j.rows {
		if step := j.flow.Step(row.Name); row.Undo || step == nil || row.Name == j.present() && !j.delivery.Undoing {
			continue
		} else if row.ItemValue == nil {
			results[row.Name] = decoded(row.Result)
		} else {
			items, _ := results[row.Name].([]any)
			results[row.Name] = append(items, decoded(row.Result))
		}
	}
	refs := map[string]any{}
	for _, ref := range j.entityRefs {
		systems := j.names.Kin(models.SystemName, ref.System)
		// Two shops may both have an order 1001, so a source that makes its own uses no other's.
		if j.names.Same(models.SourceName, ref.Source, j.event.Source) || !slices.ContainsFunc(systems, j.flow.Source.Refers) {
			for _, system := range systems {
				refs[system] = ref.Value
			}
		}
	}
	vars := EventVars(j.event, j.body, j.input())
	vars["$steps"], vars["$refs"] = results, refs
	return vars
}

// vars adds $item. The undo of one item sees that item's result in place of the list.
func (t task) vars() mapping.Vars {
	vars := t.job.vars()
	if t.row.ItemValue == nil {
		return vars
	}
	vars["$item"] = decoded(t.row.ItemValue)
	if results, ok := vars["$steps"].(map[string]any); ok && t.row.Undo {
		results[t.row.Name] = decoded(t.original().Result)
	}
	return vars
}

// references are the ids that this delivery has been given, by system; null for one that it has undone.
func (j *job) references() map[string]any {
	refs := map[string]any{}
	for _, row := range j.rows {
		switch {
		case row.Reference == "":
		case row.State == models.StepDone:
			refs[row.System] = row.Reference
		case row.State == models.StepUndone && refs[row.System] == nil:
			refs[row.System] = nil
		}
	}
	return refs
}

// masked takes what is private out of a reason, knowing the event, the steps'
// results and the answer that it is about.
func (j *job) masked(why *models.Reason, answer any) *models.Reason {
	if why == nil || len(why.Args) == 0 {
		return why
	}
	masker := mask.ForEvent(j.cfg.Source(j.event.Source), *j.body)
	for _, row := range j.rows {
		masker.Value(decoded(row.Result))
	}
	masker.Value(answer)
	return masker.Reason(why)
}
