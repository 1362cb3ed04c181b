package reconcile

import (
	"context"
	"errors"
	"strconv"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/desk/compare"
	"relevo/internal/gateway/deliver"
	"relevo/internal/ops/alert"
	"relevo/models"
)

const (
	pieceTime = 20 * time.Second
	tidyBatch = 50_000
)

// runner holds a run for one piece of work. Each step commits where it has got
// to, so that any node can go on from there.
type runner struct {
	*Service
	reader compare.Reader
	run    *models.Run
	of     *config.Reconciliation
	db     *gorm.DB
}

// WorkOnRuns starts the runs that are due, and does a piece of one.
func (s *Service) WorkOnRuns(ctx context.Context) (more bool, err error) {
	if err := s.startScheduled(ctx); err != nil {
		return false, err
	}
	// One whose reconciliation this node doesn't know is left for a while to a node that does.
	var runs []*models.Run
	err = s.DB.WithContext(ctx).Raw(`
		UPDATE runs SET fence = gen_random_uuid(), due_at = now() + make_interval(secs => ?) WHERE id = (
			SELECT id FROM runs WHERE due_at <= now() AND (reconciliation = ANY(?) OR due_at < now() - interval '1 minute')
			ORDER BY state <> 'running', due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING *`, lease.Seconds(), models.Array(s.names())).Scan(&runs).Error
	if err != nil || len(runs) == 0 {
		return false, err
	}

	held, letGo := context.WithCancelCause(ctx)
	defer letGo(nil)
	r := &runner{Service: s, run: runs[0], of: s.Config().Reconciliations[runs[0].Reconciliation], db: s.DB.WithContext(held)}
	r.reader = compare.Reader{Calls: deliver.Reader{DB: s.DB, Config: s.Config, Client: s.Client}, Correlation: "run-" + strconv.FormatInt(r.run.ID, 10)}
	go keepLease(r.db, "runs", r.run.ID, *r.run.Fence, letGo)
	if err := r.work(held); err != nil && !errors.Is(err, errNotOurs) && !errors.Is(context.Cause(held), errNotOurs) && ctx.Err() == nil {
		return false, err // its lease runs out, and it is tried again
	}
	letGo(nil)
	return true, s.DB.WithContext(context.WithoutCancel(ctx)).
		Exec(`UPDATE runs SET fence = NULL, due_at = CASE WHEN due_at IS NOT NULL THEN now() END WHERE id = ? AND fence = ?`, r.run.ID, r.run.Fence).Error
}

func (r *runner) work(ctx context.Context) error {
	for end := time.Now().Add(pieceTime); r.run.State == models.RunRunning; {
		if time.Now().After(end) {
			return nil
		}
		err := r.step(ctx)
		if why, inconclusive := errors.AsType[*models.Reason](err); inconclusive {
			err = r.finish(models.RunInconclusive, why)
		}
		if err != nil {
			return err
		}
	}
	return r.tidy()
}

func (r *runner) step(ctx context.Context) error {
	if r.of == nil || (r.of.Copy.Upload != nil) != (r.run.UploadID != nil) {
		return models.Because(models.RunOrphaned)
	}
	truth, copied := compare.Sides(r.of)
	switch r.run.Phase {
	case models.PhaseSummary:
		return r.summarise(ctx)
	case models.PhaseTruth:
		return r.list(ctx, truth, &r.run.Truth, models.PhaseCopy)
	case models.PhaseCopy:
		if copied.Upload != nil {
			return r.listUpload(ctx)
		}
		return r.list(ctx, copied, &r.run.Copy, models.PhaseCompare)
	case models.PhaseCompare:
		return r.findSuspects()
	case models.PhaseConfirm:
		return r.confirm(ctx)
	case models.PhasePropose:
	}
	return r.propose()
}

// commit does some work and saves the run with it, if the run is still this node's.
// The run's row is written last, so that a long step does not keep its lease from being renewed.
func (r *runner) commit(work func(tx *gorm.DB) error) error {
	return r.db.Transaction(func(tx *gorm.DB) error {
		if work != nil {
			if err := work(tx); err != nil {
				return err
			}
		}
		saved := tx.Model(r.run).Where("fence = ?", r.run.Fence).Select("*").Omit("ID", "Fence", "DueAt").Updates(r.run)
		if saved.Error == nil && saved.RowsAffected == 0 {
			return errNotOurs
		}
		return saved.Error
	})
}

func (r *runner) finish(state models.RunState, why *models.Reason) error {
	run := r.run
	err := r.commit(func(tx *gorm.DB) error {
		now, err := models.Now(tx)
		run.State, run.Reason, run.FinishedAt = state, why, &now
		switch {
		case err != nil || r.of == nil:
			return err
		case state == models.RunInconclusive:
			return alert.Raise(tx, models.AlertRunInconclusive, run.Reconciliation, r.of.Owner)
		case run.Scope != models.ScopeKey:
			return alert.Resolve(tx, models.AlertRunInconclusive, run.Reconciliation)
		}
		return nil
	})
	if err == nil {
		r.Log.Info("run", "run", run.ID, "reconciliation", run.Reconciliation, "state", run.State, "compared", run.Compared,
			"differing", run.Differing, "correlation_id", r.reader.Correlation)
	}
	return err
}

// tidy removes some of an ended run's working rows, and lets the run rest once they are gone.
func (r *runner) tidy() error {
	for _, table := range []string{"listed_records", "suspects"} {
		removed := r.db.Exec(`DELETE FROM `+table+` WHERE ctid = ANY(ARRAY(SELECT ctid FROM `+table+` WHERE run_id = ? LIMIT ?))`, r.run.ID, tidyBatch)
		if removed.Error != nil || removed.RowsAffected == tidyBatch {
			return removed.Error
		}
	}
	return r.db.Exec(`
		WITH file AS (DELETE FROM uploads WHERE id = ?)
		UPDATE runs SET due_at = NULL WHERE id = ?`, r.run.UploadID, r.run.ID).Error
}

func (r *runner) window() mapping.Vars { return between(r.run.From, r.run.To) }

func between(from, to time.Time) mapping.Vars {
	return mapping.Vars{"$from": from.UTC().Format(time.RFC3339), "$to": to.UTC().Format(time.RFC3339)}
}
