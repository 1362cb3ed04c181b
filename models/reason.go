package models

import (
	"maps"
	"slices"
	"strings"
)

// Reason is why something happened. It is stored as a code with arguments, so
// that each reader gets it in their own language. Arguments are masked before
// they are stored.
type Reason struct {
	Code  Code              `json:"code"`
	Args  map[string]string `json:"args,omitempty"`
	Cause *Reason           `json:"cause,omitempty"` // what lies behind it
}

// Code names a sentence in the catalogue of messages.
type Code string

const maxReasonArg = 500

// Because makes a reason from a code and pairs of name and value.
func Because(code Code, pairs ...string) *Reason {
	reason := &Reason{Code: code}
	if len(pairs) > 0 {
		reason.Args = make(map[string]string, len(pairs)/2)
	}
	for pair := range slices.Chunk(pairs, 2) {
		reason.Args[pair[0]] = Clip(pair[1], maxReasonArg)
	}
	return reason
}

// After gives the reason its cause.
func (r *Reason) After(cause *Reason) *Reason {
	r.Cause = cause
	return r
}

// Has reports whether there is a reason, and it has one of the codes.
func (r *Reason) Has(codes ...Code) bool { return r != nil && slices.Contains(codes, r.Code) }

func (r *Reason) Error() string {
	parts := []string{string(r.Code)}
	for _, name := range slices.Sorted(maps.Keys(r.Args)) {
		parts = append(parts, name+"="+r.Args[name])
	}
	if r.Cause != nil {
		parts = append(parts, "after", r.Cause.Error())
	}
	return strings.Join(parts, " ")
}
