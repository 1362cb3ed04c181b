// Package retention removes what has ended and grown old, and erases personal
// data on request. It never touches waiting work, open dead letters, doubt, open
// corrections, business keys or the marks that keep order.
package retention

import (
	"context"
	"encoding/hex"
	"errors"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/register"
	"relevo/models"
)

const (
	// batchSize keeps short the time that the entities' locks are held. About three
	// batches go in a second, which must be more events than can be delivered in one.
	batchSize = 800
	// keysPerBatch is larger, since most keys are only looked at.
	keysPerBatch = 10_000
)

// needed is the condition under which a row of events must stay whole.
const needed = `(
	EXISTS (SELECT FROM deliveries WHERE event_id = events.id AND (state IN ('waiting', 'running') OR
		EXISTS (SELECT FROM steps WHERE delivery_id = deliveries.id AND doubt_from IS NOT NULL AND NOT replaced)))
	OR EXISTS (SELECT FROM dead_letters WHERE event_id = events.id AND state = 'open')
	OR EXISTS (SELECT FROM corrections WHERE entity_key = events.entity_key AND state IN ('pending', 'approved')))`

// restorable is the condition under which an event may yet be sent, so that its body must last as long as it does.
const restorable = `EXISTS (SELECT FROM dead_letters WHERE event_id = events.id AND state = 'discarded')
	OR EXISTS (SELECT FROM deliveries WHERE event_id = events.id AND wait = 'after')`

// A sweep is a walk through a table in the order of its primary key. It goes on
// where it left off, so that the rows that must stay are passed once each round.
type sweep struct {
	Name    string
	EventID int64
	Source  string
	KeyHash []byte
}

// Purge does one small batch of each kind of purging, and reports whether there is more.
func Purge(ctx context.Context, db *gorm.DB, cfg *config.Config) (more bool, err error) {
	db, keep := db.WithContext(ctx), cfg.Retention
	now, err := models.Now(db)
	if err != nil {
		return false, err
	}
	if more, err := scrubResults(db, cfg, now.Add(-keep.Bodies)); more || err != nil {
		return more, err
	}
	bodies, bodiesErr := advance(db, "bodies", func(tx *gorm.DB, s *sweep) (bool, time.Duration, error) {
		return s.events(tx, `SELECT event_id AS id FROM event_bodies`, now.Add(-keep.Bodies), needed+` OR `+restorable, dropData)
	})
	events, eventsErr := advance(db, "events", func(tx *gorm.DB, s *sweep) (bool, time.Duration, error) {
		return s.events(tx, `SELECT id FROM events`, now.Add(-keep.Events), needed, dropEvents)
	})
	tallies, talliesErr := rollUp(db)
	if err := errors.Join(bodiesErr, eventsErr, talliesErr); err != nil || bodies || events || tallies {
		return err == nil, err
	}

	// These go last, since an event holds on to its key and its audit records.
	keys, err := advance(db, "keys", func(tx *gorm.DB, s *sweep) (bool, time.Duration, error) {
		return s.keys(tx, now.Add(-keep.Keys))
	})
	if keys || err != nil {
		return keys, err
	}
	return tidy(db, now, cfg)
}

// advance takes a sweep one batch on, unless it is resting or another node has it.
func advance(db *gorm.DB, name string, batch func(*gorm.DB, *sweep) (more bool, rest time.Duration, err error)) (more bool, err error) {
	if err := db.Exec(`INSERT INTO sweeps (name) VALUES (?) ON CONFLICT DO NOTHING`, name).Error; err != nil {
		return false, err
	}
	err = db.Transaction(func(tx *gorm.DB) (err error) {
		var s sweep
		err = tx.Raw(`SELECT * FROM sweeps WHERE name = ? AND due_at <= now() FOR UPDATE SKIP LOCKED`, name).Scan(&s).Error
		if err != nil || s.Name == "" {
			return err
		}
		var rest time.Duration
		if more, rest, err = batch(tx, &s); err != nil {
			return err
		}
		if !more {
			s = sweep{}
		}
		return tx.Exec(`UPDATE sweeps SET event_id = ?, source = ?, key_hash = ?, due_at = now() + make_interval(secs => ?) WHERE name = ?`,
			s.EventID, s.Source, append([]byte{}, s.KeyHash...), rest.Seconds(), name).Error
	})
	return more, err
}

// events drops what is older than a time among the next ids of a table. Ids grow
// with arrival, so a round ends at the first batch that holds a young one.
func (s *sweep) events(tx *gorm.DB, ids string, before time.Time, stays string, drop func(*gorm.DB, []int64) error) (more bool, rest time.Duration, err error) {
	var old []struct {
		ID        int64
		EntityKey uuid.UUID
		Stays     bool
	}
	err = tx.Raw(`
		SELECT id, entity_key, `+stays+` AS stays
		FROM (SELECT id FROM (`+ids+`) AS ids WHERE id > ? ORDER BY id LIMIT ?) AS next JOIN events USING (id)
		WHERE received_at < ? ORDER BY id`, s.EventID, batchSize, before).Scan(&old).Error
	if err != nil {
		return false, 0, err
	}
	more = len(old) == batchSize
	if more {
		s.EventID = old[batchSize-1].ID
	} else if s.EventID > 0 {
		rest = time.Hour // a long round may be all rows that must stay, and is not worth repeating each minute
	}

	var candidates, free []int64
	var entities []uuid.UUID
	for _, event := range old {
		if !event.Stays {
			candidates, entities = append(candidates, event.ID), append(entities, event.EntityKey)
		}
	}
	if len(candidates) == 0 {
		return more, rest, nil
	}
	// Only under the locks is it certain that nobody is replaying one of them.
	if err := queue.LockEntities(tx, entities...); err != nil {
		return false, 0, err
	}
	err = tx.Raw(`SELECT id FROM events WHERE id = ANY(?) AND NOT (`+stays+`)`, models.Array(candidates)).Scan(&free).Error
	if err != nil {
		return false, 0, err
	}
	return more, rest, drop(tx, free)
}

