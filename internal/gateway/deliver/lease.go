package deliver

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"relevo/models"
)

// lease is this node's hold on a lane. Its fence is checked by every transaction
// that changes the lane's deliveries.
type lease struct {
	entity uuid.UUID
	fence  uuid.UUID
	retry  bool // it was paid from the retry budget
}

// leases has the end of each lease by this node's clock, which is never later
// than by the database's.
type leases struct {
	mu   sync.Mutex
	ends map[uuid.UUID]time.Time
}

func (ls *leases) add(lane models.Lane, end time.Time) *lease {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.ends == nil {
		ls.ends = map[uuid.UUID]time.Time{}
	}
	ls.ends[*lane.Fence] = end
	return &lease{lane.EntityKey, *lane.Fence, lane.Retry}
}

func (ls *leases) drop(l *lease) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	delete(ls.ends, l.fence)
}

func (ls *leases) live(l *lease) bool {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	return time.Now().Before(ls.ends[l.fence])
}

func (ls *leases) fences() []uuid.UUID {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	return slices.Collect(maps.Keys(ls.ends))
}

func (ls *leases) extend(fences []uuid.UUID, end time.Time) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for _, fence := range fences {
		if _, held := ls.ends[fence]; held {
			ls.ends[fence] = end
		}
	}
}

// renewLeases skips a lane that is locked: it is being recorded, or will be
// renewed the next time round.
func (w *Workers) renewLeases(ctx context.Context) {
	for ; ctx.Err() == nil; pause(ctx, w.Lease/5) {
		fences, began := w.leases.fences(), time.Now()
		if len(fences) == 0 {
			continue
		}
		var renewed []uuid.UUID
		limited, cancel := context.WithTimeout(ctx, w.Lease)
		err := w.DB.WithContext(limited).Raw(`
			UPDATE lanes SET due_at = now() + make_interval(secs => ?)
			WHERE ctid = ANY(ARRAY(SELECT ctid FROM lanes WHERE fence IS NOT NULL AND fence = ANY(?) FOR UPDATE SKIP LOCKED))
			RETURNING fence`, w.Lease.Seconds(), models.UUIDs(fences)).Scan(&renewed).Error
		cancel()
		if err == nil {
			w.leases.extend(renewed, began.Add(w.Lease))
		}
	}
}
