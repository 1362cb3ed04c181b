package models

import (
	"bytes"
	"slices"
	"time"
)

// Signature is one manager's approval of a correction that needs more.
type Signature struct {
	Name   string    `json:"name"`
	Makers Makers    `json:"makers,omitempty"`
	At     time.Time `json:"at"`
}

// Signer is who gave it.
func (s Signature) Signer() Actor { return Actor{Name: s.Name, Makers: s.Makers} }

// KeepSignatures gives a fresh finding those of the pending correction that it replaces.
// They are void if the data has changed, and so is that of whoever is now its author.
func (c *Correction) KeepSignatures(of *Correction) {
	if !bytes.Equal(c.Seen, of.Seen) {
		return
	}
	for _, signature := range of.Signatures {
		if signature.Signer().SharedWith(c.Proposer()) == "" {
			c.Signatures, c.SignatureTold = append(c.Signatures, signature), of.SignatureTold
		}
	}
}

// ApprovedBy lists who has approved a correction so far, in order.
func (c *Correction) ApprovedBy() []string {
	names := []string{}
	for _, signature := range c.Signatures {
		names = append(names, signature.Name)
	}
	if c.DecidedBy != "" && c.State != Rejected && !slices.Contains(names, c.DecidedBy) {
		names = append(names, c.DecidedBy)
	}
	return names
}
