package queue

import (
	"slices"

	"relevo/internal/db/postgres"
	"relevo/models"
)

// write changes a row by inserting it over its key, since such a statement has no plan that could go wrong.
func (r *changedRows) write(p *postgres.Pipe) {
	writeDeliveries(p, r.deliveries)
	writeSteps(p, r.steps)
	writeAttempts(p, r.attempts)
	writeOnces(p, r.onces)
	writeMarks(p, r.marks)
	postgres.Write(p, r.refs, `
		INSERT INTO refs (entity_key, system, source, value, term, updated_at)
		SELECT * FROM unnest($1::uuid[], $2::text[], $3::text[], $4::text[], $5::bigint[], $6::timestamptz[])
		ON CONFLICT (entity_key, system, source) DO UPDATE SET (value, term, updated_at) = (excluded.value, excluded.term, excluded.updated_at)`,
		func(r models.Ref) []any {
			return []any{[16]byte(r.EntityKey), r.System, r.Source, r.Value, r.Term, r.UpdatedAt}
		})
	postgres.Write(p, r.finished, `INSERT INTO finished_flows SELECT * FROM unnest($1::uuid[], $2::text[]) ON CONFLICT DO NOTHING`,
		func(f finishedFlow) []any { return []any{[16]byte(f.EntityKey), f.Flow} })
	writeEventStates(p, r.events)
	Count(p, r.tallies)
}

func writeDeliveries(p *postgres.Pipe, deliveries []*models.Delivery) {
	postgres.Write(p, deliveries, `
		INSERT INTO deliveries (id, state, reason, step, redo, system, wait, due_at, attempts, undoing, forced, replayed,
			correction_id, checked_until, finished_at, event_id, flow, entity_key, created_at)
		SELECT *, 0, '', '00000000000000000000000000000000', now()
		FROM unnest($1::bigint[], $2::text[], $3::jsonb[], $4::text[], $5::jsonb[], $6::text[], $7::text[], $8::timestamptz[], $9::int[],
			$10::bool[], $11::bool[], $12::bool[], $13::bigint[], $14::timestamptz[], $15::timestamptz[])
		ON CONFLICT (id) DO UPDATE SET (state, reason, step, redo, system, wait, due_at, attempts, undoing, forced, replayed,
			correction_id, checked_until, finished_at) = (
			excluded.state, excluded.reason, excluded.step, excluded.redo, excluded.system, excluded.wait, excluded.due_at, excluded.attempts,
			excluded.undoing, excluded.forced, excluded.replayed, excluded.correction_id, excluded.checked_until, excluded.finished_at)`,
		func(d *models.Delivery) []any {
			return []any{
				d.ID, string(d.State), postgres.JSON(d.Reason), d.Step, postgres.JSON(d.Redo), d.System, string(d.Wait), d.DueAt, d.Attempts,
				d.Undoing, d.Forced, d.Replayed, d.CorrectionID, d.CheckedUntil, d.FinishedAt,
			}
		})
}

