package models

import "time"

// CameWhileStopped is the rejection whose count starts again with each stop of the receiver.
const CameWhileStopped Code = "came_while_stopped"

// Rejection counts the requests that a source's receiver has turned away for one
// reason, and describes the last.
type Rejection struct {
	Source        string  `gorm:"primaryKey"`
	Code          Code    `gorm:"primaryKey"`
	Reason        *Reason `gorm:"serializer:json"`
	Status        int
	Address       string
	CorrelationID string
	Count         int64
	LastAt        time.Time
}

// SecretUse is when one of a source's secrets last verified a request.
type SecretUse struct {
	Source string `gorm:"primaryKey"`
	Digest []byte `gorm:"primaryKey"` // a keyed hash of the secret
	UsedAt time.Time
}
