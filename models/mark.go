package models

import (
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

// Mark is the newest event that a flow may have applied to an entity in a system.
// There is one for each scale, since sequences compare only within one.
type Mark struct {
	EntityKey uuid.UUID `gorm:"primaryKey"`
	System    string    `gorm:"primaryKey"`
	Flow      string    `gorm:"primaryKey"`
	FlowGroup string    `gorm:"primaryKey"` // as it was then, so that a group outlives its flows
	Part      string    `gorm:"primaryKey"`
	Scale     Scale     `gorm:"primaryKey;autoIncrement:false"`
	Sequence  decimal.NullDecimal
	Ties      Ties `gorm:"type:numeric[]"`
	Arrival   EventID
	Cancels   bool     // that event cancelled the entity
	WrittenBy *EventID // the event that wrote last, which a forced replay makes an old one
	WrittenAt *time.Time
}

// Position is that of the mark's event.
func (m *Mark) Position() Position { return Position{m.Sequence, m.Ties, m.Arrival} }

// Above reports whether the mark makes an event late.
func (m *Mark) Above(e *Event) bool {
	samePart := m.Part == "" || e.Part == "" || m.Part == e.Part
	return samePart && m.Position().Compare(e.Position()) > 0
}

// FinishedFlow says that a flow has been done for an entity, for `after`.
type FinishedFlow struct {
	EntityKey uuid.UUID `gorm:"primaryKey"`
	Flow      string    `gorm:"primaryKey"`
}

// Ref is an entity's id in a system.
type Ref struct {
	EntityKey uuid.UUID `gorm:"primaryKey"`
	System    string    `gorm:"primaryKey"`
	Source    string    `gorm:"primaryKey"` // two shops may both have an order 1001
	Value     string
	Term      int64
	UpdatedAt time.Time
}
