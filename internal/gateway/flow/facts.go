package flow

import (
	"relevo/internal/config/mapping"
	"relevo/models"
)

// Need names facts that few deliveries go by, and that are read only when a rule asks.
type Need uint

// Each Need fills the fields of Facts that stand under its name.
const (
	NeedAttempts Need = 1 << iota
	NeedOnceWriters
	NeedStanding
	NeedWrites
	NeedLanes
	NeedFormerEvent
	NeedKnownElsewhere
	NeedGapHistory
	NeedCancellations
	NeedSuccessors
	NeedReceipt
)

// Facts are the answers to a rule's needs. They are good for one turn.
type Facts struct {
	Known Need
	Onces map[OnceKey]*models.Once // nil for a key that is unused
	Rows  mapping.Rows             // of tables

	// NeedAttempts: those that a step names as open, or as having broken the contract.
	Attempts []*models.Attempt
	// NeedOnceWriters: the step that each of Onces names, if it is still stored.
	OnceWriters []Write
	// NeedStanding: of the flow that this one follows.
	Standing Standing
	// NeedWrites: the entity's latest writes to the lane's system, by other deliveries.
	Writes []Write
	// NeedLanes: the entity's other lanes.
	Lanes []OtherLane
	// NeedFormerEvent: an earlier event with the same key and data, under another name of the source.
	FormerEvent models.EventID
	// NeedKnownElsewhere: whether another live node's config has the delivery's step.
	KnownElsewhere bool
	// NeedGapHistory.
	Doubted        []GapDoubt      // the delivery's writes that the last gap has put in doubt
	Unfinished     []*models.Event // the entity's events that have yet to get through the same flow
	Reconciliation string          // whose correction the delivery carries out
	// NeedCancellations.
	Cancellations       []*models.Event // the source's accepted events that say whether the entity is cancelled
	CancellationFollows bool            // one that says yes has yet to get through a flow that follows this one
	// NeedSuccessors: the last steps of the deliveries that have set the entity's marks.
	Successors []Write
	// NeedReceipt: what became of Result.Record.
	Receipt *models.Reason
}

// Write is a step of another delivery. Its body is there even if it is its event's.
type Write struct {
	Step     *models.Step
	Delivery *models.Delivery
}

// OtherLane is a lane and the delivery whose turn it is there, if there is one.
type OtherLane struct {
	Lane models.Lane
	Head *models.Delivery
}

// facts gives the turn's facts. If they lack what is needed, the turn's result is void.
func (t *turn) facts(need Need) *Facts {
	if !t.knows(need) {
		t.out.Needs |= need
	}
	return &t.work.Facts
}

func (t *turn) knows(need Need) bool { return t.work.Facts.Known&need != 0 }
