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

// SameKey reports whether two marks of one entity are one row.
func (m *Mark) SameKey(other Mark) bool {
	return m.System == other.System && m.Flow == other.Flow && m.FlowGroup == other.FlowGroup && m.Part == other.Part && m.Scale == other.Scale
}

// Above reports whether the mark makes an event late.
func (m *Mark) Above(e *Event) bool {
	samePart := m.Part == "" || e.Part == "" || m.Part == e.Part
	return samePart && m.Position().Compare(e.Position()) > 0
}

// Ref is an entity's id in a system.
type Ref struct {
	EntityKey uuid.UUID `gorm:"primaryKey"`
	System    string    `gorm:"primaryKey"`
	Source    string    `gorm:"primaryKey"` // two shops may both have an order 1001
	Value     string
	Word      string // that search finds it by
	UpdatedAt time.Time
}

// SameKey reports whether two references of one entity are one row.
func (r Ref) SameKey(other Ref) bool { return r.System == other.System && r.Source == other.Source }
