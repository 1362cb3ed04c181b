package deliver

import (
	"context"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

const (
	claimTimeout = 15 * time.Second
	shortestRest = 2 * time.Millisecond
	// A lane whose lease has run out this often may be what kills its worker. Only
	// one such runs at a time, so that it takes no other down with it.
	suspectLapses = 2
)

// claim is the lanes that were leased, and how long to rest before looking again.
type claim struct {
	leases []*lease
	rest   time.Duration
	shut   bool // the system lets nothing in, so new work is no reason to look sooner
}

// backlog is a system's shared state, and the state of its lanes.
type backlog struct {
	models.System
	Now       time.Time
	Paused    bool
	InFlight  int
	Suspects  int
	NextFirst *time.Time // when the next lane is due that is not paid from the retry budget
	NextRetry *time.Time
}

// readBacklog has no min(due_at) of waiting lanes, which a plan made on an empty table gets by reading them all.
func readBacklog(db *gorm.DB, system string) (b backlog, err error) {
	err = db.Raw(`
		SELECT systems.*, statement_timestamp() AS now, leased.in_flight, leased.suspects,
			EXISTS (SELECT FROM pauses WHERE kind = 'system' AND pauses.name = systems.name) AS paused,
			LEAST(leased.lapsed, (SELECT due_at FROM lanes WHERE system = name AND fence IS NULL AND NOT retry ORDER BY due_at LIMIT 1)) AS next_first,
			(SELECT due_at FROM lanes WHERE system = name AND fence IS NULL AND retry ORDER BY due_at LIMIT 1) AS next_retry
		FROM systems, LATERAL (
			SELECT count(*) FILTER (WHERE due_at > statement_timestamp()) AS in_flight, min(due_at) AS lapsed,
			       count(*) FILTER (WHERE due_at > statement_timestamp() AND lapses >= ?) AS suspects
			FROM lanes WHERE system = name AND fence IS NOT NULL) leased
		WHERE name = ?`, suspectLapses, system).Scan(&b).Error
	return b, err
}

// lockBacklog makes nodes take turns. Its transaction does not wait for the disk:
// no write leaves before its attempt's own commit, which takes this one along.
func lockBacklog(tx *gorm.DB, system string) (backlog, error) {
	if err := tx.Exec(`SELECT set_config('synchronous_commit', 'off', true) FROM systems WHERE name = ? FOR UPDATE`, system).Error; err != nil {
		return backlog{}, err
	}
	return readBacklog(tx, system)
}

func (b *backlog) spend(tx *gorm.DB, system *config.System, requests, retries int) error {
	b.limits(system).Spend(requests, retries)
	return tx.Model(&b.System).Select("RateAt", "Budget", "BudgetAt").Updates(&b.System).Error
}

func (b *backlog) limits(system *config.System) remote.Limits {
	return remote.Limits{System: system, State: &b.System, Now: b.Now}
}

func (b *backlog) allowance(system *config.System) remote.Allowance {
	if b.Paused {
		return remote.Allowance{}
	}
	return b.limits(system).Allow(b.InFlight)
}

// rest is how long until there may be something to claim; zero if there is now.
func (b *backlog) rest(allowed remote.Allowance) time.Duration {
	rest := pollInterval
	for _, next := range []struct {
		due     *time.Time
		allowed int
	}{{b.NextFirst, allowed.Requests}, {b.NextRetry, allowed.Retries}} {
		switch {
		case next.due == nil:
		case next.allowed > 0:
			rest = min(rest, max(next.due.Sub(b.Now), 0))
		case !allowed.Next.IsZero():
			rest = min(rest, max(allowed.Next.Sub(b.Now), shortestRest))
		}
	}
	return rest
}

// claim leases as many due lanes as the system's limits allow. It is the one gate
// for all of them, and the system's row makes nodes pass it one at a time.
func (d *dispatcher) claim(ctx context.Context, system *config.System) (claimed claim, err error) {
	if d.inFlight.Load() >= int64(system.Concurrency) {
		return claim{rest: pollInterval}, nil // the end of a turn wakes it
	}
	ctx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	db := d.DB.WithContext(ctx)
	b, err := readBacklog(db, system.Name)
	allowed := b.allowance(system)
	if claimed.rest = b.rest(allowed); err != nil || claimed.rest > 0 {
		claimed.shut = b.Paused || allowed.Requests == 0 && b.InFlight == 0 && b.OpenUntil != nil
		return claimed, err
	}

	began := time.Now()
	var lanes []models.Lane
	err = db.Transaction(func(tx *gorm.DB) error {
		if b, err = lockBacklog(tx, system.Name); err != nil {
			return err
		}
		if lanes, err = d.leaseLanes(tx, &b, b.allowance(system)); err != nil || len(lanes) == 0 {
			return err
		}
		retries := 0
		for _, lane := range lanes {
			if lane.Retry {
				retries++
			}
		}
		return b.spend(tx, system, len(lanes), retries)
	})
	if err != nil {
		return claim{}, err
	}
	for _, lane := range lanes {
		claimed.leases = append(claimed.leases, d.leases.add(lane, began.Add(d.Lease)))
	}
	if len(lanes) == 0 {
		claimed.rest = 5 * shortestRest // what is due is locked for the moment
	}
	return claimed, nil
}

// leaseLanes takes first the lanes of workers that were lost, whatever the backlog,
// and then those that have been due longest. A lease of this node's own that has
// run out is left to its worker, which may still have an answer to record.
func (d *dispatcher) leaseLanes(tx *gorm.DB, b *backlog, allowed remote.Allowance) (lanes []models.Lane, err error) {
	if allowed.Requests == 0 {
		return nil, nil
	}
	const due = `SELECT entity_key, fence, due_at FROM lanes WHERE system = @system AND due_at <= @now AND `
	const lost = due + `fence IS NOT NULL AND fence <> ALL(@own) AND `
	const first = ` ORDER BY due_at LIMIT `
	const lock = ` FOR UPDATE SKIP LOCKED`
	err = tx.Raw(`
		WITH lost AS (`+lost+`lapses + 1 < @suspect`+first+`@requests`+lock+`),
		     suspect AS (`+lost+`lapses + 1 >= @suspect`+first+`@suspects`+lock+`),
		     retries AS (`+due+`fence IS NULL AND retry`+first+`@retries`+lock+`),
		     firsts AS (`+due+`fence IS NULL AND NOT retry`+first+`@requests`+lock+`),
		     chosen AS (
				SELECT * FROM (TABLE lost UNION ALL TABLE suspect UNION ALL TABLE retries UNION ALL TABLE firsts) candidates
				ORDER BY fence IS NULL, due_at LIMIT @requests)
		UPDATE lanes SET fence = gen_random_uuid(), due_at = @until, lapses = lapses + (lanes.fence IS NOT NULL)::int
		WHERE system = @system AND entity_key = ANY(ARRAY(SELECT entity_key FROM chosen)) RETURNING *`,
		map[string]any{
			"system": d.system, "now": b.Now, "until": b.Now.Add(d.Lease), "own": models.UUIDs(d.leases.fences()),
			"requests": allowed.Requests, "retries": allowed.Retries, "suspect": suspectLapses, "suspects": max(0, 1-b.Suspects),
		}).Scan(&lanes).Error
	return lanes, err
}
