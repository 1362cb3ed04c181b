package models

import "time"

// Forgotten is why a write that has no attempt on record is in doubt.
const Forgotten Code = "forgotten"

// Gap is a stretch of Relevo's past that the database has lost. Until
// StoppedAt the system may have been sent writes of which there is no record.
type Gap struct {
	System    string
	StoppedAt time.Time
	ResumedAt *time.Time
}
