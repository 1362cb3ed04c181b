package deliver

import (
	"bytes"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/gateway/remote"
	"relevo/models"
)

func (j *job) onceOf(row *models.Step) *gorm.DB {
	j.saveOnces()
	key := j.onceKey(row.System, row.OnceHash)
	return j.tx.Model(&models.Once{}).Where("source = ? AND system = ? AND hash = ?", key.Source, key.System, key.Hash)
}

// onceKey is the names under which a business key is stored: those that it has, or else
// the oldest of its source and system, on which all nodes agree whatever their config.
func (j *job) onceKey(system string, hash []byte) models.Once {
	sources, systems := j.names.Kin(models.SourceName, j.event.Source), j.names.Kin(models.SystemName, system)
	key := models.Once{Source: j.names.Root(models.SourceName, j.event.Source), System: j.names.Root(models.SystemName, system), Hash: hash}
	if len(sources) > 1 || len(systems) > 1 {
		j.check(j.tx.Raw(`SELECT source, system, hash FROM onces WHERE source = ANY(?) AND system = ANY(?) AND hash = ? ORDER BY state, source, system LIMIT 1`,
			models.Array(sources), models.Array(systems), hash).Scan(&key).Error)
	}
	return key
}

// onceClaim is a row that waits for its business key to be read.
type onceClaim struct {
	task
	key models.Once
}

func onceName(once models.Once) string {
	return once.Source + " " + once.System + " " + string(once.Hash)
}

// reserveOnces reserves or reads the business keys that jobs are waiting for, and
// gives those jobs. It takes them in one order, so that two batches can't deadlock,
// and each only once, so that a second job with the key sees what the first has done.
func (b *batch) reserveOnces() (jobs []*job) {
	byName := map[string]onceClaim{}
	b.claims = slices.DeleteFunc(b.claims, func(c onceClaim) bool {
		_, taken := byName[onceName(c.key)]
		if !taken {
			byName[onceName(c.key)] = c
		}
		return !taken
	})
	if len(byName) == 0 {
		return nil
	}
	var tasks []onceClaim
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		tasks = append(tasks, byName[name])
	}
	b.saveOnces()
	var onces []*models.Once
	b.check(b.tx.Raw(`
		INSERT INTO onces (source, system, hash, step_id, event_id, digest, state, shared, reference)
		SELECT *, 'reserved', false, '' FROM unnest(?::text[], ?::text[], ?::bytea[], ?::bigint[], ?::bigint[], ?::bytea[])
		ON CONFLICT (source, system, hash) DO UPDATE SET state = onces.state RETURNING *`,
		models.Column(tasks, func(t onceClaim) string { return t.key.Source }), models.Column(tasks, func(t onceClaim) string { return t.key.System }),
		models.Column(tasks, func(t onceClaim) []byte { return t.row.OnceHash }), models.Column(tasks, func(t onceClaim) int64 { return t.row.ID }),
		models.Column(tasks, func(t onceClaim) int64 { return int64(t.event.ID) }), models.Column(tasks, func(t onceClaim) []byte { return t.message().Digest() }),
	).Scan(&onces).Error)
	for _, once := range onces {
		j := byName[onceName(*once)].job
		j.once, j.claiming, jobs = once, false, append(jobs, j)
	}
	return jobs
}

// holdOnce reports whether the row has its business key. If another row has it,
// this one reuses that result, waits for it, or takes over its doubt.
func (t task) holdOnce() bool {
	if t.once == nil {
		t.claims, t.claiming = append(t.claims, onceClaim{t, t.onceKey(t.row.System, t.row.OnceHash)}), true
		return false
	}
	once := *t.once
	t.once = nil
	if t.hasLapsed(once) {
		t.row.Absence = nil
		t.renewOnce()
		return true
	}
	if once.State == models.OnceApplied {
		return t.meetApplied(once)
	}
	if once.StepID == t.row.ID {
		return true
	}

	holder, first := t.parkedHolder(once), once.EventID.String()
	switch {
	case holder == nil:
		// The holder may be another entity's, so nothing wakes this one: it looks again, ever less often.
		t.wait(models.WaitOnce, nil, min(max(t.now.Sub(t.row.CreatedAt)/4, pollInterval), 30*time.Second))
	case once.State == models.OnceUndoing:
		t.parkRow(models.OutcomeUnknown, models.Because(models.OnceBeingUndone, "first", first))
	default:
		t.adopt(holder, models.Because(models.DoubtShared, "first", first))
		return true
	}
	return false
}

// hasLapsed reports whether a business key's result is older than `once_for`. Its
// record may have been merged or deleted since, so the lookup decides again.
func (t task) hasLapsed(once models.Once) bool {
	return once.State == models.OnceApplied && t.step.OnceFor > 0 && !t.row.InDoubt() && t.now.Sub(*once.AppliedAt) > t.step.OnceFor
}

