package models

import (
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

// EntityState is what an entity's work adds up to.
type EntityState string

// The states of an entity.
const (
	EntityNeedsPerson EntityState = "needs_person"
	EntityCancelled   EntityState = "cancelled"
	EntityWaiting     EntityState = "waiting"
	EntityDone        EntityState = "done"
)

// EntityStates lists them. An entity is in the first that holds.
var EntityStates = []EntityState{EntityNeedsPerson, EntityCancelled, EntityWaiting, EntityDone}

// Presence is an entity's state in one system.
type Presence string

// The states of an entity in a system.
const (
	NotDue   Presence = "not_due"
	OnItsWay Presence = "on_its_way"
	There    Presence = "there"
	NotSure  Presence = "not_sure"
	NotTaken Presence = "refused"
	Removed  Presence = "removed"
)

// Presences lists them.
var Presences = []Presence{NotDue, OnItsWay, There, NotSure, NotTaken, Removed}

// NoticePrefix starts the name that the notices of one record queue under. They make no entity.
const NoticePrefix = "notice:"

const longestKind = 64

// KindOf gives the "order" of order:1001. It is empty for a name that has none.
func KindOf(entity string) string {
	if kind, _, found := strings.Cut(entity, ":"); found && len(kind) <= longestKind && !strings.Contains(kind, "@") {
		return kind
	}
	return ""
}

// IDOf gives the 1001 of order:1001.
func IDOf(entity string) string { return entity[strings.LastIndex(entity, ":")+1:] }

// Entity is what an entity's events say of it.
type Entity struct {
	Key           uuid.UUID
	ID            int64 // of the event that made the row
	Kind          string
	Name          string
	PersonalParts []string
	Sources       []string
	Labels        map[string]string
	Newest        *Place // of the events whose labels are believed
	Milestones    map[string]Progress
	Words         []string  // that search finds it by
	CreatedAt     time.Time // when its first event came
	StartedAt     time.Time // when that event happened
}

// Reached reports whether the entity stands at a milestone.
func (e *Entity) Reached(milestone string) bool { return e.Milestones[milestone].Reached }

// Progress is where an entity stands on one milestone.
type Progress struct {
	Reached bool      `json:"reached,omitempty"`
	At      time.Time `json:"at,omitzero"`
	Dated   bool      `json:"dated,omitempty"` // the sender gave At; otherwise it is the first event's own time
	HeardAt time.Time `json:"heard_at,omitzero"`
	Newest  Place     `json:"newest"` // of the events that speak of it
	// Denied is the newest event that said no, while it is reached. An older yes has no say in At.
	Denied *Place `json:"denied,omitempty"`
}

// Place is an event's position among those of all its entity's sources.
type Place struct {
	Source   string              `json:"source"`
	Sequence decimal.NullDecimal `json:"sequence,omitzero"`
	Ties     Ties                `json:"ties,omitempty"`
	Arrival  int64               `json:"arrival"`
}

// Place is that of the event.
func (e *Event) Place() Place { return Place{e.Source, e.Sequence, e.Ties, int64(e.ID)} }

// Before goes by arrival between two sources, unless both give times: each counts its own revisions.
func (p Place) Before(other Place) bool {
	own, theirs := Position{p.Sequence, p.Ties, EventID(p.Arrival)}, Position{other.Sequence, other.Ties, EventID(other.Arrival)}
	if p.Source != other.Source && own.Scale() == Revisions {
		return p.Arrival < other.Arrival
	}
	return own.Compare(theirs) < 0
}

// Deadline is one entity's time to reach a milestone. It is missed once DueAt has passed.
type Deadline struct {
	EntityKey uuid.UUID
	Name      string
	DueAt     time.Time
	ToldAt    *time.Time // when its owner heard that it was missed
}
