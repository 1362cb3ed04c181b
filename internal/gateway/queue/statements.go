package queue

import (
	"relevo/internal/access/secret"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/register"
	"relevo/internal/gateway/rows"
	"relevo/models"
)

// This file has the statements that store a group's rows.
//
// Each UPDATE here finds its row by `= ANY(ARRAY[key])`. With a plain `=`, a plan that
// was made while the table was small would read all of it for each group. Only an index's first column can be found so.

func (r *changedRows) write(p *postgres.Pipe, key *secret.Key) {
	writeDeliveries(p, r.deliveries)
	writeSteps(p, r.steps)
	writeRequests(p, r.built)
	writeAttempts(p, r.attempts)
	writeOnces(p, r.onces)
	writeMarks(p, r.marks)
	WriteRefs(p, key, r.refs)
	postgres.Write(p, r.finished, `INSERT INTO finished_flows SELECT * FROM @rows AS new ON CONFLICT DO NOTHING`,
		func(row *postgres.Row, f finishedFlow) { row.Add(f.EntityKey, f.Flow) })
	writeOutcomes(p, r.ended)
	Count(p, r.tallies)
}

// written are the rows of one table: those that are new, and those that have changed.
type written[R any] struct{ inserted, updated []R }

func (w *written[R]) add(row R, isNew bool) {
	if isNew {
		w.inserted = append(w.inserted, row)
	} else {
		w.updated = append(w.updated, row)
	}
}

func writeDeliveries(p *postgres.Pipe, deliveries []*models.Delivery) {
	postgres.Write(p, deliveries, `
		UPDATE deliveries SET (id, state, reason, step, redo, system, wait, due_at, attempts, undoing, forced, replayed,
			correction_id, checked_until, finished_at) = ROW(changed.*)
		FROM @rows AS changed(delivery)
		WHERE id = ANY(ARRAY[delivery])`,
		func(row *postgres.Row, d *models.Delivery) {
			row.Add(
				d.ID, string(d.State), postgres.JSON(d.Reason), d.Step, postgres.JSON(d.Redo), d.System, string(d.Wait), d.DueAt, d.Attempts,
				d.Undoing, d.Forced, d.Replayed, d.CorrectionID, d.CheckedUntil, d.FinishedAt,
			)
		})
}

// writeSteps leaves the request of a step that exists to writeRequests.
func writeSteps(p *postgres.Pipe, steps written[*models.Step]) {
	const columns = `id, replaced, system, state, reason, cause, key, once_hash, adopted, tries, unanswered, looks, absence,
		stale_token, keyed_until, doubt_from, open_attempt, drift_attempt, result, reference, finished_at`
	values := func(row *postgres.Row, s *models.Step) {
		row.Add(
			s.ID, s.Replaced, s.System, string(s.State), postgres.JSON(s.Reason), string(s.Cause), s.Key,
			s.OnceHash, s.Adopted, s.Tries, s.Unanswered, s.Looks, postgres.JSON(s.Absence), s.StaleToken,
			s.KeyedUntil, s.DoubtFrom, s.OpenAttempt, s.DriftAttempt, s.Result, s.Reference, s.FinishedAt,
		)
	}
	postgres.Write(p, steps.inserted, `
		INSERT INTO steps (`+columns+`, delivery_id, name, item, item_value, undo, writes, created_at, request, as_came, body)
		SELECT * FROM @rows AS new`,
		func(row *postgres.Row, s *models.Step) {
			values(row, s)
			row.Add(s.DeliveryID, s.Name, s.Item, s.ItemValue, s.Undo, s.Writes, s.CreatedAt, postgres.JSON(s.Request), s.AsCame, s.Body)
		})
	postgres.Write(p, steps.updated, `
		UPDATE steps SET (`+columns+`) = ROW(changed.*) FROM @rows AS changed(step) WHERE id = ANY(ARRAY[step])`, values)
}

func writeRequests(p *postgres.Pipe, steps []*models.Step) {
	postgres.Write(p, steps, `
		UPDATE steps SET (id, request, as_came, body) = ROW(changed.*) FROM @rows AS changed(step) WHERE id = ANY(ARRAY[step])`,
		func(row *postgres.Row, s *models.Step) { row.Add(s.ID, postgres.JSON(s.Request), s.AsCame, s.Body) })
}

func writeAttempts(p *postgres.Pipe, attempts written[*models.Attempt]) {
	const columns = `id, finished_at, meaning, reason, status, headers, answer`
	values := func(row *postgres.Row, a *models.Attempt) {
		row.Add(a.ID, a.FinishedAt, string(a.Meaning), postgres.JSON(a.Reason), a.Status, postgres.JSON(a.Headers), a.Answer)
	}
	postgres.Write(p, attempts.inserted, `
		INSERT INTO attempts (`+columns+`, step_id, system, purpose, request, body, started_at, deadline)
		SELECT * FROM @rows AS new`,
		func(row *postgres.Row, a *models.Attempt) {
			values(row, a)
			row.Add(a.StepID, a.System, string(a.Purpose), postgres.JSON(a.Request), a.Body, a.StartedAt, a.Deadline)
		})
	postgres.Write(p, attempts.updated, `
		UPDATE attempts SET (`+columns+`) = ROW(changed.*) FROM @rows AS changed(attempt) WHERE id = ANY(ARRAY[attempt])`, values)
}

