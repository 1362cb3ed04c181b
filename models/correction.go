package models

import (
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

// CorrectionKind is what a correction repairs.
type CorrectionKind string

// The kinds of correction.
const (
	Missing   CorrectionKind = "missing"   // the copy lacks the record
	Different CorrectionKind = "different" // both have it, with other facts
	Extra     CorrectionKind = "extra"     // only the copy has it
	Duplicate CorrectionKind = "duplicate" // the copy has it more than once
	Edit      CorrectionKind = "edit"      // a person's change to a dead letter's data
)

// CorrectionKinds lists every kind.
var CorrectionKinds = []CorrectionKind{Missing, Different, Extra, Duplicate, Edit}

// CorrectionState is how far a correction has come.
type CorrectionState string

// The states of a correction.
const (
	Pending  CorrectionState = "pending"
	Approved CorrectionState = "approved"
	Applied  CorrectionState = "applied"
	Failed   CorrectionState = "failed"
	Rejected CorrectionState = "rejected"
	Stale    CorrectionState = "stale"    // the data had changed by its turn, so nothing was sent
	Obsolete CorrectionState = "obsolete" // there is no longer anything to repair
)

// CorrectionStates lists every state.
var CorrectionStates = []CorrectionState{Pending, Approved, Applied, Failed, Rejected, Stale, Obsolete}

// Difference is one field, as it should be and as it is. For an edit, Truth is
// the edited value. A side that lacks the field has nil.
type Difference struct {
	Field   string  `json:"field"`
	Truth   *string `json:"truth"`
	Copy    *string `json:"copy"`
	Differs bool    `json:"differs"`
}

// Correction is a proposed repair.
type Correction struct {
	ID             int64
	Kind           CorrectionKind
	State          CorrectionState
	Reconciliation string // empty for an edit
	RunID          *int64 // that last confirmed it
	LetterID       *int64 // of an edit
	Key            string
	KeyHash        []byte
	Entity         string
	EntityKey      uuid.UUID
	Labels         map[string]string   `gorm:"serializer:json"`
	Differences    []Difference        `gorm:"serializer:json"`
	Stake          decimal.NullDecimal // the money that the sides disagree on
	Currency       string
	Copies         int // how many records the copy has for the key

	Record     []byte // JSON of the truth's record, if it has one
	CopyRecord []byte
	// Facts is a digest of what was compared: a rejection holds while it stands.
	// Seen covers Body too: an approval holds only while a fresh read gives the same.
	Facts      []byte
	Seen       []byte
	Revised    bool      // a run has changed Seen since it was proposed
	Flow       string    // empty if nothing is sent: a manager closes it by hand
	Body       []byte    // JSON of the event to send
	Obstacle   *Reason   `gorm:"serializer:json"` // why it can't be approved, if it can't
	Cautions   []*Reason `gorm:"serializer:json"` // what to know before approving it
	FromUpload bool

	Author        string // of an edit or an upload, who may not approve it
	AuthorMakers  Makers
	Note          string // the author's reason
	DecidedBy     string // a user, or the rule that approved it
	DeciderMakers Makers
	Decision      string // their reason
	DecidedAt     *time.Time
	Signatures    []Signature `gorm:"serializer:json"` // the approvals before the one that decides
	SignatureTold bool        // the other managers have heard of the last

	EventID   *EventID // that carries it out
	Outcome   *Reason  `gorm:"serializer:json"` // why it ended as it did
	CreatedAt time.Time
	ClosedAt  *time.Time
}

// Proposer is who made an edit or an upload.
func (c *Correction) Proposer() Actor { return Actor{Name: c.Author, Makers: c.AuthorMakers} }
