package flow

import (
	"slices"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// Inquiry is how to check a person's word that a write's record is in its system.
type Inquiry struct {
	Subject Subject
	Flow    *config.Flow
	Step    *config.Step
	Vars    mapping.Vars
	// Lookups has a request for each of the step's places. With none, Impossible says why.
	Lookups    []remote.Message
	Impossible *models.Reason
	Mask       func(why *models.Reason, answer any) *models.Reason
}

// Inquire builds the lookups of one of a delivery's steps. The result has no changes.
func Inquire(env Env, work Work, step *config.Step) (Result, Inquiry) {
	t := newTurn(env, work)
	row := t.findRow(func(row *models.Step) bool { return row.Name == step.Name && !row.Undo })
	if row == nil {
		row = &models.Step{}
	}
	return t.unchanged(), t.inquire(step, row)
}

// InquireOfLetter is Inquire for the step of the delivery's letter. Its Step is nil if there is none to resolve.
func InquireOfLetter(env Env, work Work) (Result, Inquiry) {
	t := newTurn(env, work)
	if t.resolveObstacle() != nil {
		return t.unchanged(), Inquiry{}
	}
	return t.unchanged(), t.inquire(t.stepOf(t.letterRow()), t.letterRow())
}

func (t *turn) inquire(step *config.Step, row *models.Step) Inquiry {
	q := Inquiry{Subject: t.subject(), Flow: t.flow, Step: step, Vars: t.rowVars(row), Mask: t.masked}
	if step.Lookup == nil {
		q.Impossible = models.Because(models.NoLookup)
		return q
	}
	// A lookup that is built from what is missing would find nothing, and that would pass for absence.
	unanswered := slices.ContainsFunc(step.Uses, func(name string) bool { return mapping.At(q.Vars["$steps"], name) == nil })
	for _, get := range step.Lookup.Gets {
		message, why := remote.Build(step.System, &get.Request, t.input(), q.Vars, nil)
		usesSteps := slices.ContainsFunc(get.Request.Exprs(), func(expr *mapping.Expr) bool { return expr.Uses("$steps") })
		if why != nil || len(t.work.Payload.Body.Body) == 0 || usesSteps && unanswered || step.Each != nil && row.ItemValue == nil {
			q.Lookups, q.Impossible = nil, models.Because(models.NothingToLookBy)
			break
		}
		q.Lookups = append(q.Lookups, message)
	}
	return q
}
