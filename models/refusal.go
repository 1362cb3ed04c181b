package models

// RefusalKind sorts refusals, so that one place can turn them into HTTP.
type RefusalKind int

// The kinds of refusal.
const (
	KindInvalid RefusalKind = iota
	KindForbidden
	KindNotFound
	KindConflict
)

// Refusal is an error that a user may read. Any other error is internal.
type Refusal struct {
	Kind   RefusalKind
	Reason *Reason
}

func (r *Refusal) Error() string { return r.Reason.Error() }

// Invalid refuses input that makes no sense.
func Invalid(why *Reason) error { return &Refusal{KindInvalid, why} }

// Forbidden refuses an actor.
func Forbidden(why *Reason) error { return &Refusal{KindForbidden, why} }

// NotFound refuses a request for something that does not exist.
func NotFound() error { return &Refusal{KindNotFound, Because(NoSuchThing)} }

// Conflict refuses an action that a guard stops, or that no longer applies.
func Conflict(why *Reason) error { return &Refusal{KindConflict, why} }
