// Package flow holds the rules that take an event through its flows, so that every
// write takes effect once and in order.
//
// It knows no database, network or clock. Each exported rule takes an Env and a Work,
// changes neither, and gives a Result: the changes to store, and the next call to make.
// Workers, people's actions, trials, rehearsals and the simulation all run the same rules.
package flow

import (
	"time"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// IDsPerTurn is how many ids, from Env.FirstID on, one turn may give to steps and attempts.
const IDsPerTurn = 2048

// Env is the world around a delivery.
type Env struct {
	Config     *config.Config
	Key        *secret.Key
	Conditions *Conditions
	// Blocked has the reason for each name whose writes must wait.
	Blocked map[models.NameKind]map[string]*models.Reason
	Now     time.Time // by the database's clock, and never ahead of it
	FirstID int64
	Random  func() uint64
	// Optimistic lets a new business key be taken for unused without asking. The commit checks it.
	Optimistic bool
}

// Conditions are what holds for all deliveries, and seldom changes.
type Conditions struct {
	Names  models.Names
	Pauses []models.Pause
	Gaps   []models.Gap
}

// Work is one delivery, with all that it goes by.
type Work struct {
	Delivery models.Delivery
	Steps    []*models.Step // less those that a replay has replaced
	Payload  *Payload
	Lane     models.Lane        // of its system; zero if there is none
	Letter   *models.DeadLetter // if it is parked
	Memory   Memory
	Facts    Facts
}

// Memory is what Relevo remembers of an entity after its events are gone.
type Memory struct {
	Marks    []models.Mark
	Refs     []models.Ref  // oldest first
	Finished []string      // flows
	Links    []models.Link // those in force
	Unlinked []models.Link // those that were undone
}

// Result is what a rule has come to.
type Result struct {
	// Needs, NeedsOnces and NeedsRows name the facts that were lacking. If there are any, the
	// rest is void: add them to the Work, and run the rule again.
	Needs      Need
	NeedsOnces []OnceKey
	NeedsRows  []models.RowKey

	Work    Work // as it is now
	Changes Changes
	Call    *Call // to make once the changes are stored
	Shelve  bool  // its source or flow is paused, so its lane may rest
	// Record is what a notice's fetch has read, for NeedReceipt.
	Record any
	// Heard is what the answer says of its system.
	Heard remote.Verdict
}

// Complete reports whether the rule had all the facts that it needed.
func (r *Result) Complete() bool { return r.Needs == 0 && len(r.NeedsOnces)+len(r.NeedsRows) == 0 }

// Changes are the rows to store besides the delivery's own.
type Changes struct {
	None     bool           // the delivery is as it was, too
	Steps    []*models.Step // new or changed; one whose message has changed has another Request
	Attempts []*models.Attempt
	// Onces has every business key that the rule went by. The changes hold only while each is as it was.
	Onces       map[OnceKey]OnceChange
	Marks       []models.Mark
	Refs        []models.Ref // one with no value is removed
	FinishedFor string       // the flow, if others follow it
	Milestone   string       // that the flow has reached
	// Sent is set where a person has had other data sent than the entity's newest: an edit, or a forced replay.
	Sent    bool
	Hold    bool // the lane's hold has begun or ended
	Letter  *models.DeadLetter
	Awaited []models.AwaitedRow // by a new letter
	// LetterAction is set where Relevo has closed the letter by itself, for the audit.
	LetterAction string
	Doubted      []GapDoubt
	Drifted      *config.System // whose answer broke its contract
	Tallies      models.Tallies
}

// Call is an attempt that is about to be written down.
type Call struct {
	remote.Call
	Attempt *models.Attempt
	// NotAfter is set if what permits the call runs out, such as a lookup's word.
	NotAfter time.Time

	get *config.Get // of a lookup
}
