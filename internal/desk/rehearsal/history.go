package rehearsal

import (
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/db/postgres"
	"relevo/internal/gateway/queue"
	"relevo/models"
)

const (
	batchEvents = 200
	batchBytes  = 8 << 20
	// An event's memory is made up from so many of its entity's events before the batch, and so many after, which may have overtaken it.
	earlierNeighbours = 20
	laterNeighbours   = 10
)

// history reads the stored events in the order of their ids. It holds no transaction, which would keep the queue from being vacuumed.
type history struct {
	Total, First, Last int64
	Now                time.Time

	db    *gorm.DB
	since time.Time
	read  int64 // the last id
}

func openHistory(db *gorm.DB, since time.Time) (*history, error) {
	h := &history{db: db, since: since}
	p := postgres.NewPipe(db)
	postgres.PlanAfresh(p)
	p.Scan([]any{&h.Total, &h.First, &h.Last, &h.Now}, `
		SELECT count(*), coalesce(min(id), 1e18), (SELECT coalesce(max(id), 0) FROM stored_events), now() FROM stored_events WHERE received_at >= $1`, since)
	return h, p.Flush()
}

// pipe goes by index even where a table has grown faster than its statistics.
func (h *history) pipe() *postgres.Pipe {
	p := postgres.NewPipe(h.db)
	postgres.PlanAfresh(p)
	p.Queue(`SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`)
	return p
}

// next gives the next events of the interval, and those outside it that have an open dead letter. It gives none at the end.
func (h *history) next() ([]*past, error) {
	var events []*models.Event
	p := h.pipe()
	postgres.Select(p, &events, `
		SELECT id, source, key, entity, entity_key, sequence, ties, received_at, correlation_id, labels, personal_parts, reason
		FROM stored_events WHERE id = ANY(ARRAY(
			SELECT id FROM (
				SELECT id, sum(size) OVER (ORDER BY id) - size AS before FROM (
					SELECT id, coalesce((SELECT octet_length(body) FROM event_bodies WHERE event_id = id), 0) AS size FROM (
						(SELECT id FROM stored_events WHERE id > greatest($1::bigint, $2::bigint - 1) AND id <= $3 AND (received_at >= $4) IS TRUE ORDER BY id LIMIT $5)
						UNION (SELECT DISTINCT event_id FROM dead_letters WHERE event_id > $1 AND event_id <= $3 AND state = 'open' ORDER BY event_id LIMIT $5)
					) AS ids ORDER BY id LIMIT $5) AS next) AS sized
			WHERE before < $6))
		ORDER BY id`, h.read, h.First, h.Last, h.since, batchEvents, batchBytes)
	if err := p.Flush(); err != nil || len(events) == 0 {
		return nil, err
	}
	h.read = int64(events[len(events)-1].ID)
	return h.load(events)
}

