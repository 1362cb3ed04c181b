package reconcile

import (
	"context"
	"strconv"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/access/audit"
	"relevo/internal/config"
	"relevo/internal/desk/compare"
	"relevo/internal/gateway/listing"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

// Order is what a person asks a run to cover. With nothing set, that is the usual window.
type Order struct {
	From, To time.Time
	Key      string
	File     *File // from Upload or Preview
}

// Start starts a run.
func (s *Service) Start(ctx context.Context, by models.Actor, name string, order Order) (*models.Run, error) {
	if err := by.Need(models.Support); err != nil {
		return nil, err
	}
	of := s.Config().Reconciliations[name]
	if of == nil {
		return nil, models.NotFound()
	}
	run := &models.Run{
		Scope: models.ScopeWindow, From: order.From, To: order.To, Key: models.Clip(strings.TrimSpace(order.Key), compare.MaxKey),
		StartedBy: by.Name, Makers: by.Makers,
	}
	switch {
	case of.Copy.Upload != nil && order.File == nil:
		return nil, models.Invalid(models.Because(models.UploadNeeded))
	case order.File != nil:
		if err := order.File.cover(of, run); err != nil {
			return nil, err
		}
	case run.Key != "":
		run.Scope = models.ScopeKey
	case !order.From.IsZero() || !order.To.IsZero():
		run.Scope = models.ScopeInterval
	}

	return run, s.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if err := create(tx, of, run); err != nil {
			return err
		}
		if run.ID == 0 {
			return models.Conflict(models.Because(models.RunUnderWay))
		}
		return audit.Record(tx, by, models.AuditRecord{Action: "run.start", Subject: name})
	})
}

// create stores a run and its job. It leaves run without an id if another is running.
func create(tx *gorm.DB, of *config.Reconciliation, run *models.Run) error {
	now, err := models.Now(tx)
	if err != nil {
		return err
	}
	run.Reconciliation, run.State, run.Phase, run.StartedAt, run.SavedAt = of.Name, models.RunRunning, models.PhaseTruth, now, now
	if run.To.IsZero() {
		run.To = listing.ClearOfClockChange(now, of.Timezone, 2*time.Hour)
	}
	if run.From.IsZero() {
		if run.From, err = windowStart(tx, of, run); err != nil {
			return err
		}
	}
	if run.From.Before(of.Since) {
		run.From = of.Since
	}
	run.From, run.To = run.From.Truncate(time.Second), run.To.Add(time.Second-1).Truncate(time.Second)
	if run.To.Before(run.From) && run.Scope != models.ScopeWindow {
		return models.Invalid(models.Because(models.IntervalBackwards))
	}
	switch run.Scope {
	case models.ScopeWindow:
		run.Phase = models.PhaseSummary
	case models.ScopeKey:
		run.Phase = models.PhaseCompare
	case models.ScopeInterval, models.ScopeUpload:
	}
	if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(run).Error; err != nil || run.ID == 0 {
		return err
	}
	return jobs.Insert(tx, jobs.Run{ID: run.ID, Reconciliation: run.Reconciliation})
}

// windowStart leaves no gap after the last full comparison, however long ago that was.
func windowStart(tx *gorm.DB, of *config.Reconciliation, run *models.Run) (time.Time, error) {
	from := run.To.Add(-of.Window)
	if run.To.After(run.StartedAt) {
		from = run.StartedAt.Add(-of.Window)
	}
	var last struct{ At *time.Time }
	err := tx.Raw(`SELECT coalesce(max(started_at) FILTER (WHERE state = 'complete' AND listed), min(from_time)) AS at
		FROM runs WHERE reconciliation = ? AND scope = 'window'`, of.Name).Scan(&last).Error
	if run.Scope == models.ScopeWindow && last.At != nil && last.At.Before(from) {
		from = *last.At
	}
	return listing.ClearOfClockChange(from, of.Timezone, -2*time.Hour), err
}

// Cancel stops a run. One that has begun to propose is as good as done.
func (s *Service) Cancel(ctx context.Context, by models.Actor, id int64) error {
	if err := by.Need(models.Support); err != nil {
		return err
	}
	run, err := s.Run(ctx, id)
	if err != nil {
		return err
	}
	return s.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		cancelled := tx.Exec(`UPDATE runs SET state = 'cancelled', finished_at = now() WHERE id = ? AND state = 'running' AND phase <> 'propose'`, id)
		if cancelled.Error == nil && cancelled.RowsAffected == 0 {
			return models.Conflict(models.Because(models.RunEnded))
		}
		if cancelled.Error != nil {
			return cancelled.Error
		}
		// Restarting the job stops its reads, and has the working rows removed.
		if err := jobs.Insert(tx, jobs.Run{ID: id, Reconciliation: run.Reconciliation}); err != nil {
			return err
		}
		return audit.Record(tx, by, models.AuditRecord{Action: "run.cancel", Subject: strconv.FormatInt(id, 10)})
	})
}