// writeSteps does not send a body again unless it has changed.
func writeSteps(p *postgres.Pipe, steps []changedStep) {
	postgres.Write(p, steps, `
		INSERT INTO steps (id, delivery_id, name, item, item_value, undo, writes, created_at, body,
			replaced, system, state, reason, cause, key, request, as_came, once_hash, adopted, tries, unanswered, looks, absence, stale_token,
			keyed_until, doubt_from, open_attempt, drift_attempt, result, reference, finished_at)
		SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::int[], $5::bytea[], $6::bool[], $7::bool[], $8::timestamptz[], $9::bytea[],
			$10::bool[], $11::text[], $12::text[], $13::jsonb[], $14::text[], $15::uuid[], $16::jsonb[], $17::bool[], $18::bytea[], $19::bool[],
			$20::int[], $21::int[], $22::int[], $23::jsonb[], $24::int[],
			$25::timestamptz[], $26::timestamptz[], $27::bigint[], $28::bigint[], $29::bytea[], $30::text[], $31::timestamptz[])
		ON CONFLICT (id) DO UPDATE SET body = coalesce(excluded.body, steps.body),
			(replaced, system, state, reason, cause, key, request, as_came, once_hash, adopted, tries, unanswered, looks, absence, stale_token,
			keyed_until, doubt_from, open_attempt, drift_attempt, result, reference, finished_at) = (
			excluded.replaced, excluded.system, excluded.state, excluded.reason, excluded.cause, excluded.key, excluded.request,
			excluded.as_came, excluded.once_hash, excluded.adopted, excluded.tries, excluded.unanswered, excluded.looks, excluded.absence,
			excluded.stale_token, excluded.keyed_until, excluded.doubt_from, excluded.open_attempt, excluded.drift_attempt,
			excluded.result, excluded.reference, excluded.finished_at)`,
		func(s changedStep) []any {
			var body []byte
			if s.built {
				body = s.Body
			}
			if s.built && s.Adopted && body == nil {
				body = []byte{} // in place of its own
			}
			return []any{
				s.ID, s.DeliveryID, s.Name, s.Item, s.ItemValue, s.Undo, s.Writes, s.CreatedAt, body,
				s.Replaced, s.System, string(s.State), postgres.JSON(s.Reason), string(s.Cause), [16]byte(s.Key), postgres.JSON(s.Request),
				s.AsCame, s.OnceHash, s.Adopted, s.Tries, s.Unanswered, s.Looks, postgres.JSON(s.Absence), s.StaleToken,
				s.KeyedUntil, s.DoubtFrom, s.OpenAttempt, s.DriftAttempt, s.Result, s.Reference, s.FinishedAt,
			}
		})
}

func writeAttempts(p *postgres.Pipe, attempts []*models.Attempt) {
	postgres.Write(p, attempts, `
		INSERT INTO attempts (id, step_id, system, purpose, request, body, started_at, deadline, finished_at, meaning, reason, status, headers, answer)
		SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::text[], $5::jsonb[], $6::bytea[], $7::timestamptz[], $8::timestamptz[],
			$9::timestamptz[], $10::text[], $11::jsonb[], $12::int[], $13::jsonb[], $14::bytea[])
		ON CONFLICT (id) DO UPDATE SET (finished_at, meaning, reason, status, headers, answer) = (
			excluded.finished_at, excluded.meaning, excluded.reason, excluded.status, excluded.headers, excluded.answer)`,
		func(a *models.Attempt) []any {
			return []any{
				a.ID, a.StepID, a.System, string(a.Purpose), postgres.JSON(a.Request), a.Body, a.StartedAt, a.Deadline,
				a.FinishedAt, string(a.Meaning), postgres.JSON(a.Reason), a.Status, postgres.JSON(a.Headers), a.Answer,
			}
		})
}

func writeOnces(p *postgres.Pipe, onces []*models.Once) {
	postgres.Write(p, onces, `
		INSERT INTO onces (source, system, hash, state, step_id, event_id, shared, digest, result, scrubbed, reference, applied_at, revision)
		SELECT * FROM unnest($1::text[], $2::text[], $3::bytea[], $4::text[], $5::bigint[], $6::bigint[], $7::bool[], $8::bytea[], $9::bytea[],
			$10::bool[], $11::text[], $12::timestamptz[], $13::bigint[])
		ON CONFLICT (source, system, hash) DO UPDATE SET (state, step_id, event_id, shared, digest, result, scrubbed, reference, applied_at, revision) = (
			excluded.state, excluded.step_id, excluded.event_id, excluded.shared, excluded.digest, excluded.result,
			excluded.scrubbed, excluded.reference, excluded.applied_at, excluded.revision)`,
		func(o *models.Once) []any {
			return []any{
				o.Source, o.System, o.Hash, string(o.State), o.StepID, int64(o.EventID), o.Shared, o.Digest, o.Result,
				o.Scrubbed, o.Reference, o.AppliedAt, o.Revision,
			}
		})
}

