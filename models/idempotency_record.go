package models

import "time"

// IdempotencyRecord is a key, the fingerprint of its data, and its result. It
// answers repeats long after the event itself is purged.
type IdempotencyRecord struct {
	Source      string `gorm:"primaryKey"`
	KeyHash     []byte `gorm:"primaryKey"`
	Fingerprint []byte
	EventID     EventID
	State       State
	Refs        map[string]string `gorm:"serializer:json"` // the id that each system gave
	Repeats     int
	CreatedAt   time.Time
	RepeatedAt  *time.Time
}
