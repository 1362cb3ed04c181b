package models

import (
	"slices"
	"time"
)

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

// The reasons that Relevo gives for pauses of its own. Pages put them in the reader's language.
const (
	PausedByRestore  = "Restored from the backup of " + time.RFC3339 // a layout for the backup's time
	PausedByFailover = "The database may have lost commits"
	PausedByLoss     = "The database has lost commits"
)

// DistinctPauses leaves out the pause of a former name whose successor is paused too, since they end together.
func DistinctPauses(pauses []Pause, present func(NameKind, string) string) []Pause {
	return slices.DeleteFunc(slices.Clone(pauses), func(p Pause) bool {
		name := present(NameKind(p.Kind), p.Name)
		return name != p.Name && slices.ContainsFunc(pauses, func(other Pause) bool { return other.Kind == p.Kind && other.Name == name })
	})
}
