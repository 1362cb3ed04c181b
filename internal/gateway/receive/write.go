package receive

import (
	"github.com/google/uuid"

	"relevo/internal/db/postgres"
	"relevo/internal/gateway/queue"
	"relevo/models"
)

const insertEvents = `
	INSERT INTO stored_events (id, source, key, key_hash, type, version, entity, entity_key, sequence, ties, part, milestones, entity_created_at,
		occurred_at, received_at, correlation_id, labels, aliases, links, personal_parts, outcome, reason)
	SELECT id, source, key, key_hash, type, version, entity, entity_key, sequence::numeric, ties::numeric[], part, milestones, entity_created_at,
		occurred_at, received_at, correlation_id, labels, aliases, links, personal_parts, nullif(state, 'waiting'), reason
	FROM @rows AS e(id, source, key, key_hash, type, version, entity, entity_key, sequence, ties, part, milestones, entity_created_at,
			occurred_at, received_at, correlation_id, labels, aliases, links, personal_parts, state, reason)`

// write puts the transaction's rows in the pipe.
func (s *storing) write() *queue.Enqueued {
	var arrived []*entry
	var cancelled []uuid.UUID
	for _, e := range s.entries {
		if _, spoken := e.Event.Milestones[models.Cancelled]; spoken {
			cancelled = append(cancelled, e.Event.EntityKey)
		}
		if e.original.Event.ID == 0 {
			arrived = append(arrived, e)
		} else {
			s.rewrite(e)
		}
	}
	postgres.Write(s.pipe, arrived, insertEvents, eventValues)
	postgres.Write(s.pipe, arrived, `
		INSERT INTO event_bodies (event_id, content_type, headers, query, body, notice)
		SELECT * FROM @rows AS new`,
		func(row *postgres.Row, e *entry) {
			b := &e.Body
			row.Add(int64(b.EventID), b.ContentType, postgres.JSON(b.Headers), postgres.JSON(b.Query), b.Body, b.Notice)
		})
	postgres.Write(s.pipe, arrived, `
		INSERT INTO event_terms SELECT id, terms::bigint[] FROM @rows AS e(id, terms)`,
		func(row *postgres.Row, e *entry) { row.Add(int64(e.Event.ID), e.terms.Literal()) })
	s.writeRecords()
	s.known.write(s.pipe)
	s.register.Write(s.pipe)
	for _, letter := range s.letters {
		queue.WriteLetter(s.pipe, letter)
	}
	queue.Count(s.pipe, s.tallies)
	return queue.Enqueue(s.pipe, s.queue, s.deliveries, cancelled)
}

func eventValues(row *postgres.Row, entry *entry) {
	e := &entry.Event
	row.Add(
		int64(e.ID), e.Source, e.Key, e.KeyHash, e.Type, e.Version, e.Entity, e.EntityKey, models.DecimalText(e.Sequence), e.Ties.Literal(),
		e.Part, postgres.JSON(e.Milestones), e.EntityCreatedAt, e.OccurredAt, e.ReceivedAt, e.CorrelationID,
		postgres.JSON(e.Labels), postgres.JSON(e.Aliases), postgres.JSON(e.Links), postgres.JSON(e.PersonalParts), string(e.State), postgres.JSON(e.Reason),
	)
}

// rewrite gives an event that has been through the receiver again its new identity.
func (s *storing) rewrite(e *entry) {
	postgres.Write(s.pipe, []*entry{e}, insertEvents+`
		ON CONFLICT (id) DO UPDATE SET (source, key, key_hash, type, version, entity, entity_key, sequence, ties, part, milestones, entity_created_at,
			occurred_at, labels, aliases, links, personal_parts, outcome, reason) = (
			excluded.source, excluded.key, excluded.key_hash, excluded.type, excluded.version, excluded.entity, excluded.entity_key,
			excluded.sequence, excluded.ties, excluded.part, excluded.milestones, excluded.entity_created_at, excluded.occurred_at,
			excluded.labels, excluded.aliases, excluded.links, excluded.personal_parts, excluded.outcome, excluded.reason)`, eventValues)
	s.pipe.Queue(`INSERT INTO event_terms VALUES ($1, $2) ON CONFLICT (event_id) DO UPDATE SET terms = excluded.terms`, e.Event.ID, []int64(e.terms))
}
