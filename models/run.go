package models

import (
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

	Compared  int64 // those that agree, differ or are in transit
	Suspects  int64 // keys that the listings disagree on, or that an earlier run left open
	Confirmed int64 // how many of those have been read again
	Proposed  int64 // new corrections
	Linked    int64 // by their exact keys

	// Each record that the run was asked about is in one of these.
	Agreed, Differing, InTransit, TooOld, NotFound, LeftOut, Probable, Unmatched int64

	StillOpen int64                      // differences that earlier runs found, outside this one's interval
	Stakes    map[string]decimal.Decimal `gorm:"serializer:json"` // of those that differ, by currency

	SavedAt    time.Time // changes with each step, so that two workers can't both commit the same one
	Tidied     bool      // it has ended, and its working rows have gone
	StartedAt  time.Time
	FinishedAt *time.Time
}

// Count is where a run counts the records that have a verdict.
func (r *Run) Count(verdict Verdict) *int64 {
	return map[Verdict]*int64{
		Agrees: &r.Agreed, Differs: &r.Differing, InTransit: &r.InTransit, TooOld: &r.TooOld, Nowhere: &r.NotFound, LeftOut: &r.LeftOut,
		Probable: &r.Probable, Unmatched: &r.Unmatched,
	}[verdict]
}

// Records is how many the run accounts for.
func (r *Run) Records() (sum int64) {
	for _, verdict := range Verdicts {
		sum += *r.Count(verdict)
	}
	return sum
}

// RunSide is what a run has learnt of one side.
type RunSide struct {
	Summary  *int64                     `json:"summary,omitempty"` // its own count
	Records  int64                      `json:"records"`
	Totals   map[string]decimal.Decimal `json:"totals,omitempty"`   // of the first money field, by currency
	Found    int64                      `json:"found,omitempty"`    // gets that found a record
	Absent   int64                      `json:"absent,omitempty"`   // gets that found none
	Unlisted int64                      `json:"unlisted,omitempty"` // records that only a get found
	Filled   map[string]int64           `json:"filled,omitempty"`   // by field, the records in which it is not null

	Listing
}

// Suspect is a key that a run has to read again.
type Suspect struct {
	RunID     int64  `gorm:"primaryKey"`
	Key       string `gorm:"primaryKey"`
	InTruth   bool
	InCopy    bool
	Asked     bool   // a person named it
	Alone     string // "truth" or "copy", if only that side has it and the copy has a `reference`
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
	Agrees    Verdict = "agreed"
	Differs   Verdict = "differing"
	InTransit Verdict = "in_transit"
	TooOld    Verdict = "too_old"   // from before `since`
	Nowhere   Verdict = "not_found" // on either side
	LeftOut   Verdict = "left_out"  // by `when` or `ignore`
	Probable  Verdict = "probable"  // the copy seems to have it under another key
	Unmatched Verdict = "unmatched" // only the copy has it, with no key to ask the truth by
	Uncovered Verdict = "uncovered" // the uploaded file says nothing about it, so it is not counted
)

// Verdicts lists those that a run counts.
var Verdicts = []Verdict{Agrees, Differs, InTransit, TooOld, Nowhere, LeftOut, Probable, Unmatched}

// Upload is an export of a copy, kept until its run has ended; or a file for a table, until it is applied.
type Upload struct {
	ID             int64
	Reconciliation string
	ForTable       string
	Name           string
	Content        []byte
	Author         string
	Makers         Makers
	Answers        map[string]string `gorm:"serializer:json"` // to what it leaves open
	CreatedAt      time.Time         `gorm:"<-:false"`
}

// UploadHabit is the answers that a reconciliation's next upload starts with.
type UploadHabit struct {
	Reconciliation string            `gorm:"primaryKey"`
	Answers        map[string]string `gorm:"serializer:json"`
}
