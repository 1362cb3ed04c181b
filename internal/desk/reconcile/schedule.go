package reconcile

import (
	"context"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

// StartScheduled starts the runs whose time has come, and snoozes until the next. It
// looks at least once a minute, since another node's config may have other schedules.
func (s *Service) StartScheduled(ctx context.Context, _ *river.Job[jobs.Schedules]) error {
	snooze := time.Minute
	for _, of := range s.Config().Reconciliations {
		if of.Schedule == nil {
			continue
		}
		err := s.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
			nextIn, err := startIfDue(tx, of)
			snooze = min(snooze, nextIn)
			return err
		})
		if err != nil {
			return err
		}
	}
	return river.JobSnooze(snooze)
}

// startIfDue holds the schedule's row, so that of any number of workers one starts the run.
func startIfDue(tx *gorm.DB, of *config.Reconciliation) (nextIn time.Duration, err error) {
	now, err := models.Now(tx)
	if err != nil {
		return 0, err
	}
	var stored struct{ DueAt *time.Time }
	err = tx.Raw(`SELECT due_at FROM schedules WHERE reconciliation = ? AND cron = ? FOR UPDATE`, of.Name, of.Cron).Scan(&stored).Error
	if err != nil {
		return 0, err
	}
	if stored.DueAt != nil && stored.DueAt.After(now) {
		return stored.DueAt.Sub(now), nil
	}
	next := of.Schedule.Next(now.In(of.Timezone))
	err = tx.Exec(`INSERT INTO schedules VALUES (?, ?, ?) ON CONFLICT (reconciliation) DO UPDATE SET cron = excluded.cron, due_at = excluded.due_at`,
		of.Name, of.Cron, next).Error
	if err != nil || stored.DueAt == nil { // a schedule that is new or has changed waits for its first time
		return next.Sub(now), err
	}
	return next.Sub(now), create(tx, of, &models.Run{Scope: models.ScopeWindow})
}
