package queue

import (
	"context"
	"slices"
	"time"

	"relevo/internal/config"
)

// A quick system would stand idle while its next lanes were claimed and loaded. So a node leases ahead
// what the system takes in aheadTime, and those leases wait in a line for a place among its calls.
const (
	aheadTime     = 250 * time.Millisecond
	maxAhead      = 2048     // leases of one system
	maxAheadBytes = 16 << 20 // of all the node's small work
	// Past this many in a line, a lease waits with its event as bytes and not decoded.
	shortLine = 128
	// mostCommitting is enough to keep the database busy.
	mostCommitting = 256
)

// A line is the leases that wait for one system's places. Queue.mu guards it.
type line struct {
	places, taken int
	waiting       []*Lease

	since        time.Time // when the present count began
	left, before int       // places that were left since then, and in the aheadTime before
}

// pace is about how many places are left in aheadTime.
func (l *line) pace() int {
	if passed := time.Since(l.since); passed > aheadTime {
		l.since, l.before, l.left = time.Now(), l.left*int(aheadTime)/int(passed), 0
	}
	return max(l.before, l.left)
}

// ahead is how many leases a system may have beyond its concurrency. It must be called with q.mu held.
func (q *Queue) ahead(system *config.System) int {
	g := q.gateOf(system.Name)
	if system.Interval > 0 || g.state == nil || g.state.Failures > 0 || q.leasedBytes > maxAheadBytes {
		return 0
	}
	return min(g.line.pace(), maxAhead)
}

// AwaitPlace reports whether a lease has got a place for its next turn. It gives up
// if the system has become so slow that the lane is better left to a later claim.
func (q *Queue) AwaitPlace(ctx context.Context, system *config.System, l *Lease) bool {
	granted := q.joinLine(system, l)
	if granted == nil {
		return true
	}
	patience := time.NewTimer(q.RenewEvery())
	defer patience.Stop()
	select {
	case <-granted:
		return true
	case <-patience.C:
	case <-ctx.Done():
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	line := &q.gateOf(system.Name).line
	line.waiting = slices.DeleteFunc(line.waiting, func(other *Lease) bool { return other == l })
	return l.placed
}

// joinLine gives nil if the lease has a place at once. One that has had a turn goes first.
func (q *Queue) joinLine(system *config.System, l *Lease) (granted <-chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if l.placed {
		return nil
	}
	g := q.gateOf(system.Name)
	line := &g.line
	line.places = system.Concurrency
	if g.state != nil {
		line.places = max(line.places-q.othersCalls(g.state, q.snapshot.Load().clock()), 1)
	}
	at := len(line.waiting)
	if l.granted != nil {
		at = 0
	}
	if at > shortLine && l.Work.Payload != nil {
		l.Work.Payload.Shed()
	}
	l.granted, line.waiting = make(chan struct{}), slices.Insert(line.waiting, at, l)
	q.grant(line)
	if l.placed {
		return nil
	}
	return l.granted
}

// grant gives out free places, and one at most to a delivery that has yet to begin. While the database
// is the bottleneck that gets none: it would only wait for its commit instead, in much more memory.
func (q *Queue) grant(l *line) {
	for mayBegin := q.committing < mostCommitting; l.taken < l.places && len(l.waiting) > 0; {
		next := l.waiting[0]
		begins := len(next.Work.Steps) == 0
		if begins && !mayBegin {
			return
		}
		mayBegin = mayBegin && !begins
		l.waiting[0], l.waiting = nil, l.waiting[1:]
		l.taken++
		next.placed = true
		close(next.granted)
	}
}

// countCommits is for one that begins or ends.
func (q *Queue) countCommits(change int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.committing += change; change < 0 {
		for _, g := range q.systems {
			q.grant(&g.line)
		}
	}
}

// LeavePlace lets the next call start while the answer to this lease's is being recorded.
// It is for an answer that will hold back no other call.
func (q *Queue) LeavePlace(l *Lease) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.gateOf(l.System()).line.left++
	q.leavePlace(l)
}

// leavePlace must be called with q.mu held.
func (q *Queue) leavePlace(l *Lease) {
	q.setTaken(&l.slot, false)
	if line := &q.gateOf(l.System()).line; l.placed {
		l.placed = false
		line.taken--
		q.grant(line)
	}
}
