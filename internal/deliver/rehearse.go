package deliver

import (
	"cmp"
	"net/http"
	"strings"

	"relevo/internal/config"
	"relevo/internal/mapping"
	"relevo/internal/remote"
	"relevo/models"
)

// Rehearsal is the requests that a flow would make for an event.
type Rehearsal struct {
	Flow  *config.Flow
	Calls []RehearsedCall
}

// RehearsedCall is one request of a rehearsal, or why there would be none.
type RehearsedCall struct {
	Step    *config.Step
	Message remote.Message // its Request is nil if the step is skipped or fails
	Lookup  remote.Message
	Once    string
	Spent   bool // its `once` has been used, so nothing would be sent; only Preview tells
	Why     *models.Reason
	// Awaits names the earlier steps whose answers it may use, and that were not given.
	Awaits []string
}

// Failed reports whether the call would become a dead letter whatever the systems answer.
func (c RehearsedCall) Failed() bool {
	return c.Why != nil && !c.Why.Has(models.StepDeclined) && len(c.Awaits) == 0 && !c.needsRefs()
}

func (c RehearsedCall) needsRefs() bool { return strings.Contains(c.Why.Args["expression"], "$refs") }

// Rehearse builds a flow's requests as a delivery would, and sends none. answers
// stand in for the systems', by step.
func Rehearse(flow *config.Flow, event *models.Event, body *models.EventBody, data any, answers map[string]any) Rehearsal {
	vars := EventVars(event, body, data)
	vars["$steps"], vars["$refs"] = map[string]any{}, map[string]any{}
	return rehearse(flow, flow.Steps, body, vars, answers)
}

func rehearse(flow *config.Flow, steps []*config.Step, body *models.EventBody, vars mapping.Vars, answers map[string]any) Rehearsal {
	r, data := Rehearsal{Flow: flow}, vars["$body"]
	results, _ := vars["$steps"].(map[string]any)
	refs, _ := vars["$refs"].(map[string]any)
	var unanswered []string
	for _, step := range steps {
		items, why := Items(step, data, vars)
		if len(items) == 0 {
			r.Calls = append(r.Calls, RehearsedCall{Step: step, Why: cmp.Or(why, models.Because(models.StepDeclined)), Awaits: unanswered})
			continue
		}
		for _, item := range items {
			call := rehearseCall(step, body, data, vars.With("$item", item))
			call.Awaits = unanswered
			r.Calls = append(r.Calls, call)
		}

		answer, given := answers[step.Name]
		if !given {
			if step.ResultUsed {
				unanswered = append(unanswered, step.Name)
			}
			continue
		}
		result, reference, why := Outcome(step, answer, vars.With("$status", http.StatusOK))
		if why = cmp.Or(step.Request.Expect.Schema.Check(answer), why); why != nil {
			r.Calls = append(r.Calls, RehearsedCall{Step: step, Why: why})
		}
		if results[step.Name] = result; step.Each != nil {
			results[step.Name] = []any{result}
		}
		if reference != "" {
			refs[step.System.Name] = reference
		}
	}
	return r
}

func rehearseCall(step *config.Step, asCame *models.EventBody, data any, vars mapping.Vars) (call RehearsedCall) {
	call.Step = step
	if call.Message, call.Why = remote.Build(step.System, &step.Request, data, vars, asCame); call.Why != nil {
		return call
	}
	if step.Once != nil {
		call.Once, call.Why = step.Once.Key(data, vars)
	}
	if step.Lookup != nil && call.Why == nil {
		call.Lookup, call.Why = remote.Build(step.System, &step.Lookup.Request, data, vars, nil)
	}
	return call
}
