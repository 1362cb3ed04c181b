package config

import "time"

const day = 24 * time.Hour

// Retention is how long what has ended is kept, counted from an event's arrival.
type Retention struct {
	Bodies time.Duration // the data of events, requests and answers
	Events time.Duration // their story
	Keys   time.Duration // idempotency records
}

func (c *Config) readRetention(o *object) {
	r := &c.Retention
	r.Bodies = o.get("bodies").duration(30 * day)
	r.Events = o.get("events").duration(180 * day)
	r.Keys = o.get("keys").duration(400 * day)
}
