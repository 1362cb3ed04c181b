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
	at := slices.IndexFunc(*ts, func(t Tally) bool { return t.Kind == kind && t.Subject == subject })
	if at < 0 {
		at, *ts = len(*ts), append(*ts, Tally{Kind: kind, Subject: subject})
	}
	(*ts)[at].Count++
	(*ts)[at].Millis += took.Milliseconds()
}

// Write adds the counts to the present minute.
func (ts Tallies) Write() Write {
	if len(ts) == 0 {
		return Write{}
	}
	return NewWrite(`
		INSERT INTO tallies
		SELECT date_trunc('minute', now()), kind, subject, pg_backend_pid(), count, millis
		FROM unnest(?::text[], ?::text[], ?::bigint[], ?::bigint[]) AS part(kind, subject, count, millis)
		ON CONFLICT (minute, kind, subject, backend) DO UPDATE
		SET count = tallies.count + excluded.count, millis = tallies.millis + excluded.millis`,
		Column(ts, func(t Tally) string { return string(t.Kind) }), Column(ts, func(t Tally) string { return t.Subject }),
		Column(ts, func(t Tally) int64 { return t.Count }), Column(ts, func(t Tally) int64 { return t.Millis }))
}
