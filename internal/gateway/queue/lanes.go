package queue

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/db/postgres"
	"relevo/models"
)

// stepsAside are the waits that take a delivery out of its lane until they are due.
const stepsAside = `('after', 'once', 'node')`

const ofLane = `deliveries WHERE system = lanes.system AND entity_key = lanes.entity_key AND state IN ('running', 'waiting')`

// inLane is the deliveries that may have their turn in the row of lanes.
const inLane = ofLane + ` AND (wait NOT IN ` + stepsAside + ` OR due_at <= statement_timestamp())`

// headOfLane is the delivery whose turn it is. Sequences compare only within a scale, so
// where the lane's two ends differ in theirs, the scale of its first arrival goes first.
// The + 0 keeps that plan in the lane, and off the index of all events.
const headOfLane = `
	SELECT * FROM ` + inLane + ` AND (state = 'running'
		OR (` + scaleInLane + `sequence LIMIT 1) = (` + scaleInLane + `sequence DESC LIMIT 1)
		OR ` + models.ScaleSQL + ` = (` + scaleInLane + `event_id + 0 LIMIT 1))
	ORDER BY state, sequence, ties, event_id, id LIMIT 1`

const scaleInLane = `SELECT ` + models.ScaleSQL + ` FROM ` + inLane + ` AND state = 'waiting' ORDER BY `

// isLeased picks lanes by the arrays of keysAndFences. IS TRUE keeps the plan off lanes_leased, which is full of dead rows.
const isLeased = `entity_key = ANY($1) AND (fence = ANY($2)) IS TRUE`

func keysAndFences(lanes ...models.Lane) []any {
	return []any{
		postgres.KeysOf(lanes, func(l models.Lane) uuid.UUID { return l.EntityKey }),
		postgres.KeysOf(lanes, func(l models.Lane) uuid.UUID { return *l.Fence }),
	}
}

// LockEntities must come first in any transaction that changes an entity's
// deliveries, lanes, marks or dead letters.
func LockEntities(tx *gorm.DB, entities ...uuid.UUID) error {
	p := postgres.NewPipe(tx)
	Lock(p, entities)
	return p.Flush()
}

// Lock is LockEntities for a pipe.
func Lock(p *postgres.Pipe, entities []uuid.UUID) { lock(p, entities, nil) }

// lock takes entities before business keys, each in one order, so that no two transactions deadlock.
func lock(p *postgres.Pipe, entities []uuid.UUID, onceHashes []string) {
	ids := make([]int64, 0, len(entities)+len(onceHashes))
	for _, entity := range entities {
		ids = append(ids, int64(binary.BigEndian.Uint64(entity[:])>>1))
	}
	for _, hash := range onceHashes {
		ids = append(ids, -1-int64(binary.BigEndian.Uint64([]byte(hash))>>1))
	}
	slices.Sort(ids[:len(entities)])
	slices.Sort(ids[len(entities):])
	if len(ids) > 0 {
		p.Queue(`SELECT count(pg_advisory_xact_lock(id)) FROM (SELECT unnest($1::bigint[])) AS given(id)`, slices.Compact(ids))
	}
}

// openLanes makes lanes due, and gives those that it has made or brought forward. One that is new gets
// the fence that it is given, if any. One that is leased is left to its worker, who sees the new work when letting it go.
func openLanes(p *postgres.Pipe, lanes []models.Lane, lease time.Duration, opened *[]*models.Lane) {
	if len(lanes) == 0 {
		return
	}
	postgres.Select(p, opened, `
		INSERT INTO lanes (system, entity_key, fence, due_at)
		SELECT DISTINCT ON (1, 2) system, entity_key, fence, CASE WHEN fence IS NULL THEN due_at ELSE statement_timestamp() + $1 END
		FROM @rows AS lane(system, entity_key, fence, due_at) ORDER BY 1, 2, 4
		ON CONFLICT (entity_key, system) DO UPDATE SET due_at = least(excluded.due_at, statement_timestamp())
		WHERE lanes.fence IS NULL AND lanes.due_at > least(excluded.due_at, statement_timestamp()) AND least(lanes.due_at, excluded.due_at) < `+FarFuture+`
		RETURNING system, entity_key, fence, due_at`,
		postgres.Rows(lanes, func(row *postgres.Row, l models.Lane) { row.Add(l.System, l.EntityKey, l.Fence, l.DueAt) }), lease)
}

// releaseLanes ends leases, and gives the systems of the lanes that stay. Each is next due when its head is,
// or when one that stepped aside comes back, or when its hold ends. With none of these, it goes.
func releaseLanes(p *postgres.Pipe, lanes []models.Lane, staying *[]string) {
	if len(lanes) == 0 {
		return
	}
	leased := keysAndFences(lanes...)
	p.Queue(`DELETE FROM lanes WHERE `+isLeased+` AND (held_until > statement_timestamp()) IS NOT TRUE
		AND (SELECT true FROM `+ofLane+` LIMIT 1) IS NULL`, leased...)
	postgres.SelectValues(p, staying, `
		UPDATE lanes SET fence = NULL, (retry, due_at) = (
			SELECT coalesce(head.wait IN ('retry', 'settle'), false), coalesce(least(
				head.due_at,
				(SELECT min(due_at) FROM deliveries WHERE entity_key = lanes.entity_key AND system = lanes.system
					AND state = 'waiting' AND wait IN `+stepsAside+` AND due_at > statement_timestamp()),
				CASE WHEN lanes.held_until > statement_timestamp() THEN lanes.held_until END), statement_timestamp())
			FROM (SELECT) AS one LEFT JOIN (`+headOfLane+`) AS head ON true)
		WHERE `+isLeased+` RETURNING system`, leased...)
}

// lanesPerVacuum is how many lanes are let go between two vacuums.
const lanesPerVacuum = 10_000

// Vacuum clears the dead rows that turns leave at the head of the lanes' indexes, if there are many.
// Every claim has to step over them, and autovacuum comes only once a minute.
func (q *Queue) Vacuum(ctx context.Context) error {
	if q.released.Load() < lanesPerVacuum {
		return nil
	}
	q.released.Store(0)
	return q.db.WithContext(ctx).Exec(`VACUUM (SKIP_LOCKED, INDEX_CLEANUP ON, TRUNCATE OFF) lanes`).Error
}
