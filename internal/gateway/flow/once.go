package flow

import (
	"bytes"
	"slices"
	"time"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

const longestOnceWait = 30 * time.Second

// OnceKey names a business key. Source and System are the first names of their families, on which all nodes agree.
type OnceKey struct{ Source, System, Hash string }

// OnceChange is a business key as a rule found it and as it leaves it. Nil is unused.
type OnceChange struct{ Before, After *models.Once }

func (t *turn) onceKey(system string, hash []byte) OnceKey {
	return OnceKey{t.names.Root(models.SourceName, t.event.Source), t.names.Root(models.SystemName, system), string(hash)}
}

func (t *turn) onceKeyOf(row *models.Step) OnceKey { return t.onceKey(row.System, row.OnceHash) }

// once gives a business key, or nil if it is unused. With likelyUnused, an optimistic turn takes that for granted and does not ask.
func (t *turn) once(key OnceKey, likelyUnused bool) *models.Once {
	if change, read := t.out.Changes.Onces[key]; read {
		return change.After
	}
	once, known := t.work.Facts.Onces[key]
	if !known && (!likelyUnused || !t.env.Optimistic) {
		t.out.NeedsOnces = append(t.out.NeedsOnces, key)
	}
	if t.out.Changes.Onces == nil {
		t.out.Changes.Onces = map[OnceKey]OnceChange{}
	}
	t.out.Changes.Onces[key] = OnceChange{once, once}
	return once
}

func (t *turn) onceOf(row *models.Step) *models.Once {
	return t.once(t.onceKeyOf(row), slices.Contains(t.built, row))
}

// putOnce stores a business key that the turn has read. nil frees it.
func (t *turn) putOnce(key OnceKey, once *models.Once) {
	change := t.out.Changes.Onces[key]
	if once != nil {
		once.Source, once.System, once.Hash, once.Revision = key.Source, key.System, []byte(key.Hash), t.env.FirstID
	}
	if once != nil && change.Before != nil { // it stays under the names that it has
		once.Source, once.System = change.Before.Source, change.Before.System
	}
	t.out.Changes.Onces[key] = OnceChange{change.Before, once}
}

// changeOnce changes the business key of a row, which must be in use.
func (t *turn) changeOnce(row *models.Step, change func(*models.Once)) {
	once := new(*t.onceOf(row))
	change(once)
	t.putOnce(t.onceKeyOf(row), once)
}

func (t *turn) reserveOnce(row *models.Step) {
	t.putOnce(t.onceKeyOf(row),
		&models.Once{State: models.OnceReserved, StepID: row.ID, EventID: t.event.ID, Digest: t.messageOf(row).Digest()})
}

// freeOnce gives up the business key of a row that is known not to have been applied.
func (t *turn) freeOnce(row *models.Step) {
	if row.OnceHash == nil {
		return
	}
	if once := t.onceOf(row); once != nil && once.StepID == row.ID && once.State == models.OnceReserved {
		t.putOnce(t.onceKeyOf(row), nil)
	}
}

// writerOf is the step that a business key names. It is zero if retention has removed that.
func (t *turn) writerOf(once *models.Once) Write {
	writers := t.facts(NeedOnceWriters).OnceWriters
	if at := slices.IndexFunc(writers, func(w Write) bool { return w.Step.ID == once.StepID }); at >= 0 {
		return writers[at]
	}
	return Write{&models.Step{}, &models.Delivery{}}
}

// holdOnce reports whether the row has its business key. If another row has it,
// this one reuses that result, waits for it, or takes over its doubt.
func (t *turn) holdOnce(step *config.Step, row *models.Step) bool {
	switch once := t.onceOf(row); {
	case once == nil:
		t.reserveOnce(row)
		return true
	case once.State == models.OnceApplied:
		return t.meetApplied(step, row, once)
	case once.StepID != row.ID:
		return t.meetHolder(step, row, once)
	case row.InDoubt():
		// It may have been parked. A new revision stops any row that is taking over its doubt.
		t.changeOnce(row, func(*models.Once) {})
	}
	return true
}

func (t *turn) meetHolder(step *config.Step, row *models.Step, once *models.Once) bool {
	holder, first := t.writerOf(once), once.EventID.String()
	switch {
	case holder.Step.State != models.StepFailed || !holder.Step.InDoubt():
		t.wait(models.WaitOnce, nil, t.backOff(row.CreatedAt, longestOnceWait)) // it is still at work
		return false
	case once.State == models.OnceUndoing:
		t.parkRow(step, row, models.OutcomeUnknown, models.Because(models.OnceBeingUndone, "first", first))
		return false
	}
	// The row becomes the same write as the holder, with its key, bytes and doubt.
	t.setMessage(row, storedMessage(holder.Step))
	row.Key, row.KeyedUntil, row.DoubtFrom = holder.Step.Key, holder.Step.KeyedUntil, holder.Step.DoubtFrom
	row.Adopted, row.Reason = true, models.Because(models.DoubtShared, "first", first)
	t.changeOnce(row, func(once *models.Once) { once.StepID, once.Shared = row.ID, true })
	return true
}

// meetApplied reuses the result of a business key that is spent, unless the record
// has to be looked up again. It reports whether the key is now the row's, to write anew.
func (t *turn) meetApplied(step *config.Step, row *models.Step, once *models.Once) bool {
	if step.OnceFor > 0 && !row.InDoubt() && t.env.Now.Sub(*once.AppliedAt) > step.OnceFor {
		row.Absence = nil // its record may have been merged or deleted since, so the lookup decides again
		t.reserveOnce(row)
		return true
	}
	rechecks, lacks := t.rechecksOnce(step, row), once.Scrubbed && lacksAny(decoded(once.Result), step.ResultPaths)
	settled := once.AppliedAt.Add(step.System.Settle)
	switch absence := t.absence(row); {
	case !rechecks && !lacks:
		t.reuse(step, row, once)
	case step.Lookup != nil && !t.isAbsent(step, row):
		row.Reason = models.Because(models.Rechecking)
		t.look(step, row)
	case rechecks && !absence.Guessed && absence.Since.Before(settled):
		row.Absence = nil
		t.wait(models.WaitSettle, row.Reason, settled.Sub(t.env.Now))
	case rechecks && !absence.Guessed:
		row.Reason = nil
		t.reserveOnce(row)
		return true
	case lacks:
		row.DoubtFrom = nil
		t.parkRow(step, row, models.MappingFailed, models.Because(models.ResultGone, "step", step.Name))
	default:
		t.reuse(step, row, once)
	}
	return false
}

// lacksAny reports whether retention has taken a value that is at one of the paths, or below it.
func lacksAny(result any, paths [][]string) bool {
	return slices.ContainsFunc(paths, func(path []string) bool {
		hidden, missing := textAt(result, path, mask.Hidden)
		return hidden || missing
	})
}

// rechecksOnce reports whether a spent business key is not taken at its word. A
// replay or a correction may be there because the shared record was lost or merged.
func (t *turn) rechecksOnce(step *config.Step, row *models.Step) bool {
	secondTry := t.delivery.Replayed || t.delivery.CorrectionID != nil
	return secondTry && !row.InDoubt() && t.findsOrCreatesShared(step)
}

func (t *turn) findsOrCreatesShared(step *config.Step) bool {
	return step.Once != nil && step.Lookup != nil && step.Lookup.First && t.effectOf(step) == config.SharedRecord
}

// refreshOnce gives the business key the record as the lookup has just found it.
func (t *turn) refreshOnce(row *models.Step) {
	if once := t.onceOf(row); once != nil && once.State == models.OnceApplied {
		t.changeOnce(row, func(once *models.Once) {
			once.Result, once.Reference, once.Scrubbed, once.Shared = row.Result, row.Reference, false, true
		})
	}
}

func (t *turn) reuse(step *config.Step, row *models.Step, once *models.Once) {
	if !once.Shared {
		t.changeOnce(row, func(once *models.Once) { once.Shared = true })
	}
	result, reference := decoded(once.Result), once.Reference
	if reference == "" && step.Reference != nil {
		reference, _ = step.Reference.Text(result, t.rowVars(row)) // a later step that needs one will say so
	}
	t.succeed(step, row, result, reference, t.reuseReason(step, row, once))
}

// reuseReason says whether this event's own data is what the system was sent.
func (t *turn) reuseReason(step *config.Step, row *models.Step, once *models.Once) *models.Reason {
	own, why := t.messageOf(row), (*models.Reason)(nil)
	if row.Adopted {
		own, why = remote.Build(step.System, &step.Request, t.input(), t.rowVars(row), t.work.Payload.Body)
	}
	if why == nil && bytes.Equal(own.Digest(), once.Digest) {
		return models.Because(models.OnceReused, "first", once.EventID.String())
	}
	return models.Because(models.OnceDiffers, "first", once.EventID.String())
}

// applyOnce keeps the row's result for all later writes with its business key.
func (t *turn) applyOnce(step *config.Step, row *models.Step) {
	if t.onceOf(row) == nil { // as for a write that was made by hand
		t.reserveOnce(row)
	}
	once := t.onceOf(row)
	if row.Adopted && once.EventID != t.event.ID {
		row.Reason = t.reuseReason(step, row, once)
	}
	if once.State == models.OnceReserved {
		t.changeOnce(row, func(once *models.Once) {
			once.State, once.StepID, once.AppliedAt = models.OnceApplied, row.ID, new(t.env.Now)
			once.Result, once.Reference = row.Result, row.Reference
		})
	}
}
