package reconcile

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"relevo/models"
)

const (
	confirmBatch = 16
	getsAtOnce   = 4
	// A side that lists nothing, and has none of this many records when asked, is
	// more likely out of order than empty.
	emptySideDoubt = 10
	canaries       = 3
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
	if err != nil {
		return err
	}
	pairs := make([]*pair, len(suspects))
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
		r.count(suspect, pairs[i])
	}
	truth, copied := sidesOf(r.of)
	for s, progress := range map[side]models.RunSide{truth: r.run.Truth, copied: r.run.Copy} {
		if r.run.Listed && progress.Records == 0 && progress.Found == 0 && progress.Absent >= emptySideDoubt {
			return models.Because(models.SideEmpty, "side", s.name())
		}
	}
	return r.commit(func(tx *gorm.DB) error { return models.Put(tx, suspects) })
}

// judge sets a suspect's verdict. It gives what it read, if it read anything.
func (r *runner) judge(ctx context.Context, suspect *models.Suspect, now time.Time) (*pair, error) {
	recently := now.Add(-r.of.Grace)
	if suspect.Verdict = models.InTransit; r.of.Grace > 0 && suspect.ChangedAt != nil && suspect.ChangedAt.After(recently) {
		return nil, nil
	}
	p, err := r.getPair(ctx, r.of, suspect.Key, decoded(suspect.Record), decodedList(suspect.Copies))
	if err != nil {
		return nil, err
	}
	finding := p.finding()
	changedAfter := func(at time.Time) bool {
		return slices.ContainsFunc(slices.Concat(p.truths, p.copies), func(r record) bool { return r.changed != nil && r.changed.After(at) })
	}
	switch {
	case r.run.UploadID != nil && !r.covers(p, suspect):
		suspect.Verdict = models.Uncovered
	case finding == nil, r.tooOld(p):
		suspect.Verdict = models.Agrees
	case r.of.Grace > 0 && changedAfter(recently):
	case suspect.InTruth && len(p.truths) == 0, suspect.InCopy && len(p.copies) == 0: // it has gone since it was listed, or its get is failing
	default:
		moving, err := r.underWay(finding, now)
		if err != nil || moving {
			return &p, err
		}
		suspect.Verdict, suspect.Finding, suspect.Auto = models.Differs, finding, p.byRule(finding)
	}
	return &p, nil
}

// tooOld reports whether the record is from before `since`, by the side that prevails.
func (r *runner) tooOld(p pair) bool {
	records := slices.Concat(p.truths, p.copies)
	return len(records) > 0 && records[0].changed != nil && records[0].changed.Before(r.of.Since)
}

// covers reports whether an uploaded file has anything to say about a record.
func (r *runner) covers(p pair, suspect *models.Suspect) bool {
	var changed *time.Time
	if len(p.truths) > 0 {
		changed = p.truths[0].changed
	}
	switch {
	case len(p.copies) > 0: // unless the truth has moved on since
		return changed == nil || !changed.After(r.run.To) || p.kind() != models.Different
	case changed == nil:
		return suspect.InTruth
	}
	return !changed.Before(r.run.From) && !changed.After(r.run.To)
}

// underWay reports whether a delivery may have changed the record since it began to be read.
func (r *runner) underWay(finding *models.Correction, since time.Time) (moving bool, err error) {
	err = r.db.Raw(`
		SELECT EXISTS (SELECT FROM events JOIN deliveries ON deliveries.event_id = events.id
			WHERE events.entity_key = ? AND (deliveries.state IN ('waiting', 'running') OR finished_at >= ?))`,
		finding.EntityKey, since).Scan(&moving).Error
	return moving, err
}

func (r *runner) count(suspect *models.Suspect, p *pair) {
	run := r.run
	run.Confirmed++
	switch suspect.Verdict {
	case models.InTransit:
		run.InTransit++
	case models.Differs:
		run.Differing++
	case models.Unread, models.Agrees, models.Uncovered:
	}
	if p == nil || len(p.truths)+len(p.copies) == 0 && !suspect.InTruth && !suspect.InCopy {
		return
	}
	for progress, records := range map[*models.RunSide][]record{&run.Truth: p.truths, &run.Copy: p.copies} {
		if len(records) > 0 {
			progress.Found++
		} else {
			progress.Absent++
		}
	}
}

// endConfirming believes that records are absent from a side only if that side
// can still find one that it has listed.
func (r *runner) endConfirming(ctx context.Context) error {
	truth, copied := sidesOf(r.of)
	for s, progress := range map[side]models.RunSide{truth: r.run.Truth, copied: r.run.Copy} {
		if progress.Absent == 0 || progress.Records == 0 || s.Upload != nil {
			continue
		}
		if found, err := r.findsListed(ctx, s); err != nil {
			return err
		} else if !found {
			return models.Because(models.GetsFindNothing, "side", s.name())
		}
	}
	r.run.Phase = models.PhasePropose
	return r.commit(nil)
}

func (r *runner) findsListed(ctx context.Context, s side) (bool, error) {
	var samples []struct {
		Key           string
		Record, Truth []byte
	}
	err := r.db.Raw(`
		SELECT key, record, CASE WHEN record IS NOT NULL THEN (
			SELECT record FROM listed_records WHERE run_id = @run AND in_truth AND key = sample.key LIMIT 1) END AS truth
		FROM (SELECT key, record FROM listed_records WHERE run_id = @run AND in_truth = @truth AND digest IS NOT NULL LIMIT @limit) sample`,
		map[string]any{"run": r.run.ID, "truth": s.isTruth(), "limit": canaries}).Scan(&samples).Error
	for _, sample := range samples {
		if records, err := r.get(ctx, s, sample.Key, decoded(sample.Truth), decoded(sample.Record)); err != nil || len(records) > 0 {
			return true, err
		}
	}
	return false, err
}
