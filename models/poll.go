package models

import (
	"time"

	"github.com/shopspring/decimal"
)

// Poll is how far a source's poll has come.
type Poll struct {
	ID       int32
	Source   string // its first name
	Revision int64
	Rules    string // a digest of the config that it last read by
	EditedAt time.Time
	Timing   string     // the `every` or `schedule` that DueAt goes by
	DueAt    *time.Time // of the pass that is under way, or else of the next; nil if it runs only when asked
	// A record dated before Floor is passed over. The first pass only remembers one dated before Since.
	Since, Floor time.Time
	Place        *time.Time // by the system's own times: all that is older has been read
	PassedAt     *time.Time // when the last whole pass began; nil until the first has ended
	Failure      *Reason    `gorm:"serializer:json"` // of the last pass
	FailingSince *time.Time
}

// PassKind is what a pass reads.
type PassKind string

// The kinds of pass.
const (
	PassChanges PassKind = "changes" // what has changed since the poll's place
	PassPast    PassKind = "past"    // an interval
	PassPreview PassKind = "preview" // an interval, of which nothing is stored
)

// PassState is how a pass stands.
type PassState string

// The states of a pass.
const (
	PassRunning   PassState = "running"
	PassDone      PassState = "done"
	PassFailed    PassState = "failed"
	PassCancelled PassState = "cancelled"
)

// Pass is one reading of a poll's list, with its repeats.
type Pass struct {
	ID         int64
	PollID     int32
	Kind       PassKind
	State      PassState
	Reason     *Reason      `gorm:"serializer:json"` // why it failed
	From       *time.Time   `gorm:"column:from_time"`
	To         *time.Time   `gorm:"column:to_time"`
	Progress   PassProgress `gorm:"serializer:json"`
	Read       int64        // records
	New        int64        // those that became events, or would
	Forecast   Forecast     `gorm:"serializer:json"`
	StartedBy  string       // empty if its time had come
	StartedAt  time.Time
	SavedAt    time.Time
	FinishedAt *time.Time
}

// PassProgress is where a pass is. A sweep is one walk through the list's pages.
type PassProgress struct {
	Rules   string    `json:"rules,omitempty"` // see Poll; empty until it has begun
	BeganAt time.Time `json:"began_at,omitzero"`
	Sweeps  int       `json:"sweeps,omitempty"` // that have ended
	Bookmark
	// Horizon is the newest date that the first sweep has met. It becomes the poll's place.
	Horizon time.Time `json:"horizon,omitzero"`
	Digest  uint64    `json:"digest,omitempty"` // of this sweep's records, up to the horizon
	Former  uint64    `json:"former,omitempty"` // of the sweep before
	Unseen  bool      `json:"unseen,omitempty"` // this sweep has found what the others skipped
	Quiet   int       `json:"quiet,omitempty"`  // repeats in a row that have not
	// Postponed is the date of the oldest record that was left for the next pass.
	Postponed time.Time `json:"postponed,omitzero"`
}

// Bookmark is the page that a sweep reads next.
type Bookmark struct {
	Listing Listing `json:"listing,omitzero"`
	Back    int     `json:"back,omitempty"` // its number, in a sweep from the last page to the first
}

// Forecast is what a preview's new records would cause.
type Forecast struct {
	Flows   map[string]int64 `json:"flows,omitempty"` // deliveries, by flow
	Skipped int64            `json:"skipped,omitempty"`
	Invalid int64            `json:"invalid,omitempty"`
}

// PolledRecord is how a record stood when it was last listed. It holds only hashes of it.
type PolledRecord struct {
	PollID    int32
	Key       int64
	Digest    int64
	Former    int64   // of another version, which a copy that lags may list again
	Shape     int64   // of the names of its fields
	EventID   EventID // that told of this version; zero if none has
	ChangedAt *time.Time
	ReadAt    time.Time
	Touched   bool                // its last event changed nothing but its date
	Sequence  decimal.NullDecimal // of that event
}
