package flow

import (
	"slices"
	"time"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// A turn is one run of the rules over a copy of a Work.
type turn struct {
	env  Env
	work Work
	out  Result

	delivery *models.Delivery // in work
	event    *models.Event
	flow     *config.Flow // nil if the config does not have it
	names    models.Names
	tables   mapping.Tables

	built []*models.Step // the rows whose requests it has made

	lane     string // the system whose lane is held, if one is
	mayCall  bool
	answered *Call // that the turn records
	stopped  bool  // the delivery has a call to make, must wait, or has ended
	lastID   int64
}

func newTurn(env Env, work Work) *turn {
	t := &turn{env: env, work: work, event: work.Payload.Event, names: env.Conditions.Names, lastID: env.FirstID - 1}
	t.work.Steps = slices.Clone(work.Steps)
	t.work.Memory.Marks, t.work.Memory.Refs = slices.Clone(work.Memory.Marks), slices.Clone(work.Memory.Refs)
	t.delivery, t.tables = &t.work.Delivery, work.Facts.Rows.Tables()
	t.flow = t.env.Flow(t.delivery.Flow)
	return t
}

// newTurnInLane is for the delivery at the head of a leased lane.
func newTurnInLane(env Env, work Work) *turn {
	t := newTurn(env, work)
	t.lane, t.delivery.State = work.Lane.System, models.Waiting
	return t
}

// result ends the turn. Of its facts, only the business keys that it went by are kept for the next.
func (t *turn) result() Result {
	t.out.Work, t.out.NeedsRows = t.work, t.tables.Unread
	t.out.Work.Facts = Facts{}
	if len(t.out.Changes.Onces) > 0 {
		t.out.Work.Facts.Onces = make(map[OnceKey]*models.Once, len(t.out.Changes.Onces))
	}
	for key, change := range t.out.Changes.Onces {
		t.out.Work.Facts.Onces[key] = change.After
	}
	return t.out
}

// unchanged ends a turn that has nothing to store.
func (t *turn) unchanged() Result {
	t.out.Changes.None = true
	return t.result()
}

func (t *turn) newID() int64 {
	t.lastID++
	return t.lastID
}

// Flow finds a flow by any name that it has had. It is nil if the config does not have it.
func (e Env) Flow(name string) *config.Flow {
	for _, kin := range e.Conditions.Names.Kin(models.FlowName, name) {
		if flow := e.Config.Flow(kin); flow != nil {
			return flow
		}
	}
	return nil
}

// PresentStep names the step that a delivery is at.
func PresentStep(d *models.Delivery) string {
	if len(d.Redo) > 0 {
		return d.Redo[0]
	}
	return d.Step
}

func (t *turn) present() string { return PresentStep(t.delivery) }

// stepOf finds a row's config. It is nil if the config has changed under the row.
func (t *turn) stepOf(row *models.Step) *config.Step {
	step := t.flow.Step(row.Name)
	switch {
	case step == nil || !t.names.Same(models.SystemName, step.System.Name, row.System):
		return nil
	case row.Undo:
		return step.Undo
	}
	return step
}

// findRow gives the first row that passes a test. To change it, call edit.
func (t *turn) findRow(test func(*models.Step) bool) *models.Step {
	if at := slices.IndexFunc(t.work.Steps, test); at >= 0 {
		return t.work.Steps[at]
	}
	return nil
}

func (t *turn) hasRow(test func(*models.Step) bool) bool { return t.findRow(test) != nil }

func (t *turn) rowsOf(name string) (rows []*models.Step) {
	for _, row := range t.work.Steps {
		if row.Name == name && !row.Undo {
			rows = append(rows, row)
		}
	}
	return rows
}

// edit gives the turn's own copy of a row, which will be stored.
func (t *turn) edit(row *models.Step) *models.Step {
	isRow := func(other *models.Step) bool { return other.ID == row.ID }
	if at := slices.IndexFunc(t.out.Changes.Steps, isRow); at >= 0 {
		return t.out.Changes.Steps[at]
	}
	own := new(*row)
	t.work.Steps[slices.IndexFunc(t.work.Steps, isRow)] = own
	t.out.Changes.Steps = append(t.out.Changes.Steps, own)
	return own
}

func (t *turn) editRowOf(call *Call) *models.Step {
	return t.edit(t.findRow(func(row *models.Step) bool { return row.ID == call.Attempt.StepID }))
}

func (t *turn) addRow(step *config.Step, item int, value []byte) *models.Step {
	row := &models.Step{
		ID: t.newID(), DeliveryID: t.delivery.ID, Name: step.Name, Item: item, ItemValue: value,
		System: step.System.Name, Writes: !step.Read, State: models.StepPending, CreatedAt: t.env.Now,
	}
	t.work.Steps, t.out.Changes.Steps = append(t.work.Steps, row), append(t.out.Changes.Steps, row)
	return row
}

// replaceRows makes history of the rows that pass a test.
func (t *turn) replaceRows(test func(*models.Step) bool) {
	for _, row := range t.work.Steps {
		if test(row) {
			t.edit(row).Replaced = true
		}
	}
	t.work.Steps = slices.DeleteFunc(t.work.Steps, func(row *models.Step) bool { return row.Replaced })
}

func (t *turn) endRow(row *models.Step, state models.StepState, why *models.Reason) {
	row.State, row.Reason, row.FinishedAt = state, why, new(t.env.Now)
}

// messageOf gives what one of the delivery's own rows sends.
func (t *turn) messageOf(row *models.Step) remote.Message {
	if row.AsCame {
		return remote.Message{Request: row.Request, Body: t.work.Payload.AsCame}
	}
	return storedMessage(row)
}

// storedMessage is for a row that has its body, as a Write's does.
func storedMessage(row *models.Step) remote.Message {
	return remote.Message{Request: row.Request, Body: row.Body}
}

// wait ends the turn, and makes the delivery due again after a while.
func (t *turn) wait(what models.Wait, why *models.Reason, while time.Duration) {
	t.delivery.Wait, t.delivery.Reason, t.delivery.DueAt = what, why, t.env.Now.Add(while)
	t.stopped = true
}

// queue ends the turn, and puts the delivery in a system's lane.
func (t *turn) queue(system string) {
	t.wait(models.WaitTurn, nil, 0)
	t.delivery.System = system
}

// requeue puts a delivery that had ended back in a lane.
func (t *turn) requeue(system string) {
	if present := t.env.Config.System(system); present != nil {
		system = present.Name
	}
	t.delivery.State, t.delivery.FinishedAt = models.Waiting, nil
	t.queue(system)
}

// close ends the delivery.
func (t *turn) close(state models.State, why *models.Reason) {
	t.wait(models.WaitTurn, why, 0)
	t.delivery.State, t.delivery.FinishedAt, t.delivery.Forced = state, new(t.env.Now), false
}

// backOff is how long to wait for something that sends no word: the longer it has taken, the longer the pause.
func (t *turn) backOff(since time.Time, longest time.Duration) time.Duration {
	const shortest = 200 * time.Millisecond
	return min(max(t.env.Now.Sub(since)/4, shortest), longest)
}

// masked takes what is private out of a reason. It knows the event, the steps' results,
// the call's secrets and the answer that it is about.
func (t *turn) masked(why *models.Reason, answer any) *models.Reason {
	if why == nil || len(why.Args) == 0 {
		return why
	}
	if t.answered != nil {
		_, wiped := t.answered.Wipe(remote.Answer{}, remote.Verdict{Reason: why})
		why = wiped.Reason
	}
	quoted := []any{answer}
	for _, row := range t.work.Steps {
		quoted = append(quoted, decoded(row.Result))
	}
	return mask.ReasonAbout(t.env.Config.Source(t.event.Source), *t.work.Payload.Body, t.input(), why, quoted...)
}
