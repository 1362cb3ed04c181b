package queue

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

const (
	// PollInterval is how soon a node finds work that another node has queued.
	PollInterval = 200 * time.Millisecond

	maxClaim     = 256 // lanes
	claimTimeout = 15 * time.Second
	shortestRest = 2 * time.Millisecond
	// A lane whose lease has run out this often may be what kills its worker. Only
	// one such runs at a time, so that it takes no other down with it.
	suspectLapses = 2
)

// backlog is a system's shared state, and when its lanes are next due.
type backlog struct {
	models.System
	NextFirst *time.Time // of those that are not paid from the retry budget
	NextRetry *time.Time
	Behind    bool // some go behind the others
}

// readBacklogs avoids min(due_at): planned on an empty table, that would read every lane.
func (q *Queue) readBacklogs(p *postgres.Pipe, systems []string) ([]*backlog, error) {
	const next = `(SELECT due_at FROM lanes WHERE system = name AND `
	const first = ` ORDER BY due_at LIMIT 1)`
	var backlogs []*backlog
	postgres.Select(p, &backlogs, `
		SELECT *, least(`+next+`fence IS NOT NULL`+first+`, `+next+`fence IS NULL AND NOT retry`+first+`) AS next_first,
			`+next+`fence IS NULL AND retry`+first+` AS next_retry, `+next+isBehind+first+` IS NOT NULL AS behind
		FROM systems WHERE name = ANY($1)`, systems)
	s := readSnapshot(p, q.snapshot.Load())
	if err := p.Flush(); err != nil {
		return nil, err
	}
	q.snapshot.Store(s)
	return backlogs, nil
}

// observe takes in a backlog, and says how many lanes may be leased. rest is how long until one can be, or zero if one can now.
func (q *Queue) observe(system *config.System, b *backlog) (allowed remote.Allowance, spare int, rest time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	g, now := q.gateOf(system.Name), q.snapshot.Load().clock()
	isDue := func(at *time.Time) bool { return at != nil && !at.After(now) }
	g.state = &b.System
	g.backlog = isDue(b.NextFirst) || isDue(b.NextRetry) && remote.Limits{System: system, State: g.state, Now: now}.CanRetry()

	allowed, rest = q.allowance(system), time.Hour
	var behind *time.Time
	if g.behind = b.Behind; b.Behind && q.restBehind(g) > 0 {
		rest = max(q.restBehind(g), shortestRest)
	} else if b.Behind && !g.backlog { // leased together with a live lane, one could take the place first
		behind, spare = &now, q.spare(system, allowed)
	}
	for _, next := range []struct {
		due     *time.Time
		allowed int
	}{{b.NextFirst, allowed.Requests}, {b.NextRetry, allowed.Retries}, {behind, spare}} {
		switch {
		case next.due == nil:
		case next.allowed > 0:
			rest = min(rest, max(next.due.Sub(now), 0))
		case !allowed.Next.IsZero():
			rest = min(rest, max(allowed.Next.Sub(now), shortestRest))
		}
	}
	return allowed, spare, rest
}

// Poll wakes the systems that will have lanes to claim before the next poll, whoever queued them.
func (q *Queue) Poll(ctx context.Context, systems map[string]*config.System) error {
	var reviewsDue bool
	p := postgres.NewPipe(q.db.WithContext(ctx))
	p.Scan([]any{&reviewsDue}, `SELECT coalesce((SELECT due_at FROM reviews ORDER BY due_at LIMIT 1) <= now(), false)`)
	backlogs, err := q.readBacklogs(p, slices.Collect(maps.Keys(systems)))
	for _, b := range backlogs {
		if _, _, rest := q.observe(systems[b.Name], b); rest < PollInterval {
			q.wake(b.Name)
		}
	}
	if reviewsDue {
		signal(q.ReviewsDue)
	}
	return err
}

// Claim leases as many due lanes as a system's limits are likely to allow. rest is how long to wait
// before the next claim, unless the system is woken.
func (q *Queue) Claim(ctx context.Context, system *config.System) (leases []*Lease, rest time.Duration, err error) {
	if full, rest := q.isFull(system); full {
		return nil, rest, nil
	}
	ctx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	p := postgres.NewPipe(q.db.WithContext(ctx))
	backlogs, err := q.readBacklogs(p, []string{system.Name})
	if len(backlogs) == 0 {
		return nil, time.Hour, err
	}
	allowed, spare, rest := q.observe(system, backlogs[0])
	if rest > 0 {
		return nil, rest, nil
	}
	if spare > 0 {
		q.noteSpared(system.Name)
	}
	if leases, err = q.leaseLanes(p, system.Name, allowed, spare); err != nil || len(leases) == 0 {
		return nil, 5 * shortestRest, err // what is due is locked for the moment
	}

	var small []*Lease
	for _, l := range leases {
		if l.Work.Delivery.ID != 0 && l.weight == l.Size {
			small = append(small, l)
		}
	}
	_ = q.Load(ctx, small...) // each turn tries again by itself
	return leases, 0, nil
}

