package deliver

import (
	"slices"
	"unicode/utf8"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/remote"
	"relevo/internal/ops/alert"
	"relevo/models"
)

const maxReference = 500

// concludeSend notes what an answer means for the row. Where that is a failure,
// proceed decides what follows, since doubt or a lookup may yet overturn it.
func (t task) concludeSend(attempt *models.Attempt, o outcome) {
	row, v := t.row, o.verdict
	if v.Meaning != models.MeaningStaleToken && !v.Reason.Has(models.NotSent) {
		row.Absence = nil // it has had its one send
	}
	if t.unauthorized(o, models.Send) {
		return
	}
	if t.flow.Fetches {
		found := remote.Find(o.answer, o.question, v, t.flow.Record).Proven()
		if found.Meaning == models.MeaningDone && len(found.Records) == 0 {
			t.concludeNoRecord(v)
			return
		}
		if found.Meaning == models.MeaningUnknown {
			v.Meaning, v.Reason = found.Meaning, t.masked(found.Reason, v.Data)
			attempt.Meaning, attempt.Reason = v.Meaning, v.Reason
		}
	}
	switch v.Meaning {
	case models.MeaningDone, models.MeaningDrift:
		t.accept(attempt, v)
	case models.MeaningRefused:
		row.Cause, row.Reason = models.Refused, v.Reason
	case models.MeaningUnknown:
		if row.Writes {
			t.doubt(attempt)
		}
		if row.Writes && remote.MayStillLand(o.answer) {
			t.holdLane(t.settled())
		}
		if t.safeToResend() {
			t.retry(v)
		} else if t.step.Lookup != nil {
			t.awaitLookup(v.Reason)
		}
	case models.MeaningStaleToken:
		row.Tries-- // the resend is part of this try
	case models.MeaningNotApplied, models.MeaningInProgress, models.MeaningOpen:
		if v.Reason.Has(models.NotSent) {
			row.Tries--
			return
		}
		t.retry(v)
	}
}

// concludeNoRecord ends a fetch whose system says that it has no such record.
func (t task) concludeNoRecord(v remote.Verdict) {
	if len(t.flow.Source.Secrets) == 0 || v.Meaning == models.MeaningDone { // anyone can post an unsigned notice
		t.end(models.StepSkipped, models.Because(models.RecordUnknown))
		return
	}
	t.row.Cause, t.row.Reason = models.Refused, v.Reason
}

// unauthorized notes a 401, and reports whether no new credential can help.
func (t task) unauthorized(o outcome, purpose models.Purpose) bool {
	row, system, version := t.row, t.step.System, o.credential.Version
	switch {
	case o.verdict.Reason.Has(models.LoginRefused) && system.Auth.OAuth2 != nil:
	case o.verdict.Meaning != models.MeaningStaleToken:
		// A lookup between a 401 and its resend does not show that the write is allowed.
		if purpose == models.Send || row.Absence == nil {
			row.StaleToken = 0
		}
		return false
	// Another node may resend with the very token that was refused, which is no second chance.
	case remote.Renews(system) && (row.StaleToken == 0 || version <= row.StaleToken):
		row.StaleToken = max(row.StaleToken, version)
		return false
	default:
		t.heard.Health = remote.Failing
	}
	row.Cause, row.Reason = models.Unauthorized, o.verdict.Reason
	return true
}

func (t task) retry(v remote.Verdict) {
	retry := t.step.System.Retry
	if t.row.Tries >= retry.Attempts {
		t.row.Cause, t.row.Reason = models.RetriesExhausted, v.Reason
		return
	}
	t.wait(models.WaitRetry, v.Reason, max(remote.Pause(retry, t.row.Tries), v.Hold))
}

// doubt notes that a write may have been applied.
func (t task) doubt(attempt *models.Attempt) {
	t.row.DoubtFrom, t.row.Reason, t.row.Looks = &attempt.Deadline, attempt.Reason, 0
	t.raiseMark()
}