func writeOnces(p *postgres.Pipe, onces written[*models.Once]) {
	const columns = `source, system, hash, state, step_id, event_id, shared, digest, result, scrubbed, reference, applied_at, revision`
	values := func(row *postgres.Row, o *models.Once) {
		row.Add(
			o.Source, o.System, o.Hash, string(o.State), o.StepID, int64(o.EventID), o.Shared, o.Digest, o.Result,
			o.Scrubbed, o.Reference, o.AppliedAt, o.Revision,
		)
	}
	postgres.Write(p, onces.inserted, `INSERT INTO onces (`+columns+`) SELECT * FROM @rows AS new`, values)
	postgres.Write(p, onces.updated, `
		UPDATE onces SET (`+columns+`) = ROW(changed.*) FROM @rows AS changed(its_source, its_system, its_hash)
		WHERE source = ANY(ARRAY[its_source]) AND system = its_system AND hash = its_hash`, values)
}

func writeMarks(p *postgres.Pipe, marks []models.Mark) {
	postgres.Write(p, marks, `
		INSERT INTO marks (entity_key, system, flow, flow_group, part, scale, arrival, cancels, written_by, written_at, sequence, ties)
		SELECT entity_key, system, flow, flow_group, part, scale, arrival, cancels, written_by, written_at, sequence::numeric, ties::numeric[]
		FROM @rows AS mark(entity_key, system, flow, flow_group, part, scale, arrival, cancels, written_by, written_at, sequence, ties)
		ON CONFLICT (entity_key, system, flow, flow_group, part, scale) DO UPDATE SET (arrival, cancels, written_by, written_at, sequence, ties) = (
			excluded.arrival, excluded.cancels, excluded.written_by, excluded.written_at, excluded.sequence, excluded.ties)`,
		func(row *postgres.Row, m models.Mark) {
			row.Add(
				m.EntityKey, m.System, m.Flow, m.FlowGroup, m.Part, int(m.Scale), int64(m.Arrival), m.Cancels, int64(*m.WrittenBy),
				m.WrittenAt, models.DecimalText(m.Sequence), m.Ties.Literal(),
			)
		})
}

// WriteRefs stores references, with the words that find them.
func WriteRefs(p *postgres.Pipe, key *secret.Key, refs []*models.Ref) {
	postgres.Write(p, refs, `
		INSERT INTO refs (entity_key, system, source, value, word, updated_at)
		SELECT * FROM @rows AS new
		ON CONFLICT (entity_key, system, source) DO UPDATE SET (value, word, updated_at) = (excluded.value, excluded.word, excluded.updated_at)`,
		func(row *postgres.Row, r *models.Ref) {
			row.Add(r.EntityKey, r.System, r.Source, r.Value, register.IDWord(key, r.Value), r.UpdatedAt)
		})
}

// WriteLetter stores a new dead letter, or the state of one that has an id.
func WriteLetter(p *postgres.Pipe, l *models.DeadLetter) {
	if l.ID != 0 {
		p.Queue(`UPDATE dead_letters SET (state, closed_at, superseded, superseded_by) = ($2, $3, $4, $5) WHERE id = $1`,
			l.ID, l.State, l.ClosedAt, l.Superseded, postgres.JSON(l.SupersededBy))
		if l.Reason.Has(models.NoRow) && (l.State == models.LetterReplayed || l.State == models.LetterResolved) {
			rows.StopAwaiting(p, l.ID)
		}
		return
	}
	p.Queue(`
		INSERT INTO dead_letters (event_id, delivery_id, step_id, source, flow, step, system, entity, entity_key,
			cause, reason, in_doubt, state, owner, fingerprint, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)`,
		l.EventID, l.DeliveryID, l.StepID, l.Source, l.Flow, l.Step, l.System, l.Entity, l.EntityKey,
		l.Cause, postgres.JSON(&l.Reason), l.InDoubt, l.State, l.Owner, l.Fingerprint, l.CreatedAt)
}

// An endedDelivery has ended, or is back in a lane. If it is simply done, only another that went wrong can give its event an outcome.
type endedDelivery struct {
	*models.Delivery
	simplyDone bool
}

// writeOutcomes gives each event the most pressing state of its deliveries, unless the view `events` tells it unaided.
func writeOutcomes(p *postgres.Pipe, ended []endedDelivery) {
	const outcome = `(
		SELECT CASE WHEN state NOT IN ('running', 'waiting', 'done') THEN state END FROM deliveries
		WHERE event_id = stored_events.id ORDER BY array_position($1::text[], state) LIMIT 1)`
	if len(ended) > 0 {
		p.Queue(`
			UPDATE stored_events SET outcome = `+outcome+` WHERE outcome IS DISTINCT FROM `+outcome+` AND id = ANY(ARRAY(
				SELECT event FROM @rows AS ended(event, entity, simply_done) WHERE NOT simply_done OR `+hasOutOfLane+`))`,
			postgres.Rows(ended, func(row *postgres.Row, d endedDelivery) { row.Add(int64(d.EventID), d.EntityKey, d.simplyDone) }), models.States)
	}
}

// DropRef removes a reference.
func DropRef(p *postgres.Pipe, ref models.Ref) {
	p.Queue(`DELETE FROM refs WHERE (entity_key, system, source) = ($1, $2, $3)`, ref.EntityKey, ref.System, ref.Source)
}

// Count adds to the present minute's tallies.
func Count(p *postgres.Pipe, tallies models.Tallies) {
	postgres.Write(p, tallies, `
		INSERT INTO tallies
		SELECT date_trunc('minute', now()), kind, subject, pg_backend_pid(), count, millis
		FROM @rows AS part(kind, subject, count, millis)
		ON CONFLICT (minute, kind, subject, backend) DO UPDATE
		SET count = tallies.count + excluded.count, millis = tallies.millis + excluded.millis`,
		func(row *postgres.Row, t models.Tally) { row.Add(string(t.Kind), t.Subject, t.Count, t.Millis) })
}
