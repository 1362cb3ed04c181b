package models

import (
	"slices"
	"time"

	"github.com/google/uuid"
)

// Role is what a user may do.
type Role string

// The roles.
const (
	Support Role = "support"
	Manager Role = "manager"
	Admin   Role = "admin"
)

// Roles lists the roles. Each includes the ones before it.
var Roles = []Role{Support, Manager, Admin}

// Actor is whoever asks for an action, by page, API or command line.
type Actor struct {
	Name   string // a user's e-mail address
	Role   Role
	IsUser bool   // and not the command line or a rule
	Makers Makers // of the session or the token; what the actor does counts as theirs too
}

// Can reports whether the actor has the role, or one above it.
func (a Actor) Can(role Role) bool {
	return slices.Index(Roles, a.Role) >= slices.Index(Roles, role)
}

// Need refuses an actor who lacks the role.
func (a Actor) Need(role Role) error {
	if a.Can(role) {
		return nil
	}
	return Forbidden(Because(RoleNeeded, "role", string(role)))
}

// AuditRecord says who did what, when and why.
type AuditRecord struct {
	ID        int64
	Actor     string
	Action    string // such as dead_letter.replay
	Subject   string
	EntityKey *uuid.UUID // set if the action belongs in an entity's trace
	Reason    string
	CreatedAt time.Time `gorm:"<-:false"`
}