// accept ends the row with a 2xx, unless the answer breaks its contract.
func (t task) accept(attempt *models.Attempt, v remote.Verdict) {
	result, reference, why := v.Data, "", v.Reason
	if why == nil {
		result, reference, why = Outcome(t.step, v.Data, v.Vars)
	}
	if why == nil && t.passesOnGarbled(result, v) {
		why = v.Garbled
	}
	if why == nil && reference == "" && t.step.Reference != nil && t.row.Writes && mapping.At(v.Vars["$refs"], t.row.System) == nil {
		why = models.Because(models.ValueMissing, "expression", t.step.Reference.Source)
	}
	if why == nil {
		if t.row.InDoubt() && t.keyed() { // the key has made all its copies one
			t.endHold()
		}
		t.succeed(result, reference, nil)
		return
	}

	why = t.masked(why, v.Data)
	attempt.Meaning, attempt.Reason = models.MeaningDrift, why
	t.check(alert.Raise(t.tx, models.AlertContractDrift, t.row.System, t.cfg.OwnerOf(t.step.System)))
	if !t.row.Writes {
		t.fail(models.ContractDrift, why)
		return
	}
	t.doubt(attempt)
	t.row.DriftAttempt = &attempt.ID
	t.parkRow(models.ContractDrift, why)
}

// passesOnGarbled reports whether text that could not be decoded would go into an event or a later request.
func (t task) passesOnGarbled(result any, v remote.Verdict) bool {
	paths := t.step.ResultPaths
	if t.flow.Fetches {
		paths = [][]string{nil}
	}
	return v.Garbled != nil && slices.ContainsFunc(paths, func(path []string) bool {
		found, _ := textAt(result, path, string(utf8.RuneError))
		return found
	})
}

// Outcome reads a step's result and reference from a good answer.
func Outcome(step *config.Step, answer any, vars mapping.Vars) (result any, reference string, why *models.Reason) {
	if result = answer; step.Result != nil {
		if result, why = step.Result.One(answer, vars); why != nil {
			return nil, "", why
		}
	}
	reference, why = step.Reference.Text(result, vars)
	return result, reference, why
}

// recheck holds the stored answer of a write against the present contract.
func (t task) recheck() {
	attempt := t.loadAttempt(*t.row.DriftAttempt)
	t.row.DriftAttempt = nil
	v := remote.JudgeAgain(t.step.System, storedAnswer(attempt), t.question(), t.now)
	if v.Meaning == models.MeaningRefused && attempt.Reason.Has(models.AnswerComplains) && t.onlyDoubtIs(attempt) {
		t.row.DoubtFrom = nil // the config now knows that error for a refusal
		t.row.Cause, t.row.Reason = models.Refused, t.masked(v.Reason, v.Data)
		return
	}
	t.accept(attempt, v)
}

func (t task) onlyDoubtIs(attempt *models.Attempt) bool {
	return t.countUnknown(attempt.ID) == 0 && !t.row.Adopted
}

// countUnknown counts the row's sends whose outcome is unknown, but for one.
func (t task) countUnknown(except int64) (count int64) {
	t.check(t.tx.Model(&models.Attempt{}).
		Where("step_id = ? AND id <> ? AND purpose = 'send' AND meaning = ?", t.row.ID, except, models.MeaningUnknown).Count(&count).Error)
	return count
}

// succeed ends a row that has taken effect. how is nil for a plain answer.
func (t task) succeed(result any, reference string, how *models.Reason) {
	row := t.row
	t.end(models.StepDone, how)
	row.Result, row.Reference = mapping.Encode(result), models.Clip(reference, maxReference)
	row.Cause, row.DoubtFrom, row.DriftAttempt, row.Absence = "", nil, nil, nil
	if row.Writes && !how.Has(models.FoundExisting, models.OnceReused, models.OnceDiffers) {
		t.raiseMark()
	}
	if row.Reference != "" {
		t.setRef()
	}
	if row.Undo {
		t.confirmUndo()
	} else if row.OnceHash != nil && !how.Has(models.OnceReused, models.OnceDiffers) {
		t.applyOnce()
	}
}

// succeedWith ends a row with a record that did not come from its own request.
func (t task) succeedWith(record any, vars mapping.Vars, how *models.Reason) {
	reference, _ := t.step.Reference.Text(record, vars) // a later step that needs one will say so
	t.succeed(record, reference, how)
}

func (t task) setRef() {
	ref := t.ownRef()
	if ref == nil {
		ref = &models.Ref{EntityKey: t.event.EntityKey, System: t.row.System, Source: t.event.Source}
		t.entityRefs = append(t.entityRefs, ref)
	}
	if ref.Value != t.row.Reference {
		ref.Value, ref.Term, ref.UpdatedAt = t.row.Reference, t.key.Term(t.row.Reference), t.now
		t.refs.add(ref)
	}
}

func (t task) ownRef() *models.Ref {
	for _, ref := range slices.Backward(t.entityRefs) {
		if t.names.Same(models.SystemName, ref.System, t.row.System) && t.names.Same(models.SourceName, ref.Source, t.event.Source) {
			return ref
		}
	}
	return nil
}
