package pretend

import "time"

// FaultKind is a way in which a system misbehaves.
type FaultKind string

const (
	// Slow holds a request for Delay and then applies it, even if the caller
	// has given up by then. Heal or another fault lets it through at once.
	Slow FaultKind = "slow"
	// Down answers 503 and applies nothing.
	Down FaultKind = "down"
	// Throttled answers 429 with Retry-After and applies nothing.
	Throttled FaultKind = "throttled"
	// Cut applies a write and drops the connection instead of answering.
	Cut FaultKind = "cut"
	// Forgetful confirms a write and keeps nothing. A shop loses its webhooks.
	Forgetful FaultKind = "forgetful"
	// ChangedContract does the work and answers in another shape.
	ChangedContract FaultKind = "changed_contract"
)

// Fault says how a system misbehaves, and to which requests. The zero value is
// a healthy system.
type Fault struct {
	Kind FaultKind
	// Route limits the fault to one route, such as RouteCreateOrder. The ERP's
	// token route is struck only when it is named here.
	Route string
	// Share is the part of the requests that is struck, up to 1. Zero is all.
	Share float64
	// Next ends the fault after this many strikes. Zero is until Heal.
	Next int
	// Delay is how long Slow holds a request. Defaults to a minute.
	Delay time.Duration
	// RetryAfter is sent by Throttled (default one second) and, if set, by Down.
	RetryAfter time.Duration
}

func (f Fault) covers(rt route) bool {
	switch {
	case f.Kind == "", f.Route != "" && f.Route != rt.name:
		return false
	case rt.name == RouteToken:
		return f.Route == RouteToken
	case rt.name == routeWebhook:
		return f.Kind == Forgetful
	case f.Kind == Cut, f.Kind == Forgetful:
		return rt.writes
	default:
		return true
	}
}
