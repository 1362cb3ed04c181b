package reconcile

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/desk/compare"
	"relevo/internal/gateway/listing"
	"relevo/internal/gateway/rows"
	"relevo/internal/ops/alert"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

const (
	// After turnTime a run lets others have its worker, and takes up a config that was reloaded.
	turnTime = 20 * time.Second
	// For this long, a node that doesn't know a run's reconciliation leaves it to one that does.
	orphanedAfter = time.Minute
	tidyBatch     = 50_000
)

var errRunMoved = errors.New("the run was cancelled, or another worker has taken it further")

// runner takes a run some steps further. Each step commits where it has got
// to, so that any node can go on from there.
type runner struct {
	*Service
	reader compare.Reader
	run    *models.Run
	of     *config.Reconciliation
	db     *gorm.DB
}

// RecoverJobs gives a job to each run that is unfinished, and to the schedules.
func (s *Service) RecoverJobs(ctx context.Context) error {
	db := s.DB.WithContext(ctx)
	var unfinished []jobs.Run
	if err := db.Raw(`SELECT id, reconciliation FROM runs WHERE NOT tidied`).Scan(&unfinished).Error; err != nil {
		return err
	}
	if err := jobs.InsertMissing(db, unfinished...); err != nil {
		return err
	}
	return jobs.InsertMissing(db, jobs.Schedules{})
}

// Work takes a run to its end, and then removes its working rows.
func (s *Service) Work(ctx context.Context, job *river.Job[jobs.Run]) error {
	r := &runner{Service: s, run: &models.Run{}, db: s.DB.WithContext(ctx)}
	r.of = rows.Reading(r.db, s.Config(), job.Args.Reconciliation)
	r.reader = compare.Reader{
		DB:          s.DB,
		Calls:       s.Reader,
		Correlation: "run-" + strconv.FormatInt(job.Args.ID, 10),
	}
	if err := r.db.Where("id = ?", job.Args.ID).Find(r.run).Error; err != nil || r.run.ID == 0 {
		return err
	}
	if r.of == nil && r.run.State == models.RunRunning && time.Since(r.run.SavedAt) < orphanedAfter {
		return river.JobSnooze(time.Second)
	}
	for end := time.Now().Add(turnTime); r.run.State == models.RunRunning; {
		if time.Now().After(end) {
			return river.JobSnooze(0)
		}
		err := r.step(ctx)
		if why, inconclusive := errors.AsType[*models.Reason](err); inconclusive {
			err = r.finish(models.RunInconclusive, why)
		}
		if errors.Is(err, errRunMoved) {
			return river.JobSnooze(0)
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
		return r.findSuspects(ctx)
	case models.PhaseConfirm:
		return r.confirm(ctx)
	case models.PhasePropose:
	}
	return r.propose()
}

// commit does some work and saves the run with it, unless the run has moved since this worker read it.
// The run's row is written last, so that cancelling does not wait for a long step.
func (r *runner) commit(work func(tx *gorm.DB) error) error {
	const unmoved = "id = ? AND state = 'running' AND saved_at = ?"
	run, readAt := r.run, r.run.SavedAt
	return r.db.Transaction(func(tx *gorm.DB) error {
		// Without the lock, two workers' working rows would clash before either had saved.
		if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtext('run'), hashtext(?))`, strconv.FormatInt(run.ID, 10)).Error; err != nil {
			return err
		}
		found := tx.Raw(`SELECT clock_timestamp() FROM runs WHERE `+unmoved, run.ID, readAt).Scan(&run.SavedAt)
		if err := movedIfNoRow(found); err != nil {
			return err
		}
		if work != nil {
			if err := work(tx); err != nil {
				return err
			}
		}
		return movedIfNoRow(tx.Model(run).Where(unmoved, run.ID, readAt).Select("*").Omit("ID").Updates(run))
	})
}

func movedIfNoRow(result *gorm.DB) error {
	if result.Error == nil && result.RowsAffected == 0 {
		return errRunMoved
	}
	return result.Error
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

// tidy removes an ended run's working rows, a batch at a time.
func (r *runner) tidy() error {
	for _, table := range []string{"listed_records", "suspects", "due_links"} {
		removed := r.db.Exec(`DELETE FROM `+table+` WHERE ctid = ANY(ARRAY(SELECT ctid FROM `+table+` WHERE run_id = ? LIMIT ?))`, r.run.ID, tidyBatch)
		if removed.Error != nil {
			return removed.Error
		}
		if removed.RowsAffected == tidyBatch {
			return river.JobSnooze(0)
		}
	}
	return r.db.Exec(`
		WITH file AS (DELETE FROM uploads WHERE id = ?), partial AS (DELETE FROM run_records WHERE run_id = ? AND ?)
		UPDATE runs SET tidied = true WHERE id = ?`, r.run.UploadID, r.run.ID, r.run.State != models.RunComplete, r.run.ID).Error
}

func (r *runner) window() mapping.Vars { return listing.Between(r.run.From, r.run.To) }
