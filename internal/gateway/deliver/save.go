package deliver

import (
	"bytes"
	"slices"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/remote"
	"relevo/internal/ops/alert"
	"relevo/models"
)

// save writes what the jobs have changed.
func (b *batch) save() {
	if b.err != nil || len(b.jobs) == 0 {
		return
	}
	var letters []*models.DeadLetter
	deliveries := make([]*models.Delivery, len(b.jobs))
	for i, j := range b.jobs {
		if deliveries[i] = j.delivery; j.letter != nil {
			j.weighNewLetter()
			letters = append(letters, j.letter)
		}
	}
	b.saveOnces()
	b.check(models.Save(b.tx, append(b.stepWrites(),
		models.Update(deliveries, "EventID", "Flow", "EntityKey", "Sequence", "Ties", "CreatedAt"),
		models.Insert(b.newAttempts),
		models.Update(b.attempts.rows, "StepID", "System", "Purpose", "Request", "Body", "StartedAt", "Deadline"),
		models.Put(b.marks.rows), models.Put(b.refs.rows), models.Insert(letters), models.InsertNew(b.finished),
		b.opened.open(), b.tallies.Write())...))
	b.updateEvents()
	b.tellFollowers()
	b.weighOlderLetters()
}

// stepWrites does not send a body again unless it has changed.
func (b *batch) stepWrites() []models.Write {
	var added, rebuilt, others []*models.Step
	for _, row := range b.steps.rows {
		switch body, stored := b.storedBodies[row]; {
		case !stored:
			added = append(added, row)
		case !bytes.Equal(body, row.Body):
			rebuilt = append(rebuilt, row)
		default:
			others = append(others, row)
		}
	}
	return []models.Write{
		models.Insert(added), models.Update(rebuilt),
		models.Update(others, "DeliveryID", "Name", "Item", "ItemValue", "Undo", "Writes", "Body", "CreatedAt"),
	}
}

// updateEvents gives each event the most pressing state of its deliveries, and
// keeps that and its references in its idempotency record.
func (b *batch) updateEvents() {
	jobs := slices.DeleteFunc(slices.Clone(b.jobs), func(j *job) bool {
		return j.wasUnderWay && j.delivery.FinishedAt == nil && len(j.references()) == 0
	})
	if len(jobs) == 0 {
		return
	}
	b.check(b.tx.Exec(`
		WITH changed AS (
			UPDATE events SET state = (
				SELECT replace(state, 'running', 'waiting') FROM deliveries WHERE event_id = events.id ORDER BY array_position(?::text[], state) LIMIT 1)
			FROM unnest(?::bigint[], ?::jsonb[]) AS job(event_id, refs)
			WHERE events.id = job.event_id RETURNING events.id, source, key_hash, state, job.refs)
		UPDATE idempotency_records record
		SET state = changed.state, refs = nullif(jsonb_strip_nulls(coalesce(record.refs, '{}') || changed.refs), '{}') FROM changed
		WHERE (record.source, record.key_hash, record.event_id) = (changed.source, changed.key_hash, changed.id)`,
		models.Column(models.States, func(s models.State) string { return string(s) }),
		models.Column(jobs, func(j *job) int64 { return int64(j.event.ID) }),
		models.Column(jobs, func(j *job) string { return string(mapping.Encode(j.references())) })).Error)
}

// updateLimits tells the system's breaker what the answers say, and gives back
// the rate and the budget of turns that made no request.
func (b *batch) updateLimits(turns []*turn) {
	system := turns[0].system
	b.tellLimits(system, turns[0].cfg.OwnerOf(system), func(limits remote.Limits) {
		for _, t := range turns {
			unused := t.sent == nil && (t.job == nil || t.job.call == nil)
			switch {
			case t.sent != nil && t.job != nil:
				limits.Hear(t.job.heard)
			case unused && t.lease.retry:
				limits.Spend(-1, -1)
			case unused && system.Interval > 0:
				limits.Spend(-1, 0)
			}
		}
	})
}

// tellLimits applies news to what all nodes share about a system.
func (b *batch) tellLimits(system *config.System, owner string, news func(remote.Limits)) {
	apply := func(lock string) (before, after models.System) {
		b.check(b.tx.Raw(`SELECT * FROM systems WHERE name = ? `+lock, system.Name).Scan(&before).Error)
		after = before
		news(remote.Limits{System: system, State: &after, Now: b.now})
		return before, after
	}
	if before, after := apply(""); b.err != nil || before == after {
		return // as it is with a healthy system, so its row is not locked
	}

	before, after := apply("FOR UPDATE")
	b.check(b.tx.Model(&after).Select("*").Updates(&after).Error)
	switch {
	case before.OpenUntil == nil && after.OpenUntil != nil:
		b.check(alert.Raise(b.tx, models.AlertBreakerOpen, system.Name, owner))
	case before.OpenUntil != nil && after.OpenUntil == nil:
		b.check(alert.Resolve(b.tx, models.AlertBreakerOpen, system.Name))
	}
}
