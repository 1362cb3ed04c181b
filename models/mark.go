package models

import (
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

// Mark is the newest event that a flow, or a group of flows, may have applied
// to an entity in a system.
type Mark struct {
	EntityKey uuid.UUID `gorm:"primaryKey"`
	System    string    `gorm:"primaryKey"`
	Scope     string    `gorm:"primaryKey"`
	Sequence  decimal.NullDecimal
	Arrival   EventID
	WrittenBy *EventID // the event that wrote last, which a forced replay makes an old one
	WrittenAt *time.Time
}

// Above reports whether a delivery is late. Arrival decides unless both have a
// sequence, because a revision number and a time of arrival cannot be compared.
func (m *Mark) Above(d *Delivery) bool {
	if d.Sequenced && m.Sequence.Valid {
		return d.Sequence.LessThan(m.Sequence.Decimal)
	}
	return d.EventID < m.Arrival
}

// BelowMark is Above as an SQL condition on rows of deliveries and marks.
const BelowMark = `CASE WHEN deliveries.sequenced AND marks.sequence IS NOT NULL
	THEN deliveries.sequence < marks.sequence ELSE deliveries.event_id < marks.arrival END`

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