func (h *history) load(events []*models.Event) ([]*past, error) {
	const (
		ofEvents     = `event_id = ANY($1)`
		ofDeliveries = `delivery_id = ANY(ARRAY(SELECT id FROM deliveries WHERE ` + ofEvents + `)) AND NOT replaced`
	)
	var (
		bodies     []*models.EventBody
		deliveries []*models.Delivery
		edits      []*models.Correction
		letters    []*models.DeadLetter
		steps      []*models.Step
		attempts   []*models.Attempt
	)
	ids := models.Column(events, func(e *models.Event) int64 { return int64(e.ID) })
	p := h.pipe()
	postgres.Select(p, &bodies, `SELECT * FROM event_bodies WHERE `+ofEvents, ids)
	postgres.Select(p, &deliveries, `SELECT id, event_id, flow, correction_id, checked_until, finished_at FROM deliveries WHERE `+ofEvents, ids)
	postgres.Select(p, &edits, `
		SELECT id, body, labels FROM corrections WHERE id = ANY(ARRAY(SELECT correction_id FROM deliveries WHERE `+ofEvents+`)) AND body IS NOT NULL`, ids)
	postgres.Select(p, &letters, `
		SELECT id, event_id, delivery_id, flow, step FROM dead_letters WHERE `+ofEvents+` AND (state = 'open' AND NOT superseded) IS TRUE`, ids)
	postgres.Select(p, &steps, `
		SELECT id, delivery_id, name, item, undo, system, state, reason, request, once_hash, tries, result, reference, created_at
		FROM steps WHERE `+ofDeliveries+` ORDER BY created_at, id`, ids)
	postgres.Select(p, &attempts, `
		SELECT step_id, purpose, meaning, status, headers, answer FROM attempts
		WHERE step_id = ANY(ARRAY(SELECT id FROM steps WHERE `+ofDeliveries+`)) AND meaning IN ('done', 'refused', 'drift') ORDER BY started_at, id`, ids)
	memoryOf := queue.ReadMemories(p, models.Column(events, func(e *models.Event) uuid.UUID { return e.EntityKey }).Elements...)
	neighbours, err := h.neighbours(p, ids.Elements)
	if err != nil {
		return nil, err
	}

	batch, byID := make([]*past, len(events)), map[models.EventID]*past{}
	for i, e := range events {
		batch[i] = &past{
			event: e, recent: !e.ReceivedAt.Before(h.since), ended: e.ReceivedAt, edits: edits, present: memoryOf(e.EntityKey), neighbours: neighbours[e.EntityKey],
		}
		byID[e.ID] = batch[i]
	}
	for _, body := range bodies {
		byID[body.EventID].body = body
	}
	for _, letter := range letters {
		byID[letter.EventID].letters = append(byID[letter.EventID].letters, letter)
	}
	for _, d := range deliveries {
		byID[d.EventID].addDelivery(d, h.Now)
	}
	bySteps := map[int64]*storedStep{}
	for _, row := range withDeliveries(steps, deliveries) {
		stored := byID[row.delivery.EventID]
		stored.steps, bySteps[row.ID] = append(stored.steps, row), row
	}
	for _, attempt := range attempts {
		if row := bySteps[attempt.StepID]; row != nil { // or it was added between two statements
			row.attempts = append(row.attempts, attempt)
		}
	}
	return batch, nil
}

// neighbours flushes the pipe, and gives for each entity the steps of its events in and around a batch, oldest first and without their data.
func (h *history) neighbours(p *postgres.Pipe, batch []int64) (map[uuid.UUID][]*storedStep, error) {
	const ofEntity = `SELECT id, source, entity_key, sequence, ties, part, milestones FROM stored_events WHERE entity_key = span.entity_key`
	var (
		events     []*models.Event
		deliveries []*models.Delivery
		steps      []*models.Step
	)
	postgres.Select(p, &events, `
		SELECT near.* FROM (SELECT entity_key, min(id) AS first, count(*) FROM stored_events WHERE id = ANY($1) GROUP BY 1) AS span, LATERAL (
			(`+ofEntity+` AND id < first ORDER BY id DESC LIMIT $2) UNION ALL (`+ofEntity+` AND id >= first ORDER BY id LIMIT span.count + $3)) AS near`,
		batch, earlierNeighbours, laterNeighbours)
	if err := p.Flush(); err != nil {
		return nil, err
	}
	ids := models.Column(events, func(e *models.Event) int64 { return int64(e.ID) })
	p = h.pipe()
	postgres.Select(p, &deliveries, `SELECT id, event_id, flow FROM deliveries WHERE event_id = ANY($1)`, ids)
	postgres.Select(p, &steps, `
		SELECT id, delivery_id, name, item, system, writes, state, reason, doubt_from, reference, created_at FROM steps
		WHERE delivery_id = ANY(ARRAY(SELECT id FROM deliveries WHERE event_id = ANY($1))) AND NOT replaced ORDER BY created_at, id`, ids)
	err := p.Flush()

	byID, byEntity := map[models.EventID]*models.Event{}, map[uuid.UUID][]*storedStep{}
	for _, e := range events {
		byID[e.ID] = e
	}
	for _, row := range withDeliveries(steps, deliveries) {
		row.event = byID[row.delivery.EventID]
		byEntity[row.event.EntityKey] = append(byEntity[row.event.EntityKey], row)
	}
	return byEntity, err
}

func withDeliveries(steps []*models.Step, deliveries []*models.Delivery) (rows []*storedStep) {
	byID := make(map[int64]*models.Delivery, len(deliveries))
	for _, d := range deliveries {
		byID[d.ID] = d
	}
	for _, step := range steps {
		if d := byID[step.DeliveryID]; d != nil { // or it was added between two statements
			rows = append(rows, &storedStep{Step: step, delivery: d})
		}
	}
	return rows
}
