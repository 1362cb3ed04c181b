package models

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"slices"
)

// Maker is a user who made another's token or password link, or the credential
// that it was made with. They have seen its secret, so they may be the one who uses it.
type Maker struct {
	Name    string `json:"name"`
	Invited bool   `json:"invited,omitempty"` // the link was an invitation
}

// Makers are those of one credential.
type Makers []Maker

// With adds more makers, each once.
func (ms Makers) With(more ...Maker) Makers {
	all := slices.Clone(ms)
	for _, maker := range more {
		if !slices.Contains(all, maker) {
			all = append(all, maker)
		}
	}
	return all
}

// MakersFor gives the makers of a credential that the actor makes for a user.
// The command line is nobody: whoever has it has the database too.
func (a Actor) MakersFor(holder string) Makers {
	if !a.IsUser || a.Name == holder {
		return a.Makers
	}
	return a.Makers.With(Maker{Name: a.Name})
}

// SharedWith names a user who may be behind both actors, and is empty if they are
// two people. One admin invites a whole team, so two invitations are not a match.
func (a Actor) SharedWith(other Actor) string {
	for _, mine := range a.Makers.With(Maker{Name: a.Name}) {
		for _, theirs := range other.Makers.With(Maker{Name: other.Name}) {
			if mine.Name == theirs.Name && (!mine.Invited || !theirs.Invited) {
				return mine.Name
			}
		}
	}
	return ""
}

// GormDataType tells GORM that makers are one column.
func (Makers) GormDataType() string { return "jsonb" }

// Value writes JSON, or null for none.
func (ms Makers) Value() (driver.Value, error) {
	if len(ms) == 0 {
		return nil, nil
	}
	text, err := json.Marshal([]Maker(ms))
	return string(text), err
}

// Scan reads what Value wrote.
func (ms *Makers) Scan(stored any) error {
	*ms = nil
	if stored == nil {
		return nil
	}
	return json.Unmarshal(fmt.Appendf(nil, "%s", stored), ms)
}
