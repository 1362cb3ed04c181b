package flow

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

const maxReference = 500

// accept ends the row with a 2xx, unless the answer breaks its contract.
func (t *turn) accept(step *config.Step, row *models.Step, attempt *models.Attempt, v remote.Verdict) {
	result, reference, why := t.readResult(step, row, v)
	if why == nil {
		if row.InDoubt() && t.keyed(step.System, row) { // the key has made all its copies one
			t.endHold(row)
		}
		t.succeed(step, row, result, reference, nil)
		return
	}

	why = t.masked(why, v.Data)
	attempt.Meaning, attempt.Reason = models.MeaningDrift, why
	if !why.Has(models.NoRow) {
		t.out.Changes.Drifted = step.System
	}
	if !row.Writes {
		t.fail(step, row, models.ContractDrift, why)
		return
	}
	t.doubt(row, attempt)
	row.DriftAttempt = &attempt.ID
	t.parkRow(step, row, causeOf(why, models.ContractDrift), why)
}

func (t *turn) readResult(step *config.Step, row *models.Step, v remote.Verdict) (result any, reference string, why *models.Reason) {
	result, why = v.Data, v.Reason
	if why == nil && step.Result != nil {
		result, why = step.Result.One(v.Data, v.Vars)
	}
	if why == nil {
		reference, why = step.Reference.Text(result, v.Vars)
	}
	switch {
	case why != nil:
	case t.passesOnGarbled(step, result, v):
		why = v.Garbled
	case reference == "" && step.Reference != nil && row.Writes && mapping.At(v.Vars["$refs"], row.System) == nil:
		why = models.Because(models.ValueMissing, "expression", step.Reference.Source)
	}
	return result, reference, why
}

// passesOnGarbled reports whether text that could not be decoded would go into an event or a later request.
func (t *turn) passesOnGarbled(step *config.Step, result any, v remote.Verdict) bool {
	paths := step.ResultPaths
	if t.flow.Fetches {
		paths = [][]string{nil}
	}
	return v.Garbled != nil && slices.ContainsFunc(paths, func(path []string) bool {
		found, _ := textAt(result, path, string(utf8.RuneError))
		return found
	})
}

// textAt looks for a text at a path, and below it. A path goes through each item of a list.
func textAt(value any, path []string, text string) (found, pathMissing bool) {
	if list, isList := value.([]any); isList {
		for _, item := range list {
			inItem, missing := textAt(item, path, text)
			found, pathMissing = found || inItem, pathMissing || missing
		}
		return found, pathMissing
	}
	object, isObject := value.(map[string]any)
	if !isObject || len(path) == 0 {
		return bytes.Contains(mapping.Encode(value), []byte(text)), false
	}
	if member, has := object[path[0]]; has {
		return textAt(member, path[1:], text)
	}
	return false, true
}

// judgeAgain holds the stored answer of a write against the present contract.
func (t *turn) judgeAgain(step *config.Step, row *models.Step) {
	attempt := t.storedAttempt(*row.DriftAttempt)
	row.DriftAttempt = nil
	v := remote.JudgeAgain(step.System, storedAnswer(attempt), t.question(step, row), t.env.Now)
	onlyDoubt := row.Unanswered == 0 && !row.Adopted
	if v.Meaning == models.MeaningRefused && attempt.Reason.Has(models.AnswerComplains) && onlyDoubt {
		row.DoubtFrom = nil // the config now knows that error for a refusal
		row.Cause, row.Reason = models.Refused, t.masked(v.Reason, v.Data)
		return
	}
	t.accept(step, row, attempt, v)
}

// succeed ends a row that has taken effect. how is nil for a plain answer.
func (t *turn) succeed(step *config.Step, row *models.Step, result any, reference string, how *models.Reason) {
	t.endRow(row, models.StepDone, how)
	row.Result, row.Reference = mapping.Encode(result), models.Clip(reference, maxReference)
	row.Cause, row.DoubtFrom, row.DriftAttempt, row.Absence = "", nil, nil, nil
	if wroteItself(row) {
		t.raiseMark(row.System)
	}
	if row.Reference != "" {
		t.setRef(row)
	}
	if row.Undo {
		t.confirmUndo(row)
	} else if row.OnceHash != nil && !how.Has(models.OnceReused, models.OnceDiffers) {
		t.applyOnce(step, row)
	}
}

// wroteItself reports whether a row has applied a write, and has not only found it made.
func wroteItself(row *models.Step) bool {
	return row.Writes && row.State == models.StepDone && !row.Reason.Has(models.FoundExisting, models.OnceReused, models.OnceDiffers, models.Linked)
}

// succeedWith ends a row with a record that did not come from its own request.
func (t *turn) succeedWith(step *config.Step, row *models.Step, record any, vars mapping.Vars, how *models.Reason) {
	reference, _ := step.Reference.Text(record, vars) // a later step that needs one will say so
	t.succeed(step, row, record, reference, how)
}

func (t *turn) setRef(row *models.Step) {
	ref := t.ownRef(row.System)
	if ref == nil {
		t.work.Memory.Refs = append(t.work.Memory.Refs, models.Ref{EntityKey: t.event.EntityKey, System: row.System, Source: t.event.Source})
		ref = t.ownRef(row.System)
	}
	if ref.Value != row.Reference {
		ref.Value, ref.UpdatedAt = row.Reference, t.env.Now
		t.storeRef(*ref)
	}
}

func (t *turn) removeRef(ref models.Ref) {
	t.work.Memory.Refs = slices.DeleteFunc(t.work.Memory.Refs, ref.SameKey)
	ref.Value = ""
	t.storeRef(ref)
}

func (t *turn) storeRef(ref models.Ref) {
	t.out.Changes.Refs = append(slices.DeleteFunc(t.out.Changes.Refs, ref.SameKey), ref)
}

// ownRef is the entity's id in a system, as the event's own source has it.
func (t *turn) ownRef(system string) *models.Ref {
	for i, ref := range slices.Backward(t.work.Memory.Refs) {
		if t.names.Same(models.SystemName, ref.System, system) && t.names.Same(models.SourceName, ref.Source, t.event.Source) {
			return &t.work.Memory.Refs[i]
		}
	}
	return nil
}
