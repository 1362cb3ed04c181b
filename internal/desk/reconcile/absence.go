package reconcile

import (
	"cmp"
	"context"
	"errors"

	"relevo/internal/desk/compare"
	"relevo/internal/gateway/listing"
	"relevo/models"
)

const (
	canaries = 3
	// A side that holds nothing at all is more likely out of order than empty if it
	// lacks this many records, or this many that it is known to have had.
	emptySideDoubt = 10
	vanishedDoubt  = 3
)

// verifyAbsences stops the run unless each side that lacks records can still find
// one. If a side may really be empty, the run goes on, but is not sure.
func (r *runner) verifyAbsences(ctx context.Context) (sure bool, err error) {
	sure = true
	truth, copied := compare.Sides(r.of)
	for s, progress := range map[compare.Side]models.RunSide{truth: r.run.Truth, copied: r.run.Copy} {
		if progress.Absent == 0 || s.Upload != nil {
			continue
		}
		if progress.Records > 0 {
			if found, err := r.findsListed(ctx, s); err != nil || !found {
				return false, cmp.Or(err, error(models.Because(models.GetsFindNothing, "side", s.Name())))
			}
			continue
		}
		found := progress.Found > 0
		if !found {
			if found, err = r.findsOlder(ctx, s); err != nil {
				return false, err
			}
		}
		if found {
			continue
		}
		had, err := r.knownToHaveHad(s)
		sure = false
		if err != nil || progress.Absent >= emptySideDoubt || min(had, progress.Absent) >= vanishedDoubt {
			return false, cmp.Or(err, error(models.Because(models.SideEmpty, "side", s.Name())))
		}
	}
	return sure, nil
}

func (r *runner) findsListed(ctx context.Context, s compare.Side) (bool, error) {
	var samples []struct {
		Key           string
		Record, Truth []byte
	}
	err := r.db.Raw(`
		SELECT key, record, CASE WHEN record IS NOT NULL THEN (
			SELECT record FROM listed_records WHERE run_id = @run AND in_truth AND key = sample.key LIMIT 1) END AS truth
		FROM (SELECT key, record FROM listed_records WHERE run_id = @run AND in_truth = @truth AND digest IS NOT NULL
			AND (reference IS NULL OR key <> @mark || reference) LIMIT @limit) sample`,
		map[string]any{"run": r.run.ID, "truth": s.IsTruth(), "limit": canaries, "mark": compare.KeylessMark}).Scan(&samples).Error
	for _, sample := range samples {
		if records, err := r.reader.Get(ctx, s, sample.Key, compare.Decode(sample.Truth), compare.Decode(sample.Record)); err != nil || len(records) > 0 {
			return true, err
		}
	}
	return len(samples) == 0, err // none has a key to ask by
}

// findsOlder looks for any record of the last year, since a side whose webhook was
// switched off has none in the run's window.
func (r *runner) findsOlder(ctx context.Context, s compare.Side) (bool, error) {
	items, err := r.reader.Listing(s, listing.Between(r.run.StartedAt.AddDate(-1, 0, 0), r.run.StartedAt)).Page(ctx, 1)
	if _, refused := errors.AsType[*models.Reason](err); err != nil && !refused { // it may refuse so wide a window
		return false, err
	}
	for _, item := range items[:min(len(items), canaries)] {
		record, _ := s.Read(item) // its key will do
		records, err := r.reader.Get(ctx, s, record.Key, item, item)
		if _, refused := errors.AsType[*models.Reason](err); len(records) > 0 || err != nil && !refused {
			return true, err
		}
	}
	return false, nil
}

// knownToHaveHad counts a side's records by the last run, or else the suspects that Relevo itself wrote to it.
func (r *runner) knownToHaveHad(s compare.Side) (count int64, err error) {
	var last models.Run
	err = r.db.Where("reconciliation = ? AND state = 'complete' AND listed", r.of.Name).Order("id DESC").Limit(1).Find(&last).Error
	count = last.Copy.Records
	if s.IsTruth() {
		count = last.Truth.Records
	}
	if err != nil || count >= vanishedDoubt {
		return count, err
	}
	err = r.db.Raw(`
		SELECT count(*) FROM suspects WHERE run_id = ? AND finding IS NOT NULL AND EXISTS (
			SELECT FROM marks WHERE entity_key = (finding->>'EntityKey')::uuid AND system = ?)`, r.run.ID, s.Name()).Scan(&count).Error
	return count, err
}
