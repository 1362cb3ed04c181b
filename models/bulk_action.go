package models

import "time"

// BulkKind is what a bulk action does to each of its items.
type BulkKind string

// The kinds of bulk action. Reprocessing takes skipped events; the others, dead letters.
const (
	BulkReplay    BulkKind = "replay"
	BulkDiscard   BulkKind = "discard"
	BulkAssign    BulkKind = "assign"
	BulkReprocess BulkKind = "reprocess"
)

// BulkKinds lists every kind.
var BulkKinds = []BulkKind{BulkReplay, BulkDiscard, BulkAssign, BulkReprocess}

// BulkState is how far a bulk action has come.
type BulkState string

// The states of a bulk action.
const (
	BulkRunning   BulkState = "running"
	BulkDone      BulkState = "done"
	BulkCancelled BulkState = "cancelled"
)

// Why something was not done at the desk.
const (
	OwnerNeeded    Code = "owner_needed"
	NoteEmpty      Code = "note_empty"
	NotSkipped     Code = "not_skipped"
	SkippedForGood Code = "skipped_for_good" // by a guard, or because another event took its place
	BulkEnded      Code = "bulk_ended"
	ItemFailed     Code = "item_failed"
	NumberNeeded   Code = "number_needed" // field
	ResultUnusable Code = "result_unusable"
)

// BulkAction is one action on many dead letters or events, at a chosen rate.
type BulkAction struct {
	ID         int64
	Action     BulkKind
	State      BulkState
	Actor      string
	Reason     string
	Owner      string  // to assign to
	Rate       float64 // items a second
	Total      int64
	Done       int64
	Skipped    int64 // a guard stopped them, or they no longer applied
	Failed     int64
	LastItem   int64 // items are taken in the order of their ids
	DueAt      time.Time
	CreatedAt  time.Time
	FinishedAt *time.Time
}

// Handled is how many items have had their turn.
func (b *BulkAction) Handled() int64 { return b.Done + b.Skipped + b.Failed }
