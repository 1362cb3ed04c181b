package receive

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"relevo/internal/access/audit"
	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/queue"
	"relevo/models"
)

// SentAgain is why an invalid event was closed.
const SentAgain models.Code = "sent_again" // event: the mended one

// readInvalid reads the events that wait as invalid, and that an arrival may be a mended copy of.
// One whose entity could not be read is named by its key.
func readInvalid(p *postgres.Pipe, arrivals []*Arrival, into *[]*models.Event) {
	entities := make([]uuid.UUID, 0, 2*len(arrivals))
	for _, a := range arrivals {
		entities = append(entities, a.Event.EntityKey, models.EntityKey(a.Event.Source+":"+a.Event.Key))
	}
	postgres.Select(p, into, `
		SELECT id, source, key_hash, type, entity_key, sequence, ties, part FROM stored_events WHERE id = ANY(ARRAY(
			SELECT event_id FROM dead_letters WHERE entity_key = ANY($1) AND (state = 'open' AND cause = 'invalid_event') IS TRUE))`, postgres.Keys(entities))
}

// closeMended closes the letters of the invalid events whose place an accepted one takes.
func (s *storing) closeMended(e *entry) error {
	for _, old := range s.invalid {
		if e.correction != nil || old.ID == e.Event.ID || !s.renamed.Same(models.SourceName, old.Source, e.Event.Source) || !e.mends(old) {
			continue
		}
		var letters []int64
		err := s.pipe.DB().Raw(`
			WITH closed AS (UPDATE dead_letters SET state = 'resolved', closed_at = now() WHERE event_id = @old AND state = 'open' RETURNING id),
			     skipped AS (UPDATE stored_events SET outcome = 'skipped', reason = @why WHERE id = @old AND EXISTS (TABLE closed))
			TABLE closed`,
			map[string]any{"old": old.ID, "why": string(postgres.JSON(models.Because(SentAgain, "event", e.Event.ID.String())))}).Scan(&letters).Error
		if err != nil {
			return err
		}
		for _, letter := range letters {
			record := models.AuditRecord{Action: flow.CloseAction, Subject: strconv.FormatInt(letter, 10), EntityKey: &old.EntityKey}
			if err := audit.Record(s.pipe.DB(), queue.Itself, record); err != nil {
				return err
			}
		}
	}
	return nil
}

// mends reports whether the entry has an invalid event's key, or says all that that one meant to: it is of
// the same type and entity, no older, and adds no fact, since a second refund does not stand for the first.
func (e *entry) mends(old *models.Event) bool {
	event := &e.Event
	if len(old.KeyHash) > 0 && bytes.Equal(old.KeyHash, event.KeyHash) {
		return true
	}
	if old.EntityKey != event.EntityKey || old.Type != event.Type || old.Part != event.Part || len(e.Flows) == 0 ||
		old.Sequence.Valid && event.Sequence.Valid && event.Sequence.Decimal.LessThan(old.Sequence.Decimal) {
		return false
	}
	subject := flow.Subject{Source: e.Source, Event: event, Vars: flow.EventVars(event, &e.Body, e.Data)}
	return !slices.ContainsFunc(e.Flows, func(f *config.Flow) bool {
		return slices.ContainsFunc(f.Steps, func(step *config.Step) bool { return !step.Read && subject.Effect(f, step) == config.NewFact })
	})
}
