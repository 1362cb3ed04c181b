package config

import (
	"cmp"
	"net/http"
	"time"

	"relevo/internal/config/mapping"
)

// OnFailure is what a flow does when one of its steps fails cleanly.
type OnFailure string

// The choices for `on_failure`.
const (
	Park       OnFailure = "park"
	Compensate OnFailure = "compensate"
	Continue   OnFailure = "continue"
)

// Effect is what a write does for the entity of its event.
type Effect string

// The choices for `effect`.
const (
	OwnRecord    Effect = "record" // it creates or overwrites the entity's own record
	SharedRecord Effect = "shared" // it writes one that entities share, such as a customer
	NewFact      Effect = "fact"   // it adds a fact, such as a refund
	Removal      Effect = "removal"
)

// Step is one call of a flow, or the undo of one.
type Step struct {
	Name    string
	Label   Label
	System  *System
	Request Request
	When    *mapping.Expr
	Each    *mapping.Expr
	Read    bool
	// Repeatable is whether the request may be sent again with no key to protect it.
	Repeatable    bool
	Once          *mapping.Template
	OnceFor       time.Duration // after which the lookup is asked again; zero for never
	Lookup        *Lookup
	SkipUnchanged bool
	Effect        Effect // empty unless the step says
	OnFailure     OnFailure
	Result        *mapping.Expr
	Reference     *mapping.Expr
	ResultUsed    bool       // by a later step, or by an undo that may run
	ResultPaths   [][]string // the fields of it that they use
	ReferenceUsed bool       // by any flow, as $refs
	Uses          []string   // the earlier steps whose results it takes
	ReadsTables   bool       // to build a request or its business key
	Undo          *Step

	text string // all that is written in it
}

// Lookup finds out whether a write has happened.
type Lookup struct {
	Gets  []Get // each place where the record may be, in the order that it moves through them
	First bool
}

// UnchosenDoubt is the mistake of a write that does not say how a repeat is prevented.
const UnchosenDoubt = "this write could be doubled after a timeout, so choose what happens then. " +
	"Give the system `idempotency` if it honours keys; or give the step a `lookup` that finds the record; " +
	"or say `repeatable: true` if sending it twice is harmless; or `repeatable: false` to have a person asked"

func (c *Config) readStep(o *object, f *Flow) *Step {
	name := o.need("name", "what the trace and $steps call this step")
	s := &Step{Name: name.text(""), Label: o.get("label").label(), text: o.allText()}
	if s.Name != "" && !validName.MatchString(s.Name) {
		name.fail(nameRule)
	} else if s.Name != "" && f.Index(s.Name) >= 0 {
		name.fail("this flow already has a step %q", s.Name)
	}
	s.System = pick(o.need("system", "the system to call"), "system", c.Systems)
	s.Request = readRequest(o, s.System, stepScope, http.MethodPost, "fields")
	s.Read = o.get("read").flag(s.Request.Method == http.MethodGet || s.Request.Method == http.MethodHead)
	s.When = o.get("when").expr(stepScope)
	s.Each = o.get("each").expr(stepScope)
	s.OnFailure = choice(o.get("on_failure"), Park, Compensate, Continue)
	s.Result = o.get("result").expr(resultScope)
	s.Reference = o.get("reference").expr(answerScope)
	s.SkipUnchanged = o.get("skip_unchanged").flag(false)
	if effect := o.get("effect"); effect.set() {
		s.Effect = choice(effect, OwnRecord, SharedRecord, NewFact, Removal)
	}
	s.readDoubt(o)

	s.readOnce(o)
	s.noteTables()
	if undo := o.get("undo"); undo.set() {
		s.Undo = &Step{Name: s.Name, System: s.System, OnFailure: Park}
		undo.object(func(o *object) {
			s.Undo.Label = o.get("label").label()
			s.Undo.Request = readRequest(o, s.System, stepScope, http.MethodPost, "fields")
			s.Undo.readDoubt(o)
			s.Undo.noteTables()
		})
	}
	for _, key := range []string{"once", "lookup", "undo", "skip_unchanged", "effect"} {
		if s.Read && o.get(key).set() {
			o.get(key).fail("is for writes, and this step only reads")
		}
	}
	return s
}

func (s *Step) readOnce(o *object) {
	once := o.get("once")
	if s.Once = once.template(stepScope); s.Once != nil && !s.Once.Varies() {
		once.fail(`would let only one event ever through: put the record's id in it, as in create-order:\(.id)`)
	}
	switch onceFor := o.get("once_for"); {
	case !onceFor.set() || s.System == nil:
	case s.Once == nil || s.Lookup == nil || !s.Lookup.First:
		onceFor.fail("needs a `once`, and a `lookup` with `first: true` to find the record again")
	default:
		if s.OnceFor = onceFor.duration(s.System.Settle); s.OnceFor < s.System.Settle {
			onceFor.fail("must be at least the system's `settle` (%s), before which a lookup may miss the record", Duration(s.System.Settle))
		}
	}
}

// readDoubt reads what makes it safe to send a write again.
func (s *Step) readDoubt(o *object) {
	repeatable := o.get("repeatable")
	byMethod := s.Request.Method == http.MethodPut || s.Request.Method == http.MethodDelete
	s.Repeatable = s.Read || repeatable.flag(byMethod)
	for _, lookup := range o.get("lookup").items() {
		s.Lookup = cmp.Or(s.Lookup, &Lookup{})
		lookup.object(func(o *object) {
			get := readGet(o, s.System, stepScope, resultScope)
			get.Request.Searches = true
			s.Lookup.Gets, s.Lookup.First = append(s.Lookup.Gets, get), o.get("first").flag(false) || s.Lookup.First
		})
	}
	if s.System != nil && !s.Repeatable && !repeatable.set() && s.Lookup == nil && s.System.KeysKept == 0 {
		o.fail(UnchosenDoubt)
	}
}
