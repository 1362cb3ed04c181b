package models

import "time"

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
	AlertNameMissing        AlertKind = "name_missing"
	AlertDatabaseBehind     AlertKind = "database_behind"
)

// AlertKinds lists every kind.
var AlertKinds = []AlertKind{
	AlertKeyConflict, AlertContractDrift, AlertDeadLetters, AlertOldestWaiting, AlertQueueDepth, AlertRetryRate, AlertBreakerOpen,
	AlertRejectedRequests, AlertSilence, AlertLoop, AlertSecretExpiring, AlertJobFailed, AlertRunInconclusive, AlertCorrectionsWaiting,
	AlertNameMissing, AlertDatabaseBehind,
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
	Subject string // a source, a system, a reconciliation or a task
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
}

// Channel is a way of telling an owner.
type Channel string

// The channels.
const (
	ChannelWebhook Channel = "webhook"
	ChannelEmail   Channel = "email"
)

// Notification is one piece of news on its way through one channel.
type Notification struct {
	ID        int64
	AlertID   *int64 // nil for a test
	Channel   Channel
	News      AlertState
	Owner     string
	Detail    *Reason `gorm:"serializer:json"`
	Tries     int
	Pending   bool // until it is sent, or given up
	TriedAt   *time.Time
	SentAt    *time.Time
	Failure   string    // of the last try
	CreatedAt time.Time `gorm:"<-:false"`
}
