package trace

import (
	"slices"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/models"
)

const maxAttempts = 500

// work is the rows that some events have caused, oldest first and with no bodies.
type work struct {
	now        time.Time
	events     map[models.EventID]models.Event // masked
	records    []models.IdempotencyRecord
	deliveries []models.Delivery
	steps      []models.Step
	attempts   []models.Attempt
	letters    []models.DeadLetter
	lanes      []models.Lane
	systems    []models.System
	pauses     []models.Pause
	makings    map[int64]makings // by step
}

func (r Reader) loadWork(events []models.Event) (*work, error) {
	w := &work{events: make(map[models.EventID]models.Event, len(events))}
	var ids []models.EventID
	var entities []uuid.UUID
	for _, event := range events {
		maskEvent(&event)
		w.events[event.ID] = event
		ids, entities = append(ids, event.ID), append(entities, event.EntityKey)
	}

	const ofDeliveries = "delivery_id IN (SELECT id FROM deliveries WHERE event_id IN ?)"
	for _, load := range []func() error{
		func() (err error) { w.now, err = models.Now(r.DB); return err },
		into(&w.records, r.DB.Where("(source, key_hash) IN (SELECT source, key_hash FROM events WHERE id IN ?)", ids)),
		into(&w.deliveries, r.DB.Where("event_id IN ?", ids).Order("id")),
		into(&w.steps, r.DB.Omit("request", "body", "result", "item_value").Where(ofDeliveries, ids).Order("id")),
		into(&w.attempts, r.DB.Omit("request", "body", "headers", "answer").
			Where("step_id = ANY(ARRAY(SELECT id FROM steps WHERE "+ofDeliveries+"))", ids).
			Order("started_at DESC, id DESC").Limit(maxAttempts)),
		into(&w.letters, r.DB.Where("event_id IN ?", ids).Order("id")),
		into(&w.lanes, r.DB.Where("system = ANY(ARRAY(SELECT name FROM systems)) AND entity_key IN ?", distinct(entities))),
		into(&w.systems, r.DB),
		into(&w.pauses, r.DB),
		func() error { return r.loadMakings(w, events) },
	} {
		if err := load(); err != nil {
			return nil, err
		}
	}
	slices.Reverse(w.attempts)
	w.mask()
	return w, nil
}

// lastContact is when each system was last sent a write for an entity, or asked about one.
func (w *work) lastContact(key uuid.UUID, cfg *config.Config) map[string]time.Time {
	writes, last := map[int64]bool{}, map[string]time.Time{}
	for _, step := range w.steps {
		writes[step.ID] = step.Writes && w.deliveryOf(step).EntityKey == key
	}
	for _, attempt := range w.attempts {
		if writes[attempt.StepID] {
			last[cfg.Present(models.SystemName, attempt.System)] = attempt.StartedAt
		}
	}
	return last
}

// mask leaves reasons alone: they are masked before they are stored.
func (w *work) mask() {
	for _, record := range w.records {
		for system, ref := range record.Refs {
			record.Refs[system] = maskText(ref)
		}
	}
	for i := range w.steps {
		w.steps[i].Reference = maskText(w.steps[i].Reference)
	}
	for i, letter := range w.letters {
		w.letters[i].Entity = mask.Name(letter.Entity, w.events[letter.EventID].PersonalParts...)
	}
}

// into is a query that has yet to run.
func into[T any](rows *[]T, query *gorm.DB) func() error {
	return func() error { return query.Find(rows).Error }
}

// first is the first item that fits, or else a zero one.
func first[T any](items []T, fits func(T) bool) (item T) {
	if i := slices.IndexFunc(items, fits); i >= 0 {
		return items[i]
	}
	return item
}
