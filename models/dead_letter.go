package models

import (
	"time"

	"github.com/google/uuid"
)

// Cause is the kind of trouble behind a dead letter.
type Cause string

// The causes of a dead letter.
const (
	InvalidEvent     Cause = "invalid_event"
	KeyConflict      Cause = "key_conflict"
	OutOfOrder       Cause = "out_of_order"
	MappingFailed    Cause = "mapping_failed"
	RowMissing       Cause = "value_missing"
	Refused          Cause = "refused"
	Unauthorized     Cause = "unauthorized"
	RetriesExhausted Cause = "retries_exhausted"
	OutcomeUnknown   Cause = "outcome_unknown"
	ContractDrift    Cause = "contract_drift"
	UndoFailed       Cause = "undo_failed"
	Unlinked         Cause = "link_undone"
)

// Causes lists every cause.
var Causes = []Cause{
	InvalidEvent, KeyConflict, OutOfOrder, MappingFailed, RowMissing, Refused,
	Unauthorized, RetriesExhausted, OutcomeUnknown, ContractDrift, UndoFailed, Unlinked,
}

// LetterState is what has been done about a dead letter.
type LetterState string

// The states of a dead letter.
const (
	LetterOpen      LetterState = "open"
	LetterReplayed  LetterState = "replayed"
	LetterResolved  LetterState = "resolved"
	LetterDiscarded LetterState = "discarded"
)

// DeadLetter is an event or a delivery that needs a person.
type DeadLetter struct {
	ID         int64
	EventID    EventID
	DeliveryID *int64 // nil if the receiver set the event aside
	StepID     *int64
	Source     string
	Flow       string
	Step       string
	System     string
	Entity     string
	EntityKey  uuid.UUID
	Cause      Cause
	Reason     Reason `gorm:"serializer:json"`
	InDoubt    bool   // the write may have been applied
	State      LetterState
	Owner      string
	ToldTo     string // its owner when an alert last named it
	// Fingerprint tells a repeat of an event that the receiver set aside.
	Fingerprint []byte
	// Superseded is set while a newer event stands in the way of a replay. SupersededBy says which, and how.
	Superseded   bool
	SupersededBy *Reason `gorm:"serializer:json"`
	CreatedAt    time.Time
	ClosedAt     *time.Time
}

// Superseder is the id of the event that has superseded the letter, if that is known.
func (l *DeadLetter) Superseder() string {
	if !l.Superseded || l.SupersededBy == nil {
		return ""
	}
	return l.SupersededBy.Args["event"]
}
