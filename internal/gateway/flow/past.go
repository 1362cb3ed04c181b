package flow

import (
	"slices"

	"relevo/models"
)

// This file lets a rehearsal put a delivery back where it stood.

// Recall adds the mark and the reference that a stored row of an event has left.
func (m *Memory) Recall(event *models.Event, flow string, row *models.Step) {
	if wroteItself(row) || row.InDoubt() || row.State == models.StepUndone || row.Reason.Has(models.Unchanged) {
		m.raiseMark(event, row.System, flow, "", row.CreatedAt)
	}
	if row.State == models.StepDone && row.Reference != "" {
		ref := models.Ref{EntityKey: event.EntityKey, System: row.System, Source: event.Source, Value: row.Reference}
		m.Refs = append(slices.DeleteFunc(m.Refs, ref.SameKey), ref)
	}
}

// Assume is Record for a call whose answer never came, and whose result a lookup or a person has given since.
func Assume(env Env, work Work, call *Call, result []byte) Result {
	t := newTurn(env, work)
	t.lane, t.delivery.State = work.Lane.System, models.Waiting
	row := t.edit(t.findRow(func(row *models.Step) bool { return row.ID == call.Attempt.StepID }))
	row.OpenAttempt = nil
	t.succeedWith(t.stepOf(row), row, decoded(result), t.rowVars(row), nil)
	t.run()
	return t.result()
}
