package receive

import (
	"maps"
	"slices"
	"time"

	"relevo/internal/config"
	"relevo/internal/gateway/receive/provider"
)

// Contract is what a source's sender needs to know. It holds no secret.
type Contract struct {
	Owner       string
	Provider    string
	Signed      bool
	Signature   provider.Signature
	Tolerance   time.Duration // zero if a signature's age is not checked
	RetryWindow time.Duration
	Branded     bool
	Test        bool
	Account     string
	AllowIPs    []string
	MaxBody     int
	Types       []TypeContract
	ParkUnknown bool
	Fetches     bool
	Key         string // where an event's id is read
	Sequence    string // where its order is read, if the config says
}

// TypeContract is what is asked of one type of event, or of a pattern of types.
type TypeContract struct {
	Type     string
	Versions []string // empty for any
	Schema   bool
	Flows    []string
}

// ContractOf describes a source to its sender.
func ContractOf(s *config.Source) Contract {
	c := Contract{
		Owner: s.Owner, Provider: s.Provider.Name, Signed: len(s.Secrets) > 0, Signature: s.Signature,
		RetryWindow: s.Provider.RetryWindow, Branded: s.Provider.Branded, Test: s.Test, Account: s.Account,
		MaxBody: BodyLimit(s), ParkUnknown: s.ParkUnknown, Fetches: s.Fetch != nil, Key: s.Event.IDShown,
	}
	if c.Signed && (c.Provider != "hmac" || s.Signature.TimestampHeader != "") {
		c.Tolerance = s.Tolerance
	}
	if !s.Event.SequenceOptional && s.Event.Sequence != nil {
		c.Sequence = s.Event.Sequence.Source
	}
	for _, prefix := range s.AllowIPs {
		c.AllowIPs = append(c.AllowIPs, prefix.String())
	}

	types := slices.Collect(maps.Keys(s.Contracts))
	for _, flow := range s.Flows {
		types = append(types, flow.Types...)
	}
	slices.Sort(types)
	for _, name := range slices.Compact(types) {
		own := s.Contract(name)
		one := TypeContract{Type: name, Versions: own.Versions, Schema: own.Schema != nil}
		for _, flow := range s.Flows {
			if flow.Takes(name) {
				one.Flows = append(one.Flows, flow.Name)
			}
		}
		c.Types = append(c.Types, one)
	}
	return c
}
