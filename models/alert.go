package models

import (
	"time"

	"github.com/google/uuid"
)

// AlertKind is the condition that an alert reports.
type AlertKind string

// The kinds of alert.
const (
	AlertKeyConflict        AlertKind = "key_conflict"
	AlertContractDrift      AlertKind = "contract_drift"
	AlertDeadLetters        AlertKind = "dead_letters"
	AlertOldestWaiting      AlertKind = "oldest_waiting"
	AlertQueueDepth         AlertKind = "queue_depth"
	AlertRetryRate          AlertKind = "retry_rate"
	AlertBreakerOpen        AlertKind = "breaker_open"
	AlertRejectedRequests   AlertKind = "rejected_requests"
	AlertSilence            AlertKind = "silence"
	AlertLoop               AlertKind = "loop"
	AlertSecretExpiring     AlertKind = "secret_expiring"
	AlertJobFailed          AlertKind = "job_failed"
	AlertRunInconclusive    AlertKind = "run_inconclusive"
	AlertCorrectionsWaiting AlertKind = "corrections_waiting"
	AlertApprovalAwaited    AlertKind = "approval_awaited"
	AlertNameMissing        AlertKind = "name_missing"
	AlertDatabaseBehind     AlertKind = "database_behind"
	AlertDeadlineMissed     AlertKind = "deadline_missed"
	AlertReceiverStopped    AlertKind = "receiver_stopped"
	AlertPollFailing        AlertKind = "poll_failing"
)

// AlertKinds lists every kind.
var AlertKinds = []AlertKind{
	AlertKeyConflict, AlertContractDrift, AlertDeadLetters, AlertOldestWaiting, AlertQueueDepth, AlertRetryRate, AlertBreakerOpen,
	AlertRejectedRequests, AlertSilence, AlertLoop, AlertSecretExpiring, AlertJobFailed, AlertRunInconclusive, AlertCorrectionsWaiting,
	AlertApprovalAwaited, AlertNameMissing, AlertDatabaseBehind, AlertDeadlineMissed, AlertReceiverStopped, AlertPollFailing,
}

// AlertState is whether an alert still needs attention.
type AlertState string

// The states of an alert.
const (
	AlertFiring       AlertState = "firing"
	AlertAcknowledged AlertState = "acknowledged"
	AlertResolved     AlertState = "resolved"
)

// Alert is a condition that its owner should hear of.
type Alert struct {
	ID      int64
	Kind    AlertKind
	Subject string // a source, a system, a reconciliation, a deadline or a task
	State   AlertState
	Owner   string
	Count   int64 // times that it was seen
	FiredAt time.Time
	SeenAt  time.Time
	Detail  *Reason `gorm:"serializer:json"` // what was last measured

	AcknowledgedBy string
	AcknowledgedAt *time.Time
	ResolvedAt     *time.Time
	Announced      AlertState // the last news that its owner was given
	ToldAt         *time.Time // when
	Gathers        int        // seconds after ToldAt in which more news waits
}

// Channel is a way of telling an owner.
type Channel string

// The channels.
const (
	ChannelWebhook Channel = "webhook"
	ChannelEmail   Channel = "email"
	ChannelTeams   Channel = "teams"
)

// Channels lists them.
var Channels = []Channel{ChannelWebhook, ChannelTeams, ChannelEmail}

// Mention is an entity that a notification names. Its number is read at sending, so none outlives an erasure here.
type Mention struct {
	EntityKey  uuid.UUID `json:"entity_key,omitzero"` // zero for an event that names none
	Letter     int64     `json:"letter,omitempty"`
	Cause      Cause     `json:"cause,omitempty"`
	Correction int64     `json:"correction,omitempty"`
	DueAt      time.Time `json:"due_at,omitzero"`
}

// Notification is one piece of news on its way through one channel.
type Notification struct {
	ID        int64
	AlertID   *int64 // nil for a test or a digest
	Digest    bool
	Follows   bool // it adds to an alert that has been told of
	Channel   Channel
	News      AlertState
	Owner     string
	Detail    *Reason   `gorm:"serializer:json"`
	Recipient string    // of a mail
	Mentions  []Mention `gorm:"serializer:json"`
	Unnamed   int       // how many more it is about
	Tries     int
	Pending   bool // until it is sent, or given up
	TriedAt   *time.Time
	SentAt    *time.Time
	Failure   string    // of the last try
	CreatedAt time.Time `gorm:"<-:false"`
}
