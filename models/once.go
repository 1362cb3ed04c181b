package models

import "time"

// OnceState is how far the write behind a business key has come.
type OnceState string

// The states of a business key.
const (
	OnceReserved OnceState = "reserved"
	OnceApplied  OnceState = "applied"
	OnceUndoing  OnceState = "undoing"
)

// Once is a business key: the write that it names takes effect one time.
type Once struct {
	Source    string `gorm:"primaryKey"`
	System    string `gorm:"primaryKey"`
	Hash      []byte `gorm:"primaryKey"`
	State     OnceState
	StepID    int64 // the step that knows most about the write
	EventID   EventID
	Shared    bool   // another delivery relies on the write, so it must not be undone
	Digest    []byte // of the request, to tell whether a later one differs
	Result    []byte
	Scrubbed  bool // the personal values in Result have gone
	Reference string
	AppliedAt *time.Time
	Revision  int64 // differs after every change
}
