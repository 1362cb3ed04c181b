package models

import (
	"slices"
	"time"
)

// TallyKind is what a tally counts.
type TallyKind string

// These count by source.
const (
	TallyAccepted  TallyKind = "accepted"
	TallyDuplicate TallyKind = "duplicate"
	TallyConflict  TallyKind = "conflict"
	TallyInvalid   TallyKind = "invalid"
	TallyRejected  TallyKind = "rejected" // requests, which left no event
	TallyStopped   TallyKind = "stopped"  // those of the rejected that came while the receiver was stopped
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

// Tallies gathers the counts of one transaction.
type Tallies []Tally

// Count adds one, which took so long.
func (ts *Tallies) Count(kind TallyKind, subject string, took time.Duration) {
	ts.Add(Tally{Kind: kind, Subject: subject, Count: 1, Millis: took.Milliseconds()})
}

// Add adds a count to that of its kind and subject.
func (ts *Tallies) Add(tally Tally) {
	at := slices.IndexFunc(*ts, func(t Tally) bool { return t.Kind == tally.Kind && t.Subject == tally.Subject })
	if at < 0 {
		*ts = append(*ts, tally)
		return
	}
	(*ts)[at].Count += tally.Count
	(*ts)[at].Millis += tally.Millis
}
