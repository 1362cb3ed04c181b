package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/desk/compare"
	"relevo/internal/desk/correction"
	"relevo/models"
)

const (
	confirmBatch = 16
	getsAtOnce   = 4
)

// confirm reads some suspects again by key, and notes what each calls for.
func (r *runner) confirm(ctx context.Context) error {
	var suspects []*models.Suspect
	if err := r.db.Where("run_id = ? AND verdict = ''", r.run.ID).Order("key").Limit(confirmBatch).Find(&suspects).Error; err != nil {
		return err
	}
	if len(suspects) == 0 {
		return r.endConfirming(ctx)
	}
	now, err := models.Now(r.db)
	if err == nil && r.run.UploadID != nil && r.run.Confirmed == 0 {
		err = r.checkZeros()
	}
	if err != nil {
		return err
	}
	pairs := make([]*compare.Pair, len(suspects))
	group, reading := errgroup.WithContext(ctx)
	group.SetLimit(getsAtOnce)
	for i, suspect := range suspects {
		group.Go(func() (err error) {
			pairs[i], err = r.judge(reading, suspect, now)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	for i, suspect := range suspects {
		r.countVerdict(suspect, pairs[i])
	}
	// A long run asks early too, to spare a side that is out of order thousands of reads.
	if r.run.Confirmed <= confirmBatch && r.run.Suspects > confirmBatch {
		if _, err := r.verifyAbsences(ctx); err != nil {
			return err
		}
	}
	return r.commit(func(tx *gorm.DB) error { return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(suspects).Error })
}

// judge sets a suspect's verdict. It gives what it read, if it read anything.
func (r *runner) judge(ctx context.Context, suspect *models.Suspect, now time.Time) (*compare.Pair, error) {
	recently := now.Add(-r.of.Grace)
	suspect.Verdict = models.InTransit
	if compare.IsKeyless(suspect.Key) && suspect.InCopy {
		suspect.Verdict, suspect.Alone = models.Unmatched, aloneInCopy
		return nil, nil
	}
	mayMatch := r.of.Copy.Reference != nil && suspect.InTruth != suspect.InCopy // then its record is needed, however new
	if !mayMatch && r.of.Grace > 0 && suspect.ChangedAt != nil && suspect.ChangedAt.After(recently) {
		return nil, nil
	}
	p, err := r.readAgain(ctx, suspect)
	if why, failed := errors.AsType[*models.Reason](err); failed && mayMatch && suspect.InCopy && why.Cause.Has(models.SystemRefused) {
		return nil, r.takeForUnmatched(ctx, suspect, err)
	}
	if err == nil {
		err = r.notePairing(suspect, p)
	}
	if err != nil {
		return nil, err
	}
	finding := correction.For(p)
	changedAfter := func(at time.Time) bool {
		return slices.ContainsFunc(slices.Concat(p.Truths, p.Copies), func(r compare.Record) bool { return r.Changed != nil && r.Changed.After(at) })
	}
	covered, err := r.covers(p, suspect)
	switch {
	case err != nil:
		return nil, err
	case !covered:
		suspect.Verdict = models.Uncovered
	case len(p.Truths)+len(p.Copies) == 0:
		suspect.Verdict = models.Nowhere
	case r.tooOld(p):
		suspect.Verdict = models.TooOld
	case len(p.Truths) > 0 && !p.Truths[0].Counts, slices.Contains(r.of.Ignore, p.Kind()):
		suspect.Verdict = models.LeftOut
	case finding == nil:
		suspect.Verdict = models.Agrees
	case r.of.Grace > 0 && changedAfter(recently):
	case suspect.InTruth && len(p.Truths) == 0, suspect.InCopy && len(p.Copies) == 0: // it has gone since it was listed, or its get is failing
	default:
		moving, err := r.underWay(finding, now)
		if err != nil || moving {
			return &p, err
		}
		if suspect.Alone == aloneInCopy && p.Clashes() {
			finding.Cautions = append(finding.Cautions, models.Because(models.MayBeOther))
		}
		suspect.Verdict, suspect.Finding, suspect.Auto = models.Differs, finding, correction.ApprovedByRule(p, finding)
		return &p, r.Corrections.WarnOfOldID(r.db, r.of, finding)
	}
	return &p, nil
}

// tooOld reports whether the record is from before `since`, by the side that prevails.
func (r *runner) tooOld(p compare.Pair) bool {
	records := slices.Concat(p.Truths, p.Copies)
	return len(records) > 0 && records[0].Changed != nil && records[0].Changed.Before(r.of.Since)
}

// underWay reports whether a delivery may have changed the record since it began to be read.
// One that waits for another flow, or for a dead letter's write, is going nowhere.
func (r *runner) underWay(finding *models.Correction, since time.Time) (moving bool, err error) {
	err = r.db.Raw(`
		SELECT EXISTS (SELECT FROM events JOIN deliveries ON deliveries.event_id = events.id
			WHERE events.entity_key = ? AND (finished_at >= ? OR deliveries.state = 'running' OR deliveries.state = 'waiting' AND wait <> 'after'
				AND NOT (wait = 'once' AND EXISTS (SELECT FROM dead_letters WHERE entity_key = events.entity_key AND state = 'open'))))`,
		finding.EntityKey, since).Scan(&moving).Error
	return moving, err
}

func (r *runner) countVerdict(suspect *models.Suspect, p *compare.Pair) {
	run := r.run
	run.Confirmed++
	if p == nil || len(p.Truths)+len(p.Copies) == 0 && !suspect.InTruth && !suspect.InCopy {
		return
	}
	for progress, records := range map[*models.RunSide][]compare.Record{&run.Truth: p.Truths, &run.Copy: p.Copies} {
		if len(records) > 0 {
			progress.Found++
		} else {
			progress.Absent++
		}
		if wasListed := progress == &run.Truth && suspect.InTruth || progress == &run.Copy && suspect.InCopy; !wasListed && len(records) > 0 && records[0].Counts {
			progress.Unlisted++
			r.countFields(progress, records[0])
		}
	}
}

func (r *runner) endConfirming(ctx context.Context) error {
	if err := r.checkFields(); err != nil {
		return err
	}
	sure, err := r.verifyAbsences(ctx)
	if err != nil {
		return err
	}
	return r.commit(func(tx *gorm.DB) error {
		if again, err := r.match(tx); err != nil || again {
			return err
		}
		if r.run.Phase = models.PhasePropose; sure {
			return nil
		}
		return tx.Model(&models.Suspect{}).Where("run_id = ? AND auto", r.run.ID).Update("auto", false).Error
	})
}
