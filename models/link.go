package models

import (
	"time"

	"github.com/google/uuid"
)

// Link is the word that a flow's work for an entity was done in a system by other means.
type Link struct {
	ID        int64
	EntityKey uuid.UUID
	Entity    string // masked
	Source    string
	Flow      string
	System    string
	Reference string
	IsNumber  bool // the system writes its ids as JSON numbers
	// SetsRef is false where the id is that of a fact, such as a refund. FormerRef is what it took the place of.
	SetsRef   bool
	FormerRef string
	Unchecked *Reason `gorm:"serializer:json"` // why no lookup has confirmed it
	Actor     string
	Reason    string
	CreatedAt time.Time
	UndoneAt  *time.Time
}

// What a link does to a delivery.
const (
	Linked       Code = "linked"         // actor, link, doubt: since when its own write had been in doubt
	LinkMayCover Code = "link_may_cover" // actor: a later event's fact may be the one that was linked
	LinkUndone   Code = "link_undone"    // actor, linker
)

// Why a link, or a person's word that a step did happen, is refused.
const (
	LinkFieldNeeded Code = "link_field_needed" // name
	LinkFlowUnknown Code = "link_flow_unknown" // flow
	LinkNoWrite     Code = "link_no_write"     // flow, name: of the system
	LinkEntityOdd   Code = "link_entity_odd"   // start: of the source's names
	LinkExists      Code = "link_exists"       // reference
	LinkBusy        Code = "link_busy"
	ReferenceOdd    Code = "reference_odd"   // reference
	ReferenceTaken  Code = "reference_taken" // reference, kind, number, entity: empty if its events are gone
	ReferenceOther  Code = "reference_other" // reference, found
	RecordNotThere  Code = "record_not_there"
)

// Why no lookup has confirmed a person's word.
const (
	NoLookup        Code = "no_lookup"
	NothingToLookBy Code = "nothing_to_look_by"
	LookupFailed    Code = "lookup_failed"
	NotLookedUp     Code = "not_looked_up" // it was one of many
)

// The reasons that Relevo gives for a link itself. Pages put them in the reader's language.
const (
	LinkedByKey   = "Both systems have it under the same key."
	LinkedByMatch = "A manager has confirmed a probable match."
)