const stepsOfEvents = `delivery_id = ANY(ARRAY(SELECT id FROM deliveries WHERE event_id = ANY(?)))`

// dropData removes the events' bodies, and every request and answer that came of them.
func dropData(tx *gorm.DB, events []int64) error {
	ids := models.Array(events)
	err := tx.Exec(`UPDATE attempts SET request = NULL, body = NULL, headers = NULL, answer = NULL
			WHERE step_id = ANY(ARRAY(SELECT id FROM steps WHERE `+stepsOfEvents+`))`, ids).Error
	if err != nil {
		return err
	}
	err = tx.Exec(`UPDATE steps SET request = NULL, body = NULL, as_came = false, result = NULL, item_value = NULL WHERE `+stepsOfEvents, ids).Error
	if err != nil {
		return err
	}
	if err := tx.Exec(`DELETE FROM event_bodies WHERE event_id = ANY(?)`, ids).Error; err != nil {
		return err
	}
	// Last, so that it sees those of a rehearsal that held the bodies.
	return tx.Exec(`DELETE FROM rehearsal_examples WHERE event_id = ANY(?)`, ids).Error
}

func dropEvents(tx *gorm.DB, events []int64) error {
	if err := noteOnceOwners(tx, events); err != nil {
		return err
	}
	if err := settleRecords(tx, events); err != nil {
		return err
	}
	var entities []uuid.UUID
	err := tx.Raw(`
		WITH bodies AS (DELETE FROM event_bodies WHERE event_id = ANY(@events)),
		     examples AS (DELETE FROM rehearsal_examples WHERE event_id = ANY(@events)),
		     terms AS (DELETE FROM event_terms WHERE event_id = ANY(@events)),
		     deliveries AS (DELETE FROM deliveries WHERE event_id = ANY(@events) RETURNING id),
		     steps AS (DELETE FROM steps WHERE delivery_id = ANY(ARRAY(TABLE deliveries)) RETURNING id),
		     attempts AS (DELETE FROM attempts WHERE step_id = ANY(ARRAY(TABLE steps)))
		DELETE FROM stored_events WHERE id = ANY(@events) RETURNING entity_key`, map[string]any{"events": models.Array(events)}).Scan(&entities).Error
	if err != nil {
		return err
	}
	p := postgres.NewPipe(tx)
	register.DropEmpty(p, entities)
	return p.Flush()
}

// settleRecords stores what the events' idempotency records have so far read from them.
func settleRecords(tx *gorm.DB, events []int64) error {
	return tx.Exec(`
		UPDATE stored_records stored SET (state, refs) = (
			SELECT state, refs FROM idempotency_records WHERE (source, key_hash) = (stored.source, stored.key_hash))
		FROM stored_events event
		WHERE event.id = ANY(?) AND (stored.source, stored.key_hash, stored.event_id) = (event.source, event.key_hash, event.id)`,
		models.Array(events)).Error
}

func noteOnceOwners(tx *gorm.DB, events []int64) error {
	return tx.Exec(`
		INSERT INTO once_owners
		SELECT events.entity_key, source, steps.system, once_hash
		FROM events JOIN deliveries ON event_id = events.id JOIN steps ON delivery_id = deliveries.id
		WHERE events.id = ANY(?) AND once_hash IS NOT NULL AND steps.state = 'done' ON CONFLICT DO NOTHING`, models.Array(events)).Error
}

// keys drops idempotency records whose event has gone, and that no repeat has
// come for. They have no index by age, so a large table is walked once a day.
func (s *sweep) keys(tx *gorm.DB, before time.Time) (more bool, rest time.Duration, err error) {
	var last sweep
	err = tx.Raw(`
		WITH next AS (
			SELECT source, key_hash, created_at FROM stored_records WHERE (source, key_hash) > (@source, decode(@hash, 'hex'))
			ORDER BY source, key_hash LIMIT @most
		), dropped AS (
			DELETE FROM stored_records record USING next
			WHERE next.created_at < @before AND (record.source, record.key_hash) = (next.source, next.key_hash)
			  AND GREATEST(record.created_at, repeated_at) < @before AND NOT EXISTS (SELECT FROM events WHERE id = event_id))
		SELECT source, key_hash FROM next ORDER BY source, key_hash OFFSET @most - 1`,
		map[string]any{"source": s.Source, "hash": hex.EncodeToString(s.KeyHash), "most": keysPerBatch, "before": before},
	).Scan(&last).Error
	more = last.Source != ""
	if !more && s.Source != "" {
		rest = 24 * time.Hour
	}
	s.Source, s.KeyHash = last.Source, last.KeyHash
	return more, rest, err
}
