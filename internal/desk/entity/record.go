// Package entity says where an order, a customer or a product stands. One function derives
// that from the history, and every page, list, export, alert and API answer reads its Record.
package entity

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"relevo/models"
)

// Record is where an entity stands. It is masked, apart from the labels that a source's `show` picks.
type Record struct {
	Key        uuid.UUID
	Name       string // such as order:1001
	Kind       string
	Labels     map[string]string
	CreatedAt  time.Time
	State      models.EntityState
	Milestones []Milestone // those reached, oldest first
	Deadlines  []Deadline  // those running or missed, soonest first
	Systems    []*Holding
}

// Milestone is one that an entity has reached.
type Milestone struct {
	Name string
	At   time.Time
}

// Deadline is an entity's time to reach a milestone.
type Deadline struct {
	Name, Reach string
	DueAt       time.Time
	Missed      bool
}

// Holding is what one system holds of an entity, as far as Relevo has heard from it.
type Holding struct {
	System    string
	State     models.Presence
	Reference string // its id there
	// Work is the most pressing state of the entity's work for the system. It is empty until some has got that far.
	Work models.State
	// Involved is false for a system that no event of the entity has been bound for.
	Involved bool
	// Cancellation is how far the entity's has got there. It is empty if none was bound for the system.
	Cancellation models.Presence
	Misdirected  []MisdirectedChange
	// HasOldID is set if a repair has made the entity again in another system since this one was told its id there.
	HasOldID bool
	// Abandoned is set if work was discarded before it got as far as the system.
	Abandoned bool
}

// LacksChange reports whether the system is known to be behind, with nothing on its way that would mend that.
func (h *Holding) LacksChange() bool { return len(h.Misdirected) > 0 || h.HasOldID }

// MisdirectedChange is a change that went to the id of a link that has since been undone, and so is not in the entity's record.
type MisdirectedChange struct{ Flow, Reference string }

// ReachedAt is zero for a milestone that has not been reached.
func (r *Record) ReachedAt(milestone string) time.Time {
	if at := slices.IndexFunc(r.Milestones, func(m Milestone) bool { return m.Name == milestone }); at >= 0 {
		return r.Milestones[at].At
	}
	return time.Time{}
}

// Cancelled holds also while the entity needs a person.
func (r *Record) Cancelled() bool { return !r.ReachedAt(models.Cancelled).IsZero() }

// Late gives the deadlines that are missed.
func (r *Record) Late() []Deadline {
	return slices.DeleteFunc(slices.Clone(r.Deadlines), func(d Deadline) bool { return !d.Missed })
}

// LacksChange reports whether any system does.
func (r *Record) LacksChange() bool { return slices.ContainsFunc(r.Systems, (*Holding).LacksChange) }

// In gives what a system holds.
func (r *Record) In(system string) Holding {
	if at := slices.IndexFunc(r.Systems, func(h *Holding) bool { return h.System == system }); at >= 0 {
		return *r.Systems[at]
	}
	return Holding{System: system, State: models.NotDue}
}

// Where lists the systems in which the entity has a state.
func (r *Record) Where(state models.Presence) (systems []string) {
	for _, h := range r.Systems {
		if h.State == state {
			systems = append(systems, h.System)
		}
	}
	return systems
}
