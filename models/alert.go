package models

import "time"

// AlertKind is the condition that an alert reports.
type AlertKind string

// The kinds of alert.
const (
	AlertKeyConflict   AlertKind = "key_conflict"
	AlertContractDrift AlertKind = "contract_drift"
	AlertBreakerOpen   AlertKind = "breaker_open"
)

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
