package models

import "time"

// Cancelled is the milestone that keeps a replay from bringing an entity back.
const Cancelled = "cancelled"

// UsualMilestones have words of their own on the pages. They are in the order in which an order reaches them.
var UsualMilestones = []string{"paid", "invoiced", "shipped", "delivered", "refunded", Cancelled}

// Milestones is what one event says of its entity's milestones, by name. One that it does not speak of is left out.
type Milestones map[string]Milestone

// Milestone is a business fact that an entity has reached, or that is taken back.
type Milestone struct {
	Reached bool       `json:"reached"`
	At      *time.Time `json:"at,omitempty"` // if the event says when
}