func writeMarks(p *postgres.Pipe, marks []models.Mark) {
	postgres.Write(p, marks, `
		INSERT INTO marks (entity_key, system, flow, flow_group, part, scale, arrival, cancels, written_by, written_at, sequence, ties)
		SELECT entity_key, system, flow, flow_group, part, scale, arrival, cancels, written_by, written_at, sequence::numeric, ties::numeric[]
		FROM unnest($1::uuid[], $2::text[], $3::text[], $4::text[], $5::text[], $6::smallint[], $7::bigint[], $8::bool[], $9::bigint[],
			$10::timestamptz[], $11::text[], $12::text[])
			AS mark(entity_key, system, flow, flow_group, part, scale, arrival, cancels, written_by, written_at, sequence, ties)
		ON CONFLICT (entity_key, system, flow, flow_group, part, scale) DO UPDATE SET (arrival, cancels, written_by, written_at, sequence, ties) = (
			excluded.arrival, excluded.cancels, excluded.written_by, excluded.written_at, excluded.sequence, excluded.ties)`,
		func(m models.Mark) []any {
			return []any{
				[16]byte(m.EntityKey), m.System, m.Flow, m.FlowGroup, m.Part, int(m.Scale), int64(m.Arrival), m.Cancels, int64(*m.WrittenBy),
				m.WrittenAt, models.DecimalText(m.Sequence), m.Ties.Literal(),
			}
		})
}

// WriteLetter stores a new dead letter, or the state of one that has an id.
func WriteLetter(p *postgres.Pipe, l *models.DeadLetter) {
	if l.ID != 0 {
		p.Queue(`UPDATE dead_letters SET (state, closed_at, superseded, superseded_by) = ($2, $3, $4, $5) WHERE id = $1`,
			l.ID, l.State, l.ClosedAt, l.Superseded, postgres.JSON(l.SupersededBy))
		return
	}
	p.Queue(`
		INSERT INTO dead_letters (event_id, delivery_id, step_id, source, flow, step, system, entity, entity_key,
			cause, reason, in_doubt, state, owner, fingerprint, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)`,
		l.EventID, l.DeliveryID, l.StepID, l.Source, l.Flow, l.Step, l.System, l.Entity, l.EntityKey,
		l.Cause, postgres.JSON(&l.Reason), l.InDoubt, l.State, l.Owner, l.Fingerprint, l.CreatedAt)
}

// writeEventStates gives each event the most pressing state of its deliveries, and
// keeps that and its references in its idempotency record.
func writeEventStates(p *postgres.Pipe, events []*changedEvent) {
	if len(events) == 0 {
		return
	}
	var sources []string
	for _, e := range events {
		if !slices.Contains(sources, e.Source) {
			sources = append(sources, e.Source)
		}
	}
	arrays := postgres.Arrays(events, func(e *changedEvent) []any { return []any{int64(e.ID), e.KeyHash, postgres.JSON(e.refs)} })
	p.Queue(`
		UPDATE events SET state = (
			SELECT replace(state, 'running', 'waiting') FROM deliveries WHERE event_id = events.id ORDER BY array_position($2::text[], state) LIMIT 1)
		WHERE id = ANY($1)`, arrays[0], models.States)
	p.Queue(`
		UPDATE idempotency_records SET state = (SELECT state FROM events WHERE id = event_id),
			refs = nullif(jsonb_strip_nulls(coalesce(refs, '{}') || coalesce(($3::jsonb[])[array_position($1::bigint[], event_id)], '{}')), '{}')
		WHERE source = ANY($4) AND key_hash = ANY($2) AND (event_id = ANY($1)) IS TRUE`, append(arrays, sources)...)
}
