package models

import (
	"encoding/json"
	"time"

	"github.com/shopspring/decimal"
)

// RunState is how a run stands.
type RunState string

// The states of a run.
const (
	RunRunning      RunState = "running"
	RunComplete     RunState = "complete"
	RunInconclusive RunState = "inconclusive"
	RunCancelled    RunState = "cancelled"
)

// Phase is what a running run does next.
type Phase string

// The phases of a run, in order.
const (
	PhaseSummary Phase = "summary"
	PhaseTruth   Phase = "truth"
	PhaseCopy    Phase = "copy"
	PhaseCompare Phase = "compare"
	PhaseConfirm Phase = "confirm"
	PhasePropose Phase = "propose"
)

// Phases lists the phases in order.
var Phases = []Phase{PhaseSummary, PhaseTruth, PhaseCopy, PhaseCompare, PhaseConfirm, PhasePropose}

// RunScope is what a run was asked to cover.
type RunScope string

// The scopes of a run.
const (
	ScopeWindow   RunScope = "window" // the usual one, which the next starts from
	ScopeInterval RunScope = "interval"
	ScopeKey      RunScope = "key"
	ScopeUpload   RunScope = "upload"
)

// Run is one pass of a reconciliation.
type Run struct {
	ID             int64
	Reconciliation string
	Scope          RunScope
	From           time.Time `gorm:"column:from_time"`
	To             time.Time `gorm:"column:to_time"`
	Key            string
	UploadID       *int64
	StartedBy      string // empty for the schedule
	Makers         Makers // of the credentials with which it was started, and its file uploaded
	State          RunState
	Reason         *Reason `gorm:"serializer:json"` // why it is inconclusive, or listed nothing
	Phase          Phase
	Truth          RunSide `gorm:"serializer:json"`
	Copy           RunSide `gorm:"serializer:json"`
	Listed         bool    // both sides were listed, and not only counted

	Compared  int64
	Suspects  int64 // keys that the listings disagree on, or that an earlier run left open
	Confirmed int64 // how many of those have been read again
	InTransit int64
	Differing int64
	Proposed  int64 // new corrections

	SavedAt    time.Time // changes with each step, so that two workers can't both commit the same one
	Tidied     bool      // it has ended, and its working rows have gone
	StartedAt  time.Time
	FinishedAt *time.Time
}

// RunSide is what a run has learnt of one side.
type RunSide struct {
	Summary *int64                     `json:"summary,omitempty"` // its own count
	Records int64                      `json:"records"`
	Totals  map[string]decimal.Decimal `json:"totals,omitempty"` // of the first money field, by currency
	Found   int64                      `json:"found,omitempty"`  // gets that found a record
	Absent  int64                      `json:"absent,omitempty"` // gets that found none

	// Where its listing is.
	Pages     int             `json:"pages"`
	Cursor    json.RawMessage `json:"cursor,omitempty"`
	Landmark  uint64          `json:"landmark,omitempty"` // the keys of an earlier page, to tell a listing that goes round
	Fruitless int             `json:"fruitless,omitempty"`
}

// Suspect is a key that a run has to read again.
type Suspect struct {
	RunID     int64  `gorm:"primaryKey"`
	Key       string `gorm:"primaryKey"`
	InTruth   bool
	InCopy    bool
	ChangedAt *time.Time
	Record    []byte // the truth's, as listed, if a get needs it
	Copies    []byte // a list of the copy's
	Verdict   Verdict
	Finding   *Correction `gorm:"serializer:json"`
	Auto      bool        // a rule would approve Finding
}

// Verdict is what came of reading a suspect again.
type Verdict string

// The verdicts.
const (
	Unread    Verdict = ""
	Agrees    Verdict = "agrees"
	Differs   Verdict = "differs"
	InTransit Verdict = "in_transit"
	Uncovered Verdict = "uncovered" // the uploaded file says nothing about it
)

// Upload is an export of a copy, kept until its run has ended.
type Upload struct {
	ID             int64
	Reconciliation string
	Name           string
	Content        []byte
	Author         string
	Makers         Makers
	CreatedAt      time.Time `gorm:"<-:false"`
}
