package entity

import (
	"slices"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/register"
	"relevo/models"
)

// Reader reads for one request.
type Reader struct {
	DB     *gorm.DB // carries the request's context
	Key    *secret.Key
	Config *config.Config
}

const deliveryColumns = `id, event_id, flow, entity_key, state, step, redo, system, wait, undoing, finished_at`

// readDeliveries is bounded for each entity, since a customer or a product can have years of events.
// The range, where = would do, keeps the planner on the entity's own index.
const readDeliveries = `
	SELECT d.* FROM unnest($1::uuid[]) AS wanted, LATERAL (
		SELECT ` + deliveryColumns + ` FROM deliveries WHERE event_id = ANY(ARRAY(
			(SELECT id FROM stored_events WHERE entity_key BETWEEN wanted AND wanted ORDER BY entity_key DESC, id DESC LIMIT 20)
			UNION SELECT written_by FROM marks WHERE entity_key = wanted))
		UNION (SELECT ` + deliveryColumns + ` FROM deliveries
			WHERE entity_key = wanted AND (wait = 'after' OR state IN ('dead', 'discarded', 'compensated')) LIMIT 100)
		UNION SELECT head.* FROM lanes, LATERAL (
			SELECT ` + deliveryColumns + ` FROM deliveries WHERE system = lanes.system AND entity_key = wanted AND state IN ('running', 'waiting')
			ORDER BY state, sequence, ties, event_id, id LIMIT 5) AS head
		WHERE lanes.entity_key = wanted) AS d
	ORDER BY id`

// Record reads one entity's.
func (r Reader) Record(key uuid.UUID) (*Record, error) {
	records, err := r.Records(key)
	if err == nil && len(records) == 0 {
		err = models.NotFound()
	}
	if err != nil {
		return nil, err
	}
	return records[0], nil
}

// Records reads those of some entities, in the order given. One that has no stored event is left out.
func (r Reader) Records(keys ...uuid.UUID) (records []*Record, err error) {
	if len(keys) == 0 {
		return nil, nil
	}
	var (
		all  History
		rows []*models.Entity
		now  time.Time
	)
	err = postgres.Pipeline(r.DB, func(p *postgres.Pipe) error {
		if postgres.SQLTx(r.DB) == nil { // so that a write that ends meanwhile is seen either as on its way or as there
			p.Queue(`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY`)
		}
		wanted := postgres.Keys(slices.Compact(slices.SortedFunc(slices.Values(keys), func(a, b uuid.UUID) int { return slices.Compare(a[:], b[:]) })))
		p.Scan([]any{&now}, `SELECT clock_timestamp()`)
		postgres.Select(p, &rows, `
			SELECT key, kind, name, personal_parts, sources, labels, milestones, created_at FROM entities WHERE key = ANY($1)`, wanted)
		postgres.Select(p, &all.Deliveries, readDeliveries, wanted)
		postgres.Select(p, &all.Letters, `
			SELECT letter.* FROM unnest($1::uuid[]) AS wanted, LATERAL (
				SELECT entity_key, flow, step, system, cause FROM dead_letters
				WHERE entity_key = wanted AND superseded = ANY('{false, true}') AND state = 'open' LIMIT 100) AS letter`, wanted)
		postgres.Select(p, &all.Corrections, `
			SELECT entity_key, kind, state, reconciliation, outcome, closed_at,
				coalesce((SELECT started_at FROM runs WHERE id = run_id), created_at) AS created_at FROM corrections
			WHERE entity_key = ANY($1) AND (state IN ('pending', 'approved') OR state = 'applied' AND cautions IS NOT NULL)`, wanted)
		postgres.Select(p, &all.Marks, `SELECT entity_key, system, flow, written_by, written_at FROM marks WHERE entity_key = ANY($1)`, wanted)
		postgres.Select(p, &all.Refs, `SELECT * FROM refs WHERE entity_key = ANY($1) ORDER BY updated_at`, wanted)
		postgres.Select(p, &all.Deadlines, `SELECT * FROM deadlines WHERE entity_key = ANY($1)`, wanted)
		postgres.Select(p, &all.Unlinked, `SELECT * FROM links WHERE entity_key = ANY($1) AND undone_at IS NOT NULL AND sets_ref`, wanted)
		postgres.Select(p, &all.Cancelling, `
			SELECT event.* FROM unnest($1::uuid[]) AS wanted, LATERAL (
				SELECT id, entity_key FROM stored_events
				WHERE entity_key = wanted AND milestones @> '{"cancelled": {"reached": true}}' LIMIT 100) AS event`, wanted)
		if err := p.Flush(); err != nil {
			return err
		}
		postgres.Select(p, &all.Steps, `
			SELECT delivery_id, name, undo, replaced, system, state, reason, doubt_from, open_attempt, reference, finished_at
			FROM steps WHERE delivery_id = ANY($1) AND writes ORDER BY id`, models.Column(all.Deliveries, func(d *models.Delivery) int64 { return d.ID }))
		return foldUnregistered(p, keys, &rows)
	})
	if err != nil {
		return nil, err
	}
	histories := all.split(rows)
	for _, key := range keys {
		if h := histories[key]; h != nil {
			records = append(records, Derive(r.Config, *h, now))
		}
	}
	return records, nil
}

