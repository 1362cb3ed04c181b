// Package drill is what people see of the failure drills: their reports, and the
// board that starts them. The drills themselves are in demo/drills.
package drill

import (
	"slices"
	"time"
)

// Names lists the drills, in the order that they are told.
var Names = []string{"lost-answer", "duplicates", "out-of-order", "timeout", "incompatible", "partial-failure", "lost-webhook", "poll", "killed"}

// State is how far a drill has got.
type State string

// The states of a drill.
const (
	Waiting State = "waiting"
	Running State = "running"
	Passed  State = "passed"
	Failed  State = "failed"
)

// Aspect is one of the four things that every drill checks.
type Aspect string

// The aspects.
const (
	Systems  Aspect = "systems"  // what the shop, the ERP and the CRM hold
	Answer   Aspect = "answer"   // what the sender was told
	Record   Aspect = "record"   // the idempotency record
	Recovery Aspect = "recovery" // that the work can be finished
)

// Aspects lists them.
var Aspects = []Aspect{Systems, Answer, Record, Recovery}

// Step is a line of a drill's story: something that is done or, with an aspect, a check.
type Step struct {
	Says     string   // a message, so that each reader gets it in their own language
	Args     []string // pairs of name and value
	Aspect   Aspect
	Expected string
	Found    string
}

// Failed reports whether the step is a check that did not hold.
func (s Step) Failed() bool { return s.Found != s.Expected }

// Report is a drill's story so far.
type Report struct {
	Name    string
	State   State
	Steps   []Step
	Trouble string // why it could not go on
	Took    time.Duration
}

// Ended reports whether the drill has passed or failed.
func (r Report) Ended() bool { return r.State == Passed || r.State == Failed }

// Holds reports whether an aspect was checked, and found as expected every time.
func (r Report) Holds(aspect Aspect) bool {
	checks := slices.DeleteFunc(slices.Clone(r.Steps), func(s Step) bool { return s.Aspect != aspect })
	return len(checks) > 0 && !slices.ContainsFunc(checks, Step.Failed)
}

// End gives the verdict. A drill that left an aspect unchecked has failed.
func (r *Report) End(trouble error) {
	r.State = Passed
	if trouble != nil {
		r.State, r.Trouble = Failed, trouble.Error()
	}
	for _, aspect := range Aspects {
		if !r.Holds(aspect) {
			r.State = Failed
		}
	}
}

// Count is how many of the reports are in one of the states.
func Count(reports []Report, states ...State) (n int) {
	for _, report := range reports {
		if slices.Contains(states, report.State) {
			n++
		}
	}
	return n
}
