package models

import "time"

// Purpose is why an attempt was made.
type Purpose string

// The purposes of an attempt.
const (
	Send   Purpose = "send"
	Lookup Purpose = "lookup"
)

// Meaning is what an answer says about a request.
type Meaning string

// The meanings of an answer.
const (
	MeaningOpen       Meaning = "" // no answer yet
	MeaningDone       Meaning = "done"
	MeaningNotApplied Meaning = "not_applied"
	MeaningUnknown    Meaning = "unknown"
	MeaningInProgress Meaning = "in_progress"
	MeaningStaleToken Meaning = "stale_token"
	MeaningRefused    Meaning = "refused"
	MeaningDrift      Meaning = "drift"
)

// Attempt is one request to a system, and its answer. It is stored before the
// request leaves.
type Attempt struct {
	ID         int64
	StepID     int64
	System     string
	Purpose    Purpose
	Request    *Request `gorm:"serializer:json"` // a lookup's own; a send has its step's
	Body       []byte
	StartedAt  time.Time
	Deadline   time.Time
	FinishedAt *time.Time
	Meaning    Meaning
	Reason     *Reason           `gorm:"serializer:json"` // why it failed, or what a lookup found
	Status     int               // 0 if nothing came
	Headers    map[string]string `gorm:"serializer:json"` // the answer's, by lower-case name
	Answer     []byte
}
