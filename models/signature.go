package models

import (
	"bytes"
	"slices"
	"strings"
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
		if len(of.Signatures) > 0 {
			c.Cautions = append(c.Cautions, Because(SignaturesVoid, "who", strings.Join(of.ApprovedBy(), ", ")))
		}
		return
	}
	if at := slices.IndexFunc(of.Cautions, func(r *Reason) bool { return r.Has(SignaturesVoid) }); at >= 0 {
		c.Cautions = append(c.Cautions, of.Cautions[at])
	}
	c.Decision = of.Decision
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

// AddDecision adds one manager's reason to those of the others.
func (c *Correction) AddDecision(reason string) {
	if reason = Clip(strings.TrimSpace(reason), 2000); c.Decision != "" && reason != "" {
		reason = " / " + reason
	}
	c.Decision += reason
}
