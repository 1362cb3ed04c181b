// Package queue keeps the lanes: what is due, who holds it, and what the systems' limits allow.
// It loads what the rules in flow go by, and stores what they decide.
//
// The rules run with no lock held. A commit then takes the locks, checks that what they
// went by still holds, and writes. That is two trips to the database for a whole group.
package queue

import (
	"cmp"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/db/groupcommit"
	"relevo/internal/db/witness"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/rows"
	"relevo/models"
)

const (
	defaultLease = 15 * time.Second
	// MaxOpenTx is how many commits the queue has under way.
	MaxOpenTx = 2
	// noWaitForDisk is for a transaction whose loss in a crash only has some work done again.
	noWaitForDisk = `SELECT set_config('synchronous_commit', 'off', true)`
)

// Queue is one node's share of the lanes.
type Queue struct {
	// Leases has the lanes that this node's receiver has leased as it opened them.
	Leases chan *Lease
	// ReviewsDue is signalled when a commit has called for a review.
	ReviewsDue chan struct{}

	db         *gorm.DB
	key        *secret.Key
	witness    *witness.Witness
	leaseTime  time.Duration
	committer  *groupcommit.Committer[*commit]
	rows       rows.Shared
	remembered atomic.Pointer[remembered]
	snapshot   atomic.Pointer[snapshot]
	closed     atomic.Bool
	released   atomic.Int64 // lanes, since the last vacuum

	mu      sync.Mutex
	leases  map[uuid.UUID]*Lease // by fence
	systems map[string]*gate
	// leasedBytes is the size of the leases' small work.
	leasedBytes int
	committing  int // turns that wait for their commits
	// When a live lane last opened, and a poll last stored a page that goes behind.
	liveAt, intakeAt time.Time
}

// New makes a queue. db should come from postgres.OpenByKey. lease is how long a lane stays
// with a node that has gone silent, and so how long its work waits after a crash. It is
// renewed, so calls may take longer. The default is 15 s.
func New(db *gorm.DB, key *secret.Key, w *witness.Witness, lease time.Duration) *Queue {
	q := &Queue{
		Leases: make(chan *Lease, maxAhead), ReviewsDue: make(chan struct{}, 1),
		db: db, key: key, witness: w, leaseTime: cmp.Or(lease, defaultLease),
		leases: map[uuid.UUID]*Lease{}, systems: map[string]*gate{},
	}
	q.snapshot.Store(&snapshot{conditions: &flow.Conditions{}, readAt: time.Now(), now: time.Now()})
	q.rows = rows.NewShared(db, 2)
	q.committer = groupcommit.New(db, w.SendingTransaction, MaxOpenTx, q.commitGroup)
	return q
}

// Close has the queue lease no more lanes. Those that it holds can still be committed.
func (q *Queue) Close() { q.closed.Store(true) }

// Env is the world as this node last saw it, for the next turn of a lease.
func (q *Queue) Env(announced *Announcement, lease *Lease) flow.Env {
	s := q.snapshot.Load()
	return flow.Env{
		Config: announced.Config, Blocked: announced.Blocked, Key: q.key, Conditions: s.conditions, Now: s.clock(),
		FirstID: lease.firstID, Random: rand.Uint64, Optimistic: true,
	}
}

// Names are the renamed names, as this node last saw them.
func (q *Queue) Names() models.Names { return q.snapshot.Load().conditions.Names }

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
