package deliver

import (
	"bytes"
	"slices"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// meetApplied reuses the result of a business key that is spent, unless the record
// has to be looked up again. It reports whether the key is now the row's, to write anew.
func (t task) meetApplied(once models.Once) bool {
	row := t.row
	rechecks := t.rechecksOnce()
	lacks := once.Scrubbed && lacksAny(decoded(once.Result), t.step.ResultPaths)
	settled := once.AppliedAt.Add(t.step.System.Settle)
	switch absence := t.absence(); {
	case !rechecks && !lacks:
		t.reuse(once)
	case t.step.Lookup != nil && !t.isAbsent():
		row.Reason = models.Because(models.Rechecking)
		t.look()
	case rechecks && !absence.Guessed && absence.Since.Before(settled):
		row.Absence = nil
		t.wait(models.WaitSettle, row.Reason, settled.Sub(t.now))
	case rechecks && !absence.Guessed:
		row.Reason = nil
		t.renewOnce()
		return true
	case lacks:
		row.DoubtFrom = nil
		t.parkRow(models.MappingFailed, models.Because(models.ResultGone, "step", t.step.Name))
	default:
		t.reuse(once)
	}
	return false
}

// rechecksOnce reports whether a spent business key is not taken at its word. A
// replay or a correction may be there because the shared record was lost or merged.
func (t task) rechecksOnce() bool {
	secondTry := t.delivery.Replayed || t.delivery.CorrectionID != nil
	return secondTry && !t.row.InDoubt() && t.findsOrCreatesShared(t.step)
}

func (j *job) findsOrCreatesShared(step *config.Step) bool {
	return step.Once != nil && step.Lookup != nil && step.Lookup.First && j.effectOf(step) == SharedRecord
}

// refreshOnce gives the business key the record as the lookup has just found it.
func (t task) refreshOnce() {
	t.check(t.onceOf(t.row).Where("state = 'applied'").
		Updates(map[string]any{"result": t.row.Result, "reference": t.row.Reference, "scrubbed": false, "shared": true}).Error)
}

// lacksAny reports whether scrubbing has taken a value that is at one of the paths, or below it.
func lacksAny(result any, paths [][]string) bool {
	return slices.ContainsFunc(paths, func(path []string) bool {
		hidden, missing := textAt(result, path, mask.Hidden)
		return hidden || missing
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
