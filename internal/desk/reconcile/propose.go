package reconcile

import (
	"bytes"
	"cmp"
	"errors"

	"gorm.io/gorm"

	"relevo/internal/desk/correction"
	"relevo/models"
)

const proposeBatch = 100

// propose turns some verdicts into corrections. It comes last, once nothing can
// make the run inconclusive.
func (r *runner) propose() error {
	var suspects []*models.Suspect
	if err := r.db.Where("run_id = ?", r.run.ID).Order("key").Limit(proposeBatch).Find(&suspects).Error; err != nil {
		return err
	}
	if len(suspects) == 0 {
		return r.finish(models.RunComplete, r.run.Reason)
	}
	return r.commit(func(tx *gorm.DB) error {
		// The check of one record may be proposing at the same time.
		if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtext('reconciliation'), hashtext(?))`, r.of.Name).Error; err != nil {
			return err
		}
		if err := r.applyAutoLimits(tx, suspects); err != nil {
			return err
		}
		for _, suspect := range suspects {
			if err := r.applyVerdict(tx, suspect); err != nil {
				return err
			}
		}
		return tx.Where("run_id = ? AND key <= ?", r.run.ID, suspects[len(suspects)-1].Key).Delete(&models.Suspect{}).Error
	})
}

// applyAutoLimits leaves all of a kind to a manager when there are more than a rule may approve.
func (r *runner) applyAutoLimits(tx *gorm.DB, suspects []*models.Suspect) error {
	for kind, fix := range r.of.Fixes {
		const ofKind = `run_id = ? AND auto AND finding->>'Kind' = ?`
		var count int64
		if !fix.Auto {
			continue
		}
		if err := tx.Model(&models.Suspect{}).Where(ofKind, r.run.ID, kind).Count(&count).Error; err != nil {
			return err
		}
		if count <= int64(fix.AutoLimit) {
			continue
		}
		if err := tx.Model(&models.Suspect{}).Where(ofKind, r.run.ID, kind).Update("auto", false).Error; err != nil {
			return err
		}
		for _, suspect := range suspects {
			suspect.Auto = suspect.Auto && suspect.Finding.Kind != kind
		}
	}
	return nil
}

// applyVerdict brings a record's corrections into line with its verdict.
func (r *runner) applyVerdict(tx *gorm.DB, suspect *models.Suspect) error {
	switch suspect.Verdict {
	case models.InTransit:
		return tx.Exec(`INSERT INTO carried_keys VALUES (?, ?, ?) ON CONFLICT (reconciliation, key) DO UPDATE SET carried_at = now()`, r.of.Name, suspect.Key, suspect.Record).Error
	case models.Agrees, models.Differs, models.Uncovered, models.Unread:
	}
	if err := tx.Exec(`DELETE FROM carried_keys WHERE reconciliation = ? AND key = ?`, r.of.Name, suspect.Key).Error; err != nil || suspect.Verdict == models.Uncovered {
		return err
	}

	// The last of each kind, which is the open one if there is one.
	var earlier []*models.Correction
	err := tx.Raw(`SELECT * FROM corrections WHERE id IN (
		SELECT max(id) FROM corrections WHERE reconciliation = ? AND key_hash = ? GROUP BY kind) FOR UPDATE`,
		r.of.Name, models.Hash(suspect.Key)).Scan(&earlier).Error
	if err != nil {
		return err
	}
	finding, last := suspect.Finding, &models.Correction{}
	for _, c := range earlier {
		sameKind := finding != nil && c.Kind == finding.Kind
		switch {
		case c.State == models.Approved && c.FromUpload && c.Outcome.Has(models.AwaitsUpload):
			err = r.readBackFromUpload(tx, c, finding)
		case c.State == models.Pending && finding == nil:
			err = correction.End(tx, c, models.Obsolete, models.Because(models.NowAgrees))
		case c.State == models.Pending && !sameKind:
			err = correction.End(tx, c, models.Obsolete, models.Because(models.NowOtherKind))
		}
		if err != nil || c.State == models.Approved {
			return err
		}
		if sameKind {
			last = c
		}
	}
	if finding == nil || last.State == models.Rejected && bytes.Equal(last.Facts, finding.Facts) {
		return nil
	}
	return r.storeFinding(tx, finding, last, suspect.Auto)
}

// storeFinding stores a finding as a new correction, or in place of the one that is pending.
func (r *runner) storeFinding(tx *gorm.DB, c, last *models.Correction, auto bool) (err error) {
	c.RunID = &r.run.ID
	if c.FromUpload {
		c.Author, c.AuthorMakers = r.run.StartedBy, r.run.Makers
	}
	if last.State == models.Pending {
		// One that has been left to a manager stays theirs.
		c.ID, c.Revised = last.ID, last.Revised || !bytes.Equal(last.Seen, c.Seen)
		return tx.Model(c).Select("*").Omit("ID", "CreatedAt").Updates(c).Error
	}
	r.run.Proposed++
	if err := tx.Create(c).Error; err != nil {
		return err
	}
	// A repair that failed, or that a manager turned down, is not made again by a rule.
	if !auto || last.State == models.Failed || last.State == models.Rejected {
		return nil
	}
	rule := models.Actor{Name: "rule " + r.of.Name + ".fix." + string(c.Kind), Role: models.Manager}
	err = tx.Transaction(func(tx *gorm.DB) error { return r.Corrections.ApproveIn(tx, rule, c, "") })
	if _, refused := errors.AsType[*models.Refusal](err); refused {
		return nil // it stays for a manager
	}
	return err
}

// readBackFromUpload lets a later file say whether an approved repair has arrived.
func (r *runner) readBackFromUpload(tx *gorm.DB, c, finding *models.Correction) error {
	switch {
	case finding == nil || c.Kind == models.Missing && finding.Kind != models.Missing:
		return correction.End(tx, c, models.Applied, models.Because(models.ReadBack))
	case cmp.Or(c.DecidedAt, &c.CreatedAt).Before(r.finishedUntil()): // a file that ends before the repair can't tell
		return correction.End(tx, c, models.Failed, models.Because(models.NotReadBack))
	}
	return nil
}
