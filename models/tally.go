package models

import (
	"time"

	"gorm.io/gorm"
)

// TallyKind is what a tally counts.
type TallyKind string

// These count by source.
const (
	TallyAccepted  TallyKind = "accepted"
	TallyDuplicate TallyKind = "duplicate"
	TallyConflict  TallyKind = "conflict"
	TallyInvalid   TallyKind = "invalid"
)

// These count by system.
const (
	TallyAttempted TallyKind = "attempted" // every finished attempt, with its time in Millis
	TallyFailed    TallyKind = "failed"    // attempts that did not end as done
	TallyRetried   TallyKind = "retried"   // attempts after a step's first
	TallyDelivered TallyKind = "delivered" // deliveries that ended as done, by their last system
	TallyDead      TallyKind = "dead"      // dead letters of deliveries
)

// Tally is a part of one minute's count. Readers add up the parts.
type Tally struct {
	Minute  time.Time
	Kind    TallyKind
	Subject string
	Count   int64
	Millis  int64
}

// Add counts t in the present minute.
func (t Tally) Add(tx *gorm.DB) error {
	return tx.Exec(`
		INSERT INTO tallies VALUES (date_trunc('minute', now()), ?, ?, pg_backend_pid(), ?, ?)
		ON CONFLICT (minute, kind, subject, backend) DO UPDATE
		SET count = tallies.count + excluded.count, millis = tallies.millis + excluded.millis`,
		t.Kind, t.Subject, t.Count, t.Millis).Error
}
