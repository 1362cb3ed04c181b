package queue

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/flow"
	"relevo/models"
)

// Lease is this node's hold on a lane. Its fence is checked by every commit that changes the lane's deliveries.
type Lease struct {
	// Work is the delivery at the lane's head. Its Delivery is zero if none is due,
	// and its Payload nil until it is loaded.
	Work flow.Work
	Size int // in bytes, of what there is to load

	entity  uuid.UUID
	slot    Slot
	firstID int64
	weight  int // its share of Queue.leasedBytes

	// Queue.mu guards these.
	end     time.Time // by this node's clock, and never later than by the database's
	placed  bool
	granted chan struct{} // closed when it gets a place; nil until it first asks
}

// System is whose lane it is.
func (l *Lease) System() string { return l.slot.system }

func (l *Lease) fence() uuid.UUID { return *l.Work.Lane.Fence }

// hold counts leases as this node's. began is before the statement that took them.
func (q *Queue) hold(leases []*Lease, began time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, l := range leases {
		l.entity = l.Work.Lane.EntityKey
		l.end, l.slot = began.Add(q.leaseTime), Slot{system: l.Work.Lane.System, retry: l.Work.Lane.Retry}
		q.leases[l.fence()] = l
		q.gateOf(l.System()).leases++
		if l.Size <= SmallWork && q.leasedBytes <= maxAheadBytes {
			l.weight = l.Size
			q.leasedBytes += l.weight
		}
	}
}

// Drop forgets a lease. If its lane was not let go, it is claimed again once the lease has run out.
func (q *Queue) Drop(l *Lease) {
	q.mu.Lock()
	defer q.mu.Unlock()
	g := q.gateOf(l.System())
	q.leavePlace(l)
	q.leasedBytes -= l.weight
	delete(q.leases, l.fence())
	g.leases--
	if g.backlog || g.behind && g.leases <= mostBehind/2 && q.restBehind(g) == 0 {
		signal(g.wake)
	}
}

// Live reports whether a lease has yet to run out.
func (q *Queue) Live(l *Lease) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return time.Now().Before(l.end)
}

func (q *Queue) fences() []uuid.UUID {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.AppendSeq([]uuid.UUID{}, maps.Keys(q.leases))
}

// Check adds a statement that tells whether a lease still holds, and keeps it so until the transaction ends.
// The caller has locked its entity.
func (l *Lease) Check(p *postgres.Pipe, holds *bool) {
	p.Scan([]any{holds}, `SELECT count(*) > 0 FROM (SELECT FROM lanes WHERE `+isLeased+` FOR UPDATE) AS held`, keysAndFences(l.Work.Lane)...)
}

// RenewEvery is how often Renew must be called.
func (q *Queue) RenewEvery() time.Duration { return q.leaseTime / 5 }

// Renew extends the leases that are getting old, and this node's count of its calls.
// It skips a lane that is locked, which is being committed or will be renewed the next time.
func (q *Queue) Renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, q.leaseTime)
	defer cancel()
	began := time.Now()
	lanes, systems := q.dueForRenewal(began.Add(-q.RenewEvery() / 2))

	var renewed []uuid.UUID
	p := postgres.NewPipe(q.db.WithContext(ctx))
	if len(lanes) > 0 {
		postgres.SelectValues(p, &renewed, `
			UPDATE lanes SET due_at = now() + $3 WHERE ctid = ANY(ARRAY(SELECT ctid FROM lanes WHERE `+isLeased+` FOR UPDATE SKIP LOCKED))
			RETURNING fence`, append(keysAndFences(lanes...), q.leaseTime)...)
	}
	if err := p.Flush(); err != nil {
		return err
	}
	q.mu.Lock()
	for _, fence := range renewed {
		if l := q.leases[fence]; l != nil {
			l.end = began.Add(q.leaseTime)
		}
	}
	q.mu.Unlock()
	for _, system := range systems {
		// Not waited for, since a commit that is held up must not cost the lanes their leases.
		go q.committer.Commit(context.WithoutCancel(ctx), &commit{system: &config.System{Name: system}, slot: &Slot{system: system}}) //nolint:errcheck // tried again
	}
	return nil
}

func (q *Queue) dueForRenewal(before time.Time) (lanes []models.Lane, systems []string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for fence, l := range q.leases {
		if l.end.Before(before.Add(q.leaseTime)) {
			lanes = append(lanes, models.Lane{EntityKey: l.entity, Fence: &fence})
		}
	}
	for name, g := range q.systems {
		if g.told+g.calls > 0 && g.toldAt.Before(before) {
			systems = append(systems, name)
		}
	}
	return lanes, systems
}