// foldUnregistered makes rows for notices, and for entities whose events have yet to be read after an upgrade.
func foldUnregistered(p *postgres.Pipe, keys []uuid.UUID, rows *[]*models.Entity) error {
	known := make(map[uuid.UUID]*models.Entity, len(keys))
	for _, row := range *rows {
		known[row.Key] = row
	}
	missing := slices.DeleteFunc(slices.Clone(keys), func(key uuid.UUID) bool { return known[key] != nil })
	if len(missing) == 0 {
		return nil
	}
	var events []*models.Event
	postgres.Select(p, &events, `
		SELECT event.* FROM unnest($1::uuid[]) AS wanted, LATERAL (
			SELECT `+register.EventColumns+` FROM stored_events
			WHERE entity_key BETWEEN wanted AND wanted ORDER BY entity_key DESC, id DESC LIMIT 100) AS event`, postgres.Keys(missing))
	err := p.Flush()
	for _, e := range slices.Backward(events) {
		if known[e.EntityKey] == nil {
			known[e.EntityKey] = register.New(e)
			*rows = append(*rows, known[e.EntityKey])
		}
		register.Fold(known[e.EntityKey], e)
	}
	return err
}

// split gives each entity its own part of what was read for all.
func (all History) split(rows []*models.Entity) map[uuid.UUID]*History {
	histories, byDelivery := make(map[uuid.UUID]*History, len(rows)), map[int64]uuid.UUID{}
	for _, row := range rows {
		histories[row.Key] = &History{Entity: row}
	}
	of := func(key uuid.UUID) *History {
		if h := histories[key]; h != nil {
			return h
		}
		return &History{} // marks and references outlast their entity
	}
	for _, d := range all.Deliveries {
		of(d.EntityKey).Deliveries, byDelivery[d.ID] = append(of(d.EntityKey).Deliveries, d), d.EntityKey
	}
	for _, s := range all.Steps {
		h := of(byDelivery[s.DeliveryID])
		h.Steps = append(h.Steps, s)
	}
	for _, l := range all.Letters {
		of(l.EntityKey).Letters = append(of(l.EntityKey).Letters, l)
	}
	for _, c := range all.Corrections {
		of(c.EntityKey).Corrections = append(of(c.EntityKey).Corrections, c)
	}
	for _, m := range all.Marks {
		of(m.EntityKey).Marks = append(of(m.EntityKey).Marks, m)
	}
	for _, ref := range all.Refs {
		of(ref.EntityKey).Refs = append(of(ref.EntityKey).Refs, ref)
	}
	for _, d := range all.Deadlines {
		of(d.EntityKey).Deadlines = append(of(d.EntityKey).Deadlines, d)
	}
	for _, link := range all.Unlinked {
		of(link.EntityKey).Unlinked = append(of(link.EntityKey).Unlinked, link)
	}
	for _, e := range all.Cancelling {
		of(e.EntityKey).Cancelling = append(of(e.EntityKey).Cancelling, e)
	}
	return histories
}
