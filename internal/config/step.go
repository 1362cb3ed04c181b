package config

import (
	"net/http"

	"relevo/internal/mapping"
)

// OnFailure is what a flow does when one of its steps fails cleanly.
type OnFailure string

// The choices for `on_failure`.
const (
	Park       OnFailure = "park"
	Compensate OnFailure = "compensate"
	Continue   OnFailure = "continue"
)

// Step is one call of a flow, or the undo of one.
type Step struct {
	Name    string
	System  *System
	Request Request
	When    *mapping.Expr
	Each    *mapping.Expr
	Read    bool
	// Repeatable is whether the request may be sent again with no key to protect it.
	Repeatable    bool
	Once          *mapping.Template
	Lookup        *Lookup
	SkipUnchanged bool
	OnFailure     OnFailure
	Result        *mapping.Expr
	Reference     *mapping.Expr
	ResultUsed    bool // by a later step, or by an undo that may run
	ReferenceUsed bool // by any flow, as $refs
	Undo          *Step
}

// Lookup finds out whether a write has happened.
type Lookup struct {
	Request Request
	Found   *mapping.Expr
	First   bool
}

const unchosenDoubt = "this write could be doubled after a timeout, so choose what happens then. " +
	"Give the system `idempotency` if it honours keys; or give the step a `lookup` that finds the record; " +
	"or say `repeatable: true` if sending it twice is harmless; or `repeatable: false` to have a person asked"

func (c *Config) readStep(o *object, f *Flow) *Step {
	name := o.need("name", "what the trace and $steps call this step")
	s := &Step{Name: name.text("")}
	if s.Name != "" && !validName.MatchString(s.Name) {
		name.fail(nameRule)
	} else if s.Name != "" && f.Index(s.Name) >= 0 {
		name.fail("this flow already has a step %q", s.Name)
	}
	s.System = pick(o.need("system", "the system to call"), "system", c.Systems)
	s.Request = readRequest(o, s.System, flowScope, http.MethodPost)
	s.Read = o.get("read").flag(s.Request.Method == http.MethodGet || s.Request.Method == http.MethodHead)
	s.When = o.get("when").expr(flowScope)
	s.Each = o.get("each").expr(flowScope)
	s.OnFailure = choice(o.get("on_failure"), Park, Compensate, Continue)
	s.Result = o.get("result").expr(answerScope)
	s.Reference = o.get("reference").expr(answerScope)
	s.SkipUnchanged = o.get("skip_unchanged").flag(false)
	s.readDoubt(o)

	once := o.get("once")
	if s.Once = once.template(flowScope); s.Once != nil && !s.Once.Varies() {
		once.fail(`would let only one event ever through: put the record's id in it, as in create-order:\(.id)`)
	}
	if undo := o.get("undo"); undo.set() {
		s.Undo = &Step{Name: s.Name, System: s.System, OnFailure: Park}
		undo.object(func(o *object) {
			s.Undo.Request = readRequest(o, s.System, flowScope, http.MethodPost)
			s.Undo.readDoubt(o)
		})
	}
	for _, key := range []string{"once", "lookup", "undo", "skip_unchanged"} {
		if s.Read && o.get(key).set() {
			o.get(key).fail("is for writes, and this step only reads")
		}
	}
	return s
}

// readDoubt reads what makes it safe to send a write again.
func (s *Step) readDoubt(o *object) {
	repeatable := o.get("repeatable")
	byMethod := s.Request.Method == http.MethodPut || s.Request.Method == http.MethodDelete
	s.Repeatable = s.Read || repeatable.flag(byMethod)
	if lookup := o.get("lookup"); lookup.set() {
		lookup.object(func(o *object) {
			s.Lookup = &Lookup{
				Request: readRequest(o, s.System, flowScope, ""),
				Found:   o.need("found", "jq that gives the record from the answer, or nothing, such as .items").expr(answerScope),
				First:   o.get("first").flag(false),
			}
			s.Lookup.Request.Searches = true
		})
	}
	if s.System != nil && !s.Repeatable && !repeatable.set() && s.Lookup == nil && s.System.KeysKept == 0 {
		o.fail(unchosenDoubt)
	}
}
