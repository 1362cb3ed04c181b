package flow

import (
	"relevo/internal/config/mapping"
	"relevo/models"
)

// Options is what a person may do about a delivery's open letter.
type Options struct {
	Waivers Waivers // what a manager would have to set aside
	// Each of these is why that action would be refused, and nil if it would not.
	Replay, Waived, Resolve *models.Reason
	// NeedsResult is set if later steps use the result of the letter's step, or
	// later events a reference that only it can give.
	NeedsResult bool
}

// Weigh says what a person may do about a delivery's open letter. Its result has no changes.
func Weigh(env Env, work Work) (Result, Options) {
	t := newTurn(env, work)
	o := Options{Waivers: Waivers{Order: t.supersededNow() != nil, Doubt: work.Letter.InDoubt}}
	o.Replay, o.Waived, o.Resolve = t.replayObstacle(Waivers{}), t.replayObstacle(o.Waivers), t.resolveObstacle()
	o.NeedsResult = o.Resolve == nil && t.needsResult()
	return t.unchanged(), o
}

func (t *turn) resolveObstacle() *models.Reason {
	switch row := t.letterRow(); {
	case row == nil || t.compensated():
		return models.Because(models.NothingToResolve)
	case t.stepOf(row) == nil:
		return t.stepGone()
	case t.flow.Fetches:
		return models.Because(models.NothingToResolve)
	}
	return nil
}

func (t *turn) needsResult() bool {
	row := t.letterRow()
	step := t.stepOf(row)
	return step.ResultUsed || step.ReferenceUsed && t.ownRef(row.System) == nil
}

// Resolve takes a person's word that the letter's step did happen, and queues the delivery to go on from there.
// failed is the trouble of a lookup that should have checked it.
func Resolve(env Env, work Work, result any, by string, failed *models.Reason) (Result, error) {
	t := newTurn(env, work)
	if why := t.resolveObstacle(); why != nil {
		return t.unchanged(), models.Conflict(why)
	}
	row, needed := t.edit(t.letterRow()), t.needsResult()
	step, vars := t.stepOf(row), t.rowVars(row)
	if reference, _ := step.Reference.Text(result, vars); step.Reference != nil && (needed || result != nil) && reference == "" {
		return t.unchanged(), models.Invalid(models.Because(models.ResultNeeded, "expression", step.Reference.Source))
	}
	if needed && mapping.Empty(result) {
		return t.unchanged(), models.Invalid(models.Because(models.ResultNeeded, "expression", "$steps."+step.Name))
	}
	if row.Request == nil { // it was made by hand, and its business key is taken all the same
		row.Request = &models.Request{Method: step.Request.Method}
		if step.Once != nil {
			row.OnceHash = t.onceHashAhead(step, row)
		}
	}
	t.releaseHold(row)
	t.succeedWith(step, row, result, vars, models.Because(models.Resolved, "actor", by).After(failed))
	t.resume(models.LetterResolved)
	return t.result(), nil
}

// resume closes the letter, and puts its delivery back in a lane.
func (t *turn) resume(state models.LetterState) {
	t.setLetterState(state)
	t.editLetter().Superseded = false
	t.requeue(t.work.Letter.System)
}

// Discard gives the delivery's letter up. Any doubt stays with its business key.
func Discard(env Env, work Work) Result {
	return setAside(env, work, models.LetterDiscarded, models.Discarded)
}

// Restore opens a discarded letter again.
func Restore(env Env, work Work) Result { return setAside(env, work, models.LetterOpen, models.Dead) }

func setAside(env Env, work Work, letter models.LetterState, delivery models.State) Result {
	t := newTurn(env, work)
	t.setLetterState(letter)
	t.delivery.DueAt = env.Now // by which a commit tells that it has changed
	if t.delivery.State != models.Compensated {
		t.delivery.State = delivery
	}
	return t.result()
}
