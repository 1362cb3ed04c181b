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
)

// AlertKinds lists every kind.
var AlertKinds = []AlertKind{
	AlertKeyConflict, AlertContractDrift, AlertDeadLetters, AlertOldestWaiting, AlertQueueDepth, AlertRetryRate, AlertBreakerOpen,
	AlertRejectedRequests, AlertSilence, AlertLoop, AlertSecretExpiring, AlertJobFailed, AlertRunInconclusive, AlertCorrectionsWaiting,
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
	Subject string // a source or a system
	State   AlertState
	Owner   string
	Count   int64 // times that it was seen
	FiredAt time.Time
	SeenAt  time.Time
}
