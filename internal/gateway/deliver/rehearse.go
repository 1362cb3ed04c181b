package deliver

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// Rehearsal is the requests that a flow would make for an event.
type Rehearsal struct {
	Flow    *config.Flow
	Calls   []RehearsedCall
	Results map[string]any // $steps, at its end
}

// RehearsedCall is one request of a rehearsal, or why there would be none.
type RehearsedCall struct {
	Step    *config.Step
	Message remote.Message // its Request is nil if the step is skipped or fails
	Lookups []remote.Message
	Once    string
	Spent   bool // its `once` has been used, so nothing would be sent; only Preview tells
	Why     *models.Reason
	// Awaits names the earlier steps whose answers it uses, and that were not given.
	Awaits []string
}

// Failed reports whether the call would become a dead letter whatever the systems answer.
func (c RehearsedCall) Failed() bool {
	return c.Why != nil && !c.Why.Has(models.StepDeclined) && len(c.Awaits) == 0 && !c.needsRefs()
}

func (c RehearsedCall) needsRefs() bool { return strings.Contains(c.Why.Args["expression"], "$refs") }

// Answers are the bodies that stand in for the systems' 200s, by step.
type Answers map[string][]byte

// Rehearse builds a flow's requests as a delivery would, and sends none.
func Rehearse(flow *config.Flow, event *models.Event, body *models.EventBody, data any, answers Answers) Rehearsal {
	vars := EventVars(event, body, data)
	vars["$steps"], vars["$refs"] = map[string]any{}, map[string]any{}
	return rehearse(flow, flow.Steps, body, vars, answers)
}

func rehearse(flow *config.Flow, steps []*config.Step, body *models.EventBody, vars mapping.Vars, answers Answers) Rehearsal {
	r, data := Rehearsal{Flow: flow}, vars["$body"]
	r.Results, _ = vars["$steps"].(map[string]any)
	refs, _ := vars["$refs"].(map[string]any)
	unanswered := map[string]bool{}
	for _, step := range steps {
		awaits := slices.DeleteFunc(slices.Clone(step.Uses), func(name string) bool { return !unanswered[name] })
		items, why := Items(step, data, vars)
		if len(items) == 0 {
			r.Calls = append(r.Calls, RehearsedCall{Step: step, Why: cmp.Or(why, models.Because(models.StepDeclined)), Awaits: awaits})
			unanswered[step.Name] = len(awaits) > 0
			continue
		}
		for _, item := range items {
			call := rehearseCall(step, body, data, vars.With("$item", item))
			call.Awaits = awaits
			r.Calls = append(r.Calls, call)
		}

		answer, given := answers[step.Name]
		if unanswered[step.Name] = !given; !given {
			continue
		}
		result, reference, why := hear(step, answer, vars.With("$item", items[0]))
		if why != nil {
			r.Calls[len(r.Calls)-1].Why = cmp.Or(r.Calls[len(r.Calls)-1].Why, why)
			if len(awaits) == 0 && step.OnFailure != config.Continue {
				return r
			}
		}
		if r.Results[step.Name] = result; step.Each != nil {
			r.Results[step.Name] = []any{result}
		}
		if reference != "" {
			refs[step.System.Name] = reference
		}
	}
	return r
}

// hear judges a made-up answer as a real one is judged.
func hear(step *config.Step, answer []byte, vars mapping.Vars) (result any, reference string, why *models.Reason) {
	question := remote.Ask(step.System, &step.Request, vars)
	question.Reads, question.Needed = step.Read, true
	verdict := remote.Judge(remote.Answer{Status: http.StatusOK, Body: answer, Sent: true}, question, time.Now())
	if verdict.Meaning != models.MeaningDone {
		return nil, "", verdict.Reason
	}
	return Outcome(step, verdict.Data, verdict.Vars)
}

func rehearseCall(step *config.Step, asCame *models.EventBody, data any, vars mapping.Vars) (call RehearsedCall) {
	call.Step = step
	if call.Message, call.Why = remote.Build(step.System, &step.Request, data, vars, asCame); call.Why != nil {
		return call
	}
	if step.Once != nil {
		call.Once, call.Why = step.Once.Key(data, vars)
	}
	for _, get := range cmp.Or(step.Lookup, &config.Lookup{}).Gets {
		if lookup, why := remote.Build(step.System, &get.Request, data, vars, nil); why == nil {
			call.Lookups = append(call.Lookups, lookup)
		} else {
			call.Why = cmp.Or(call.Why, why)
		}
	}
	return call
}
