package queue

import (
	"time"

	"relevo/internal/config"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// A delivery that goes behind live ones has yearsBehind added to its lane's due time. So the lane is
// never due, and a claim takes it only with room to spare. A live event of its entity brings it forward.
const (
	yearsBehind = 200
	behindFrom  = `now() + interval '150 years'`
	isBehind    = `fence IS NULL AND NOT retry AND due_at > ` + behindFrom + ` AND due_at < now() + ` + shelf + ` / 2`
)

// goesBehind is false for a delivery that a person has replayed, or whose wait has an end to keep.
func goesBehind(d *models.Delivery) bool {
	return d.Behind && !d.Replayed && d.Wait == models.WaitTurn && !d.DueAt.Equal(flow.Front)
}

func laneDueAt(d *models.Delivery) time.Time {
	if goesBehind(d) {
		return d.DueAt.AddDate(yearsBehind, 0, 0)
	}
	return d.DueAt
}

// mostBehind bounds the calls that are made behind live ones, whose commits they share.
const mostBehind = 16

// spare is how many lanes that go behind may be leased. None is leased ahead, and a
// quarter of the system's places stay free, so that a live event waits for none. It must be called with q.mu held.
func (q *Queue) spare(system *config.System, allowed remote.Allowance) int {
	g := q.gateOf(system.Name)
	free := system.Concurrency - system.Concurrency/4 - q.othersCalls(g.state, q.snapshot.Load().clock())
	return max(min(allowed.Requests, min(free, mostBehind)-g.leases), 0)
}