// isFull spares the database a look while lanes are known to be due, and too few can be taken to be worth it.
func (q *Queue) isFull(system *config.System) (full bool, rest time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	g, allowed := q.gateOf(system.Name), q.allowance(system)
	rest = time.Hour
	if !allowed.Next.IsZero() {
		rest = max(allowed.Next.Sub(q.snapshot.Load().clock()), shortestRest)
	}
	return g.state != nil && g.backlog && allowed.Requests <= q.ahead(system)/4, rest
}

type claimedLane struct {
	models.Lane
	FirstID int64
}

// head is the delivery whose turn it is, and the bytes that there are to load for it.
type head struct {
	models.Delivery
	Size int
}

const sizeOfWork = `coalesce((SELECT octet_length(body) FROM event_bodies WHERE event_id = head.event_id), 0) + (
	SELECT coalesce(sum(coalesce(octet_length(body), 0) + coalesce(octet_length(result), 0) + coalesce(octet_length(item_value), 0)), 0)
	FROM steps WHERE delivery_id = head.id AND NOT replaced)`

// leaseLanes takes first the lanes of workers that were lost, whatever the backlog,
// and then those that have been due longest. A lease of this node's own that has
// run out is left to its worker, which may still have an answer to record.
//
// It does not wait for the disk: no call leaves before its attempt's own commit, which takes this one along.
func (q *Queue) leaseLanes(p *postgres.Pipe, system string, allowed remote.Allowance, spare int) (leases []*Lease, err error) {
	const due = `SELECT ctid, fence, due_at FROM lanes WHERE system = $1 AND due_at <= now() AND `
	const lost = due + `fence IS NOT NULL AND fence NOT IN (SELECT unnest($2::uuid[])) AND `
	const first = ` ORDER BY due_at LIMIT `
	const lock = ` FOR UPDATE SKIP LOCKED`
	var (
		lanes []*claimedLane
		heads []*head
	)
	began := time.Now()
	p.Queue(noWaitForDisk)
	postgres.Select(p, &lanes, `
		WITH lost AS (`+lost+`lapses + 1 < $6`+first+`$3`+lock+`),
		     suspect AS (`+lost+`lapses + 1 >= $6 AND (
				SELECT true FROM lanes WHERE system = $1 AND fence IS NOT NULL AND due_at > now() AND lapses >= $6 LIMIT 1) IS NULL`+first+`1`+lock+`),
		     retries AS (`+due+`fence IS NULL AND retry`+first+`$4`+lock+`),
		     firsts AS (`+due+`fence IS NULL AND NOT retry`+first+`$3`+lock+`),
		     behind AS (SELECT ctid, fence, due_at FROM lanes WHERE system = $1 AND `+isBehind+first+`$7`+lock+`)
		UPDATE lanes SET fence = gen_random_uuid(), due_at = now() + $5, lapses = lapses + (fence IS NOT NULL)::int
		WHERE ctid = ANY(ARRAY(
			SELECT ctid FROM (TABLE lost UNION ALL TABLE suspect UNION ALL TABLE retries UNION ALL TABLE firsts UNION ALL TABLE behind) AS candidates
			ORDER BY fence IS NULL, due_at LIMIT $3))
		RETURNING *, nextval('call_ids') AS first_id`,
		system, postgres.Keys(q.fences()), min(allowed.Requests, maxClaim), min(allowed.Retries, maxClaim), q.leaseTime, suspectLapses, spare)
	postgres.Select(p, &heads, `
		SELECT head.*, (`+sizeOfWork+`)::bigint AS size FROM lanes, LATERAL (`+headOfLane+`) AS head
		WHERE lanes.system = $1 AND lanes.fence IS NOT NULL AND lanes.due_at = now() + $2
		  AND (head.state = 'running' OR head.due_at <= now())`, system, q.leaseTime)
	if err := p.Flush(); err != nil {
		return nil, err
	}

	byEntity := make(map[uuid.UUID]*Lease, len(lanes))
	for _, lane := range lanes {
		l := &Lease{firstID: lane.FirstID}
		l.Work.Lane, byEntity[lane.EntityKey], leases = lane.Lane, l, append(leases, l)
	}
	for _, h := range heads {
		if l := byEntity[h.EntityKey]; l != nil {
			l.Work.Delivery, l.Size = h.Delivery, h.Size
		}
	}
	q.hold(leases, began)
	return leases, nil
}
