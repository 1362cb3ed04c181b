package models

import (
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

// KnownEntity is what the receiver remembers of an entity from one source. It outlives the events.
type KnownEntity struct {
	EntityKey uuid.UUID `gorm:"primaryKey"`
	Source    string    `gorm:"primaryKey"`

	// These tell its record from another that is later given the same id.
	RecordCreatedAt *time.Time
	RecordKeyHash   []byte
	FirstEvent      EventID // that said so

	// Its newest event, kept where the next one is judged against it. NewestEvent is zero otherwise.
	NewestEvent    EventID
	NewestSequence decimal.NullDecimal
	NewestTies     Ties `gorm:"type:numeric[]"`
	NewestType     string
	NewestContent  string // a digest, where the source's keys are made of one
}

// Newest is the position of the entity's newest event.
func (k *KnownEntity) Newest() Position {
	return Position{k.NewestSequence, k.NewestTies, k.NewestEvent}
}
