package models

import "time"

// PauseKind is what a pause holds back.
type PauseKind string

// The kinds of pause.
const (
	PauseSystem   PauseKind = "system"
	PauseSource   PauseKind = "source" // its events are still stored
	PauseFlow     PauseKind = "flow"
	PauseReceiver PauseKind = "receiver" // senders get 503; it has no name
)

// Pause is an admin's hold on work.
type Pause struct {
	Kind      PauseKind `gorm:"primaryKey"`
	Name      string    `gorm:"primaryKey"`
	Actor     string
	Reason    string
	CreatedAt time.Time `gorm:"<-:false"`
}
