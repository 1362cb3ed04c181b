package correction

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/desk/compare"
	"relevo/internal/gateway/deliver"
	"relevo/models"
)

// check reads both sides again, and lets the delivery write only if they are as the manager saw them.
func (f *follower) check(ctx context.Context) error {
	c, fix, of := f.c, fixOf(f.cfg, f.c), f.cfg.Reconciliations[f.c.Reconciliation]
	stale, truthStands, began := models.Because(models.NoFix), false, time.Now()
	if fix != nil {
		p, err := f.reader.GetPair(ctx, of, c.Key, compare.Decode(c.Record), compare.DecodeList(c.CopyRecord))
		why := failedRead(ctx, err)
		if err != nil && (why == nil || f.now.Sub(deliver.AwaitingCheckSince(f.delivery)) < checkPatience && !isLasting(why)) {
			return err
		}
		if stale = why; why == nil {
			stale, truthStands = whyStale(p, c), whyStale(p.WithCopiesOf(c), c) == nil
		}
	}

	due := f.now.Add(soonest)
	return f.locked(func(tx *gorm.DB) error {
		held, err := deliver.LoadHeld(tx, f.cfg, f.Key, f.delivery.ID)
		if err != nil {
			return err
		}
		if held == nil {
			return f.release(tx, due)
		}
		switch {
		case held.InDoubt() && !truthStands: // a change in the copy may be its own write
			return cmp.Or(held.Drop(stale), End(tx, c, models.Failed, cmp.Or(stale, models.Because(models.ChangedMeantime))))
		case !held.InDoubt() && stale != nil:
			return cmp.Or(held.Drop(stale), End(tx, c, models.Stale, stale))
		}
		var settled time.Time
		if c.Kind == models.Missing && !c.FromUpload { // a file may be out of date, so it frees nothing
			if settled, err = held.FreeOnces(of.Copy.System, oncesToFree(of, fix, c), f.now); err != nil {
				return err
			}
		}
		if !settled.IsZero() {
			due = settled
		} else if err := held.Pass(time.Since(began)); err != nil {
			return err
		}
		return f.release(tx, due)
	})
}

// readBack gives the copy its `settle` time to show the repair.
func (f *follower) readBack(ctx context.Context) error {
	c, of := f.c, f.cfg.Reconciliations[f.c.Reconciliation]
	if of == nil || of.Copy.Upload != nil {
		return f.end(models.Failed, models.Because(models.RunOrphaned))
	}
	truth, copied := compare.Sides(of)
	p := compare.Pair{Of: of, Key: c.Key}
	if approved := compare.Decode(c.Record); approved != nil {
		record, why := truth.Read(approved)
		if why != nil {
			return f.end(models.Failed, why)
		}
		p.Truths = append(p.Truths, record)
	}
	var known any
	if copies := compare.DecodeList(c.CopyRecord); len(copies) > 0 {
		known = copies[0]
	}
	var err error
	if p.Copies, err = f.reader.Get(ctx, copied, c.Key, compare.Decode(c.Record), known); err != nil {
		return err
	}
	if p.Kind() != "" { // a newer change may have followed it
		if p.Truths, err = f.reader.Get(ctx, truth, c.Key, compare.Decode(c.Record), known); err != nil {
			return err
		}
	}

	settled := f.delivery.FinishedAt.Add(of.Copy.System.Settle)
	switch {
	case p.Kind() == "":
		return f.end(models.Applied, models.Because(models.ReadBack))
	case f.now.Before(settled):
		return f.at(f.now.Add(min(max(f.now.Sub(*f.delivery.FinishedAt), soonest), settled.Sub(f.now))), nil)
	}
	return f.end(models.Failed, models.Because(models.NotReadBack).After(f.delivery.Reason))
}

// awaitUpload leaves the read-back to the next file.
func (f *follower) awaitUpload() error {
	if f.delivery.Reason.Has(models.OnceReused, models.OnceDiffers) {
		return f.end(models.Failed, f.delivery.Reason) // nothing was sent
	}
	return f.stillOurs(f.db).Select("DueAt", "Fence", "Outcome").Updates(&models.Correction{Outcome: models.Because(models.AwaitsUpload)}).Error
}

// failedRead is nil unless err is a system's doing.
func failedRead(reads context.Context, err error) *models.Reason {
	if err != nil && errors.Is(reads.Err(), context.DeadlineExceeded) {
		return models.Because(models.SystemResting)
	}
	why, _ := errors.AsType[*models.Reason](err)
	return why
}

// isLasting reports whether asking again would change nothing.
func isLasting(why *models.Reason) bool {
	return why.Cause.Has(models.SystemRefused, models.RecordUnreadable, models.ValueMissing)
}

func maxReadTime(of *config.Reconciliation) (longest time.Duration) {
	if of == nil {
		return 0
	}
	for _, side := range []*config.Side{of.Truth, of.Copy} {
		if side.System != nil {
			longest += time.Duration(len(side.Gets)) * (side.System.Timeout + side.System.Interval)
		}
	}
	return longest
}
