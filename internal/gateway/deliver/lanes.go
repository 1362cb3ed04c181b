package deliver

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/models"
)

// stepsAside are the waits that take a delivery out of its lane until they are due.
const stepsAside = `('after', 'once', 'node')`

// inLane is the deliveries that may have their turn in the row of lanes.
const inLane = `deliveries WHERE system = lanes.system AND entity_key = lanes.entity_key AND state IN ('running', 'waiting')
	AND (wait NOT IN ` + stepsAside + ` OR due_at <= statement_timestamp())`

// headOfLane is the delivery whose turn it is. Sequences compare only within a scale, so
// where the lane's two ends differ in theirs, the scale of its first arrival goes first.
// The + 0 keeps that plan in the lane, and off the index of all events.
const headOfLane = `
	SELECT * FROM ` + inLane + ` AND (state = 'running'
		OR (` + scaleInLane + `sequence LIMIT 1) = (` + scaleInLane + `sequence DESC LIMIT 1)
		OR ` + models.ScaleSQL + ` = (` + scaleInLane + `event_id + 0 LIMIT 1))
	ORDER BY state, sequence, ties, event_id, id LIMIT 1`

const scaleInLane = `SELECT ` + models.ScaleSQL + ` FROM ` + inLane + ` AND state = 'waiting' ORDER BY `

// hasLanes is the condition that the row of systems has work. Each half reads one index.
const hasLanes = `((SELECT true FROM lanes WHERE system = name AND fence IS NULL ORDER BY retry, due_at LIMIT 1)
	OR (SELECT true FROM lanes WHERE system = name AND fence IS NOT NULL ORDER BY due_at LIMIT 1))`

// LockEntities must come first in any transaction that changes an entity's
// deliveries, lanes, marks or dead letters. The locks are taken in one order.
func LockEntities(tx *gorm.DB, entities ...uuid.UUID) error {
	return tx.Exec("?", Locking(entities)).Error
}

// Locking is LockEntities as a subquery, which gives its one row once it has all the locks.
func Locking(entities []uuid.UUID) clause.Expr {
	locks := make([]int64, len(entities))
	for i, entity := range entities {
		locks[i] = int64(binary.BigEndian.Uint64(entity[:]) >> 1)
	}
	slices.Sort(locks)
	return gorm.Expr(`SELECT count(pg_advisory_xact_lock(id)) FROM unnest(?::bigint[]) AS id`, models.Array(slices.Compact(locks)))
}

type laneKey struct {
	system string
	entity uuid.UUID
}

// laneKeys are lanes that have been given work.
type laneKeys []laneKey

func (keys laneKeys) systems() (systems []string) {
	for _, key := range keys {
		if !slices.Contains(systems, key.system) {
			systems = append(systems, key.system)
		}
	}
	return systems
}

// open makes the lanes due. One that is leased is left to its worker, who will
// see the new work when letting it go.
func (keys laneKeys) open() models.Write {
	if len(keys) == 0 {
		return models.Write{}
	}
	return models.NewWrite(`
		INSERT INTO lanes (system, entity_key, due_at)
		SELECT DISTINCT system, entity_key, now() FROM unnest(?::text[], ?::uuid[]) AS lane(system, entity_key)
		ON CONFLICT (system, entity_key) DO UPDATE SET due_at = excluded.due_at
		WHERE lanes.fence IS NULL AND lanes.due_at > excluded.due_at`,
		models.Column(keys, func(k laneKey) string { return k.system }),
		models.Column(keys, func(k laneKey) [16]byte { return k.entity }))
}

// lockLanes gives, by fence, those of the turns' lanes that are still ours.
func (b *batch) lockLanes(system string, turns []*turn) map[uuid.UUID]*models.Lane {
	entities := models.Column(turns, func(t *turn) uuid.UUID { return t.lease.entity }).Elements
	b.check(LockEntities(b.tx, entities...))
	b.readClock()

	var lanes []*models.Lane // IS TRUE keeps the plan off lanes_leased, which is full of dead rows
	b.check(b.tx.Raw(`SELECT * FROM lanes WHERE system = ? AND entity_key = ANY(?) AND (fence = ANY(?)) IS TRUE FOR UPDATE`,
		system, models.UUIDs(entities), models.Column(turns, func(t *turn) [16]byte { return t.lease.fence })).Scan(&lanes).Error)
	byFence := make(map[uuid.UUID]*models.Lane, len(lanes))
	for _, lane := range lanes {
		byFence[*lane.Fence] = lane
	}
	return byFence
}

// releaseLanes ends leases. Each lane is next due when its head is, or when one
// that stepped aside comes back, or when its hold ends; with none of these, it goes.
func (b *batch) releaseLanes(system string, lanes []*models.Lane) {
	if len(lanes) == 0 {
		return
	}
	b.check(b.tx.Exec(`
		WITH next AS (
			SELECT lanes.entity_key, coalesce(head.wait IN ('retry', 'settle'), false) AS retry, LEAST(
				head.due_at,
				(SELECT min(due_at) FROM deliveries WHERE entity_key = lanes.entity_key AND system = lanes.system
					AND state = 'waiting' AND wait IN `+stepsAside+` AND due_at > statement_timestamp()),
				CASE WHEN lanes.held_until > statement_timestamp() THEN lanes.held_until END) AS due_at
			FROM lanes LEFT JOIN LATERAL (`+headOfLane+`) head ON true
			WHERE lanes.system = @system AND lanes.entity_key = ANY(@entities)
		), emptied AS (
			DELETE FROM lanes WHERE system = @system AND entity_key = ANY(ARRAY(SELECT entity_key FROM next WHERE due_at IS NULL)))
		UPDATE lanes SET due_at = next.due_at, retry = next.retry, fence = NULL FROM next
		WHERE system = @system AND lanes.entity_key = next.entity_key
		  AND lanes.entity_key = ANY(ARRAY(SELECT entity_key FROM next WHERE due_at IS NOT NULL))`,
		map[string]any{"system": system, "entities": models.Column(lanes, func(l *models.Lane) [16]byte { return l.EntityKey })}).Error)
}

const (
	turnsPerSweep = 10_000
	// A sweep reads whole indexes, so with a large backlog it is held to one part in this of the time.
	sweepShare = 30
)

// sweepLanes clears the dead rows that turns leave at the head of the lanes' indexes.
// Every claim has to step over them, and autovacuum comes only once a minute.
func (w *Workers) sweepLanes(ctx context.Context, turns int) {
	if w.unswept.Add(int64(turns)) < turnsPerSweep || time.Now().UnixNano() < w.nextSweep.Load() {
		return
	}
	w.unswept.Store(0)
	w.turns.Go(func() {
		began := time.Now()
		defer func() { w.nextSweep.Store(began.Add(sweepShare * time.Since(began)).UnixNano()) }()
		if err := w.DB.WithContext(ctx).Exec(`VACUUM (SKIP_LOCKED, INDEX_CLEANUP ON, TRUNCATE OFF) lanes`).Error; err != nil {
			w.trouble(ctx, "vacuum the lanes", err)
		}
	})
}
