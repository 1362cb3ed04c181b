// Package deliver takes each event through its flows, so that every write takes
// effect once and in order.
//
// A worker claims a lane, and gives the delivery at its head one turn:
//
//	claim    commit a lease on the lane, within the system's limits
//	prepare  decide what comes next, and commit the attempt
//	send     with no transaction open
//	record   commit the outcome and let the lane go, if the lease still holds
//
// First attempts, retries, lookups, undos and replays all take this one path.
package deliver

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/db/witness"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

const (
	defaultLease = 15 * time.Second
	drainTimeout = 35 * time.Second // a little over a call's default timeout
)

// Fetched takes the record that a notice's fetch has read, in the transaction
// that ends the fetch. It says what became of it.
type Fetched func(tx *gorm.DB, source *config.Source, notice *models.Event, noticeBody *models.EventBody, record any) (*models.Reason, error)

// Workers is one node's share of the delivering. Set its fields, then call Run.
type Workers struct {
	DB      *gorm.DB
	Key     *secret.Key
	Config  func() *config.Config
	Client  *remote.Client
	Log     *slog.Logger
	Version string
	Fetched Fetched
	Witness *witness.Witness
	// Lease is how long a lane stays with a node that has gone silent, and so how
	// long its work waits after a crash. It is renewed, so calls may take longer.
	// The default is 15 s.
	Lease time.Duration

	admitting   sync.Mutex
	admitted    atomic.Pointer[admission]
	leases      leases
	dispatchers sync.Map // *dispatcher by system
	turns       sync.WaitGroup
	unswept     atomic.Int64 // turns
	nextSweep   atomic.Int64 // Unix nanoseconds
}

// Run delivers until ctx ends, and then lets the calls in flight finish.
func (w *Workers) Run(ctx context.Context) {
	w.Lease = cmp.Or(w.Lease, defaultLease)
	calls, cutCalls := context.WithCancel(context.WithoutCancel(ctx))
	defer cutCalls()
	renewals, stopRenewals := context.WithCancel(context.WithoutCancel(ctx))
	defer stopRenewals()
	go w.renewLeases(renewals)

	var dispatching sync.WaitGroup
	for known, checked := (*admission)(nil), time.Now(); ctx.Err() == nil; pause(ctx, pollInterval) {
		if time.Since(checked) > witness.CheckInterval {
			if err := w.Witness.Check(ctx); err != nil {
				w.trouble(ctx, "check for lost commits", err)
				continue
			}
			checked = time.Now()
		}
		admitted, err := w.admit(ctx, known != nil && time.Since(known.at) > announceInterval)
		if err != nil {
			w.trouble(ctx, "announce this node", err)
			continue
		}
		if admitted == known {
			continue
		}
		known = admitted
		for _, system := range admitted.systems {
			d := w.newDispatcher(system)
			if _, running := w.dispatchers.LoadOrStore(system, d); !running {
				dispatching.Go(func() { d.run(ctx, calls) })
			}
		}
	}

	dispatching.Wait()
	defer time.AfterFunc(drainTimeout, cutCalls).Stop()
	w.turns.Wait()
	w.retire(renewals)
}

// Wake tells this node that a system has new work, so that it need not wait to
// find it. Other nodes find it by polling.
func (w *Workers) Wake(system string) {
	if found, ok := w.dispatchers.Load(system); ok {
		found.(*dispatcher).wake() //nolint:forcetypeassert // the only type stored
	}
}

func (w *Workers) trouble(ctx context.Context, doing string, err error) {
	if ctx.Err() == nil {
		w.Log.Warn("could not "+doing, "error", err)
		pause(ctx, time.Second)
	}
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