func (t task) renewOnce() {
	t.check(t.onceOf(t.row).Updates(map[string]any{
		"state": models.OnceReserved, "step_id": t.row.ID, "event_id": t.event.ID, "digest": t.message().Digest(), "shared": false,
		"result": nil, "scrubbed": false,
	}).Error)
}

// parkedHolder is the row that has a business key, if it has stopped in doubt.
// It is nil while that row is still at work.
func (j *job) parkedHolder(once models.Once) *models.Step {
	var holders []*models.Step
	j.check(j.tx.Where("id = ? AND state = 'failed' AND doubt_from IS NOT NULL", once.StepID).Find(&holders).Error)
	if len(holders) == 0 {
		return nil
	}
	return holders[0]
}

// adopt makes the row the same write as the holder, with its key, bytes and doubt.
func (t task) adopt(holder *models.Step, why *models.Reason) {
	row := t.row
	row.Key, row.Request, row.Body, row.AsCame, row.Reason = holder.Key, holder.Request, t.bodyOf(holder), false, why
	row.KeyedUntil, row.DoubtFrom, row.Adopted = holder.KeyedUntil, holder.DoubtFrom, true
	t.check(t.onceOf(row).Updates(map[string]any{"step_id": row.ID, "shared": true}).Error)
}

func (t task) reuse(once models.Once) {
	if !once.Shared {
		t.check(t.onceOf(t.row).Update("shared", true).Error)
	}
	result := decoded(once.Result)
	reference := once.Reference
	if reference == "" {
		reference, _ = t.step.Reference.Text(result, t.vars())
	}
	t.succeed(result, reference, t.reuseReason(once))
}

// reuseReason says whether this event's own data is what the system was sent.
func (t task) reuseReason(once models.Once) *models.Reason {
	own, why := remote.Build(t.step.System, &t.step.Request, t.input(), t.vars(), t.body)
	if why == nil && bytes.Equal(own.Digest(), once.Digest) {
		return models.Because(models.OnceReused, "first", once.EventID.String())
	}
	return models.Because(models.OnceDiffers, "first", once.EventID.String())
}

// applyOnce keeps the row's result for all later writes with its business key.
func (t task) applyOnce() {
	row := t.row
	var once models.Once
	if row.Adopted {
		t.check(t.onceOf(row).Find(&once).Error)
	}
	if once.EventID != 0 && once.EventID != t.event.ID {
		row.Reason = t.reuseReason(once)
	}
	key := t.onceKey(row.System, row.OnceHash)
	t.applied = append(t.applied, &models.Once{
		Source: key.Source, System: key.System, Hash: row.OnceHash, State: models.OnceApplied,
		StepID: row.ID, EventID: t.event.ID, Digest: t.message().Digest(), Result: row.Result, Reference: row.Reference,
	})
}

// saveOnces writes what applyOnce has noted. A key that nobody has reserved, as
// for a write that was made by hand, is taken too.
func (b *batch) saveOnces() {
	onces := b.applied
	if b.applied = nil; len(onces) == 0 {
		return
	}
	b.check(b.tx.Exec(`
		INSERT INTO onces (source, system, hash, step_id, event_id, digest, result, reference, state, shared, applied_at)
		SELECT DISTINCT ON (1, 2, 3) *, 'applied', false, now()
		FROM unnest(?::text[], ?::text[], ?::bytea[], ?::bigint[], ?::bigint[], ?::bytea[], ?::bytea[], ?::text[]) ORDER BY 1, 2, 3
		ON CONFLICT (source, system, hash) DO UPDATE
		SET state = 'applied', step_id = excluded.step_id, result = excluded.result, reference = excluded.reference, applied_at = now()
		WHERE onces.state = 'reserved'`,
		models.Column(onces, func(o *models.Once) string { return o.Source }), models.Column(onces, func(o *models.Once) string { return o.System }),
		models.Column(onces, func(o *models.Once) []byte { return o.Hash }), models.Column(onces, func(o *models.Once) int64 { return o.StepID }),
		models.Column(onces, func(o *models.Once) int64 { return int64(o.EventID) }), models.Column(onces, func(o *models.Once) []byte { return o.Digest }),
		models.Column(onces, func(o *models.Once) []byte { return o.Result }), models.Column(onces, func(o *models.Once) string { return o.Reference }),
	).Error)
}

// freeOnce gives up the business key of a row that is known not to have been applied.
func (j *job) freeOnce(row *models.Step) {
	if row.OnceHash != nil {
		j.check(j.onceOf(row).Where("step_id = ? AND state = 'reserved'", row.ID).Delete(&models.Once{}).Error)
	}
}
