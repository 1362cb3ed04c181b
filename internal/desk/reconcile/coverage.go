package reconcile

import (
	"time"

	"relevo/internal/desk/compare"
	"relevo/internal/desk/correction"
	"relevo/models"
)

// covers reports whether the run has anything to say about a record. An uploaded file may not.
func (r *runner) covers(p compare.Pair, suspect *models.Suspect) (bool, error) {
	if r.run.UploadID == nil {
		return true, nil
	}
	var changed *time.Time
	if len(p.Truths) > 0 {
		changed = p.Truths[0].Changed
	}
	switch {
	case len(p.Copies) > 0: // unless the truth has moved on since
		return changed == nil || !changed.After(r.run.To) || p.Kind() != models.Different, nil
	case len(p.Truths) == 0 && !suspect.InTruth:
		return r.coversExtraRow(p)
	case changed == nil:
		return suspect.InTruth, nil
	case !r.within(*changed):
		return false, nil
	case changed.Before(r.finishedUntil()) || p.Kind() == "":
		return true, nil
	}
	// The file may have been exported before Relevo delivered it.
	delivered, err := r.underWay(correction.For(p), r.finishedUntil())
	return !delivered, err
}

func (r *runner) within(at time.Time) bool { return !at.Before(r.run.From) && !at.After(r.run.To) }

// finishedUntil is the end of what a file covers whole: today is not over.
func (r *runner) finishedUntil() time.Time {
	year, month, day := r.run.StartedAt.In(r.of.Timezone).Date()
	if today := time.Date(year, month, day, 0, 0, 0, 0, r.of.Timezone); today.Before(r.run.To) {
		return today
	}
	return r.run.To
}

// coversExtraRow reports whether the file covers the row that an earlier one had too many.
func (r *runner) coversExtraRow(p compare.Pair) (bool, error) {
	var open models.Correction
	err := r.db.Where("reconciliation = ? AND key_hash = ? AND state IN ('pending', 'approved')", r.of.Name, models.Hash(p.Key)).Limit(1).Find(&open).Error
	rows := p.WithCopiesOf(&open).Copies
	return len(rows) == 0 || rows[0].Changed == nil || r.within(*rows[0].Changed), err
}

// checkZeros stops a run whose file spells a key with other leading zeros, as
// spreadsheets do, since each such record would be both missing and extra.
func (r *runner) checkZeros() error {
	var keys struct{ Truth, Copy string }
	err := r.db.Raw(`
		SELECT min(key) FILTER (WHERE in_truth) AS truth, min(key) FILTER (WHERE in_copy) AS copy FROM suspects
		WHERE run_id = ? AND in_truth <> in_copy GROUP BY ltrim(key, '0') HAVING bool_or(in_truth) AND bool_or(in_copy) LIMIT 1`, r.run.ID).Scan(&keys).Error
	if err != nil || keys.Truth == "" {
		return err
	}
	return models.Because(models.KeyZeros, "value", keys.Copy, "key", keys.Truth)
}
