package models

import (
	"time"

	"github.com/google/uuid"
)

// MatchState is what has become of a match.
type MatchState string

// The states of a match.
const (
	MatchOffered MatchState = "offered"
	MatchLinked  MatchState = "linked"
	MatchRefused MatchState = "refused" // a manager has said that they are two records
)

// Sign is a reason to take two records for the same.
type Sign string

// The signs.
const (
	SameKey      Sign = "same_key" // but for case, punctuation, zeros or a prefix
	NearKey      Sign = "near_key" // one slip of the finger away
	SameAmount   Sign = "same_amount"
	SameDay      Sign = "same_day"
	SameCustomer Sign = "same_customer"
)

// Signs lists every sign.
var Signs = []Sign{SameKey, NearKey, SameAmount, SameDay, SameCustomer}

// Match pairs a record of the truth with one that the copy has under another key, or none.
type Match struct {
	ID                       int64
	Reconciliation           string
	State                    MatchState
	Key                      string
	Entity                   string
	EntityKey                uuid.UUID
	Reference                string // the copy's id
	CopyKey                  string
	ChangedAt, CopyChangedAt *time.Time
	Labels                   map[string]string `gorm:"serializer:json"`
	Differences              []Difference      `gorm:"serializer:json"` // masked
	Signs                    []Sign            `gorm:"serializer:json"`
	Rivals                   bool              // another record fits as well
	SeenAt                   time.Time
}

// MatchHolds is a condition on matches: it was linked, and its link has not been undone.
const MatchHolds = `matches.state = 'linked' AND EXISTS (
	SELECT FROM links WHERE links.entity_key = matches.entity_key AND links.reference = matches.reference AND undone_at IS NULL)`

// Stray is a record of a copy that has no counterpart.
type Stray struct {
	Reconciliation string `gorm:"primaryKey"`
	Reference      string `gorm:"primaryKey"`
	Key            string
	Record         []byte
	ChangedAt      *time.Time
	SeenAt         time.Time
}
