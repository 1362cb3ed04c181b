package correction

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/desk/compare"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/rows"
	"relevo/models"
)

// check reads both sides again, and lets the delivery write only if they are as the manager saw them.
func (f *follower) check(ctx context.Context) (again time.Duration, err error) {
	c, fix, of := f.c, fixOf(f.cfg, f.c), rows.Reading(f.db, f.cfg, f.c.Reconciliation)
	stale, truthStands := models.Because(models.NoFix), false
	if fix != nil {
		p, err := f.reader.GetPair(ctx, of, c.Key, compare.Decode(c.Record), compare.DecodeList(c.CopyRecord))
		var typed *models.Reason
		if err == nil && p.Kind() == models.Missing {
			typed, err = f.typedByHand(ctx, p)
		}
		stale = failedRead(ctx, err)
		if err != nil && (stale == nil || f.now.Sub(flow.AwaitingCheckSince(f.delivery)) < checkPatience && !isLasting(stale)) {
			return 0, err
		}
		if stale == nil {
			stale, truthStands = cmp.Or(whyStale(p, c), typed), whyStale(p.WithCopiesOf(c), c) == nil
		}
	}

	again = soonest
	var frees []string
	if fix != nil && c.Kind == models.Missing && !c.FromUpload { // a file may be out of date, so it frees nothing
		frees = oncesToFree(of, fix, c)
	}
	err = f.db.Transaction(func(tx *gorm.DB) error {
		var ends models.CorrectionState
		deliveries := queue.Deliveries{DB: tx, Config: f.cfg, Key: f.Key}
		_, err := deliveries.Amend(f.delivery.ID, func(env flow.Env, work flow.Work) (result flow.Result, _ error) {
			inDoubt := slices.ContainsFunc(work.Steps, (*models.Step).InDoubt)
			ends = ""
			switch {
			case work.Delivery.Wait != models.WaitCheck || !work.Delivery.DueAt.Equal(f.delivery.DueAt):
				result.Changes.None = true // another worker has come between
			case inDoubt && !truthStands: // a change in the copy may be its own write
				ends, stale = models.Failed, cmp.Or(stale, models.Because(models.ChangedMeantime))
				result = flow.Drop(env, work, stale)
			case !inDoubt && stale != nil:
				ends, result = models.Stale, flow.Drop(env, work, stale)
			default:
				result, again = f.pass(env, work, of, frees)
			}
			return result, nil
		})
		if err != nil || ends == "" {
			return err
		}
		again = 0
		return End(tx, f.c, ends, stale)
	})
	return again, err
}

// pass lets the delivery write, unless the reads are too old, or an earlier write of the record may yet show.
func (f *follower) pass(env flow.Env, work flow.Work, of *config.Reconciliation, frees []string) (result flow.Result, again time.Duration) {
	check := flow.Check{At: f.now, Took: env.Now.Sub(f.now), Copy: of.Copy.System, Frees: frees}
	if check.Took > f.readTime() { // the node was frozen after its reads
		result.Changes.None = true
		return result, soonest
	}
	result, settled := flow.Pass(env, work, check)
	return result, max(settled.Sub(env.Now), soonest)
}

// readBack gives the copy its `settle` time to show the repair.
func (f *follower) readBack(ctx context.Context) (again time.Duration, err error) {
	c, of := f.c, rows.Reading(f.db, f.cfg, f.c.Reconciliation)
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
	if p.Copies, err = f.reader.Get(ctx, copied, c.Key, compare.Decode(c.Record), known); err != nil {
		return 0, err
	}
	approved := p
	if p.Kind() != "" { // a newer change may have followed it
		if p.Truths, err = f.reader.Get(ctx, truth, c.Key, compare.Decode(c.Record), known); err != nil {
			return 0, err
		}
	}

	settled := f.delivery.FinishedAt.Add(of.Copy.System.Settle)
	switch {
	case p.Kind() == "":
		return f.applied(of)
	case f.now.Before(settled):
		return f.wait(min(max(f.now.Sub(*f.delivery.FinishedAt), soonest), settled.Sub(f.now)), nil)
	case c.Kind == models.Missing && p.Kind() == models.Different:
		return f.bringUpToDate(p, approved)
	}
	return f.end(models.Failed, models.Because(models.NotReadBack).After(f.delivery.Reason))
}

// awaitUpload leaves the read-back to the next file.
func (f *follower) awaitUpload() (again time.Duration, err error) {
	if f.delivery.Reason.Has(models.OnceReused, models.OnceDiffers) {
		return f.end(models.Failed, f.delivery.Reason) // nothing was sent
	}
	return f.commit(func(tx *gorm.DB) (time.Duration, error) {
		return 0, f.setOutcome(tx, models.Because(models.AwaitsUpload))
	})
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

// readTime is the longest that a move's reads may take.
func (f *follower) readTime() time.Duration {
	of, longest := f.cfg.Reconciliations[f.c.Reconciliation], admissionTime
	if of == nil {
		return longest
	}
	for _, side := range []*config.Side{of.Truth, of.Copy} {
		if side.System != nil {
			longest += time.Duration(len(side.Gets)) * (side.System.Timeout + side.System.Interval)
		}
	}
	return longest
}
