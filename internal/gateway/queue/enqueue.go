package queue

import (
	"sync"
	"time"

	"github.com/google/uuid"

	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/flow"
	"relevo/models"
)

// SmallWork is the most bytes that a delivery may hold without a share of the workers' budget.
const SmallWork = 64 << 10

// An opening is the lanes that one transaction gives work to. Where a lane is new and its system
// has room, this node leases it as it is made, and goes on from memory with no claim and no reload.
type opening struct {
	q      *Queue // nil where no lane is to be leased
	began  time.Time
	lanes  []models.Lane
	offers []*Lease
	room   map[string]int

	opened   []*models.Lane
	memories *memories
	firstIDs []int64
}

// add notes a delivery's lane. With a system, it offers to lease it, and gives the lease that would be.
func (o *opening) add(work flow.Work, size int, system *config.System) (offer *Lease) {
	d := &work.Delivery
	lane := models.Lane{System: d.System, EntityKey: d.EntityKey, DueAt: laneDueAt(d)}
	if o.q != nil && system != nil && !goesBehind(d) && size <= SmallWork && o.takeRoom(system) {
		lane.Fence = new(uuid.New())
		work.Lane = lane
		offer = &Lease{Work: work, Size: size}
		o.offers = append(o.offers, offer)
	}
	o.lanes = append(o.lanes, lane)
	return offer
}

func (o *opening) takeRoom(system *config.System) bool {
	if _, known := o.room[system.Name]; !known {
		if o.room == nil {
			o.room = map[string]int{}
		}
		o.room[system.Name] = o.q.room(system)
	}
	o.room[system.Name]--
	return o.room[system.Name] >= 0
}

// write opens the lanes, and reads what the first turn of each lease will go by.
func (o *opening) write(p *postgres.Pipe) {
	type key struct {
		system string
		entity uuid.UUID
	}
	first := make(map[key]int, len(o.lanes))
	for i, lane := range o.lanes {
		if at, shared := first[key{lane.System, lane.EntityKey}]; shared { // then a claim must say which is its head
			o.lanes[at].Fence, o.lanes[i].Fence = nil, nil
		} else {
			first[key{lane.System, lane.EntityKey}] = i
		}
	}
	var lease time.Duration
	if len(o.offers) > 0 {
		lease, o.began = o.q.leaseTime, time.Now()
		o.memories = readMemories(p, o.q.snapshot.Load().conditions.Names, worksOf(o.offers))
		drawIDs(p, len(o.offers), &o.firstIDs)
	}
	openLanes(p, o.lanes, lease, &o.opened)
}

// committed gives the offers that have become leases.
func (o *opening) committed() (leases []*Lease) {
	fences := make(map[uuid.UUID]bool, len(o.opened))
	for _, lane := range o.opened {
		if lane.Fence != nil {
			fences[*lane.Fence] = true
		}
	}
	for i, l := range o.offers {
		if fences[l.fence()] {
			l.Work.Memory, l.firstID = o.memories.of(&l.Work), o.firstIDs[i]
			leases = append(leases, l)
		}
	}
	o.q.hold(leases, o.began)
	o.q.noteBacklog(o.q.noteOpened(o.opened))
	return leases
}

func worksOf(leases []*Lease) []*flow.Work {
	works := make([]*flow.Work, len(leases))
	for i, l := range leases {
		works[i] = &l.Work
	}
	return works
}

// drawIDs gives each of some turns the first of its own flow.IDsPerTurn ids.
func drawIDs(p *postgres.Pipe, turns int, into *[]int64) {
	postgres.SelectValues(p, into, `SELECT nextval('call_ids') FROM generate_series(1, $1)`, turns)
}

// Fresh is a delivery that has yet to be stored.
type Fresh struct {
	Delivery *models.Delivery
	Payload  *flow.Payload
	System   *config.System // of its first step
}

// Enqueued is new deliveries whose transaction has yet to commit.
type Enqueued struct {
	opening opening
	ids     []int64
	offers  []*Lease // by delivery; nil where there is none
	reviews []uuid.UUID
	started sync.Once
}

// Enqueue puts new deliveries in their lanes, and calls for a review of the entities whose cancellation has
// been spoken of. The caller has locked the entities. q is nil unless the caller will call Start.
func Enqueue(p *postgres.Pipe, q *Queue, fresh []Fresh, cancelled []uuid.UUID) *Enqueued {
	e := &Enqueued{opening: opening{q: q}}
	for _, f := range fresh {
		e.offers = append(e.offers, e.opening.add(flow.Work{Delivery: *f.Delivery, Payload: f.Payload}, len(f.Payload.Body.Body), f.System))
	}
	if len(fresh) > 0 {
		postgres.SelectValues(p, &e.ids, `
			INSERT INTO deliveries (event_id, flow, entity_key, sequence, ties, step, system, due_at, created_at, correction_id, checked_until, behind,
				state, wait, attempts, undoing, forced)
			SELECT event_id, flow, entity_key, sequence::numeric, ties::numeric[], step, system, at, at, correction_id, checked_until, behind,
				'waiting', '', 0, false, false
			FROM @rows AS d(event_id, flow, entity_key, sequence, ties, step, system, at, correction_id, checked_until, behind)
			RETURNING id`, postgres.Rows(fresh, func(row *postgres.Row, f Fresh) {
			d := f.Delivery
			row.Add(
				int64(d.EventID), d.Flow, d.EntityKey, models.DecimalText(d.Sequence), d.Ties.Literal(), d.Step, d.System,
				d.CreatedAt, d.CorrectionID, d.CheckedUntil, d.Behind,
			)
		}))
	}
	e.opening.write(p)
	callForReviews(p, cancelled, &e.reviews)
	return e
}

// Start has this node's workers begin on the deliveries, now that they are committed. Only its first call counts.
func (e *Enqueued) Start() { e.started.Do(e.start) }

func (e *Enqueued) start() {
	q := e.opening.q
	for i, offer := range e.offers {
		if offer != nil {
			offer.Work.Delivery.ID = e.ids[i]
		}
	}
	for _, lease := range e.opening.committed() {
		q.Leases <- lease
	}
	if len(e.reviews) > 0 {
		signal(q.ReviewsDue)
	}
}
