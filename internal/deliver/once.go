package deliver

import (
	"bytes"
	"time"

	"gorm.io/gorm"

	"relevo/internal/remote"
	"relevo/models"
)

func (j *job) onceOf(row *models.Step) *gorm.DB {
	return j.tx.Model(&models.Once{}).Where("source = ? AND system = ? AND hash = ?", j.event.Source, row.System, row.OnceHash)
}

// holdOnce reserves the row's business key. If another row has it, this one
// reuses that result, waits for it, or takes over its doubt.
func (t task) holdOnce() bool {
	var once models.Once
	t.check(t.tx.Raw(`
		INSERT INTO onces (source, system, hash, state, step_id, event_id, shared, digest, reference)
		VALUES (?, ?, ?, 'reserved', ?, ?, false, ?, '')
		ON CONFLICT (source, system, hash) DO UPDATE SET state = onces.state RETURNING *`,
		t.event.Source, t.row.System, t.row.OnceHash, t.row.ID, t.event.ID, t.message().Digest()).Scan(&once).Error)
	if t.err != nil {
		return false
	}
	if once.State == models.OnceApplied {
		t.reuse(once)
		return false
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
	row.Key, row.Request, row.Body, row.Reason = holder.Key, holder.Request, holder.Body, why
	row.KeyedUntil, row.DoubtFrom = holder.KeyedUntil, holder.DoubtFrom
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
	var once models.Once
	t.check(t.tx.Raw(`
		INSERT INTO onces (source, system, hash, state, step_id, event_id, shared, digest, result, reference)
		VALUES (?, ?, ?, 'applied', ?, ?, false, ?, ?, ?)
		ON CONFLICT (source, system, hash) DO UPDATE
		SET state = 'applied', step_id = excluded.step_id, result = excluded.result, reference = excluded.reference
		WHERE onces.state = 'reserved' RETURNING event_id, digest`,
		t.event.Source, t.row.System, t.row.OnceHash, t.row.ID, t.event.ID, t.message().Digest(), t.row.Result, t.row.Reference,
	).Scan(&once).Error)
	if once.EventID != 0 && once.EventID != t.event.ID { // it finished a write that it had adopted
		t.row.Reason = t.reuseReason(once)
	}
}

// freeOnce gives up the business key of a row that is known not to have been applied.
func (j *job) freeOnce(row *models.Step) {
	if row.OnceHash != nil {
		j.check(j.onceOf(row).Where("step_id = ? AND state = 'reserved'", row.ID).Delete(&models.Once{}).Error)
	}
}
