package overview

import (
	"context"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/models"
)

const maxFailures = 5

// Report is a system in detail.
type Report struct {
	System
	Traffic    Traffic
	LastErrors []Failure // newest first
}

// Failure is an attempt that did not end well.
type Failure struct {
	AttemptID int64
	StartedAt time.Time
	Reason    *models.Reason `gorm:"serializer:json"`
	Number    string         // the label of its event
}

// Reports describes each system, with its traffic in a period.
func Reports(ctx context.Context, db *gorm.DB, cfg *config.Config, period paging.Period) ([]Report, error) {
	db = db.WithContext(ctx)
	now, err := models.Now(db)
	if err != nil {
		return nil, err
	}
	systems, err := readSystems(db, cfg, now)
	if err != nil {
		return nil, err
	}
	traffic, err := readTraffic(db, period, now)
	if err != nil {
		return nil, err
	}
	reports := make([]Report, len(systems))
	for i, system := range systems {
		reports[i] = Report{System: system, Traffic: traffic.Of(system.Name)}
		if reports[i].LastErrors, err = readFailures(db, system.Name); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

func readFailures(db *gorm.DB, system string) (failures []Failure, err error) {
	failed := models.WhereKin(db.Table("attempts"), "system IN ?", models.SystemName, system).
		Select("id, step_id, started_at, reason").Where("meaning NOT IN ('', 'done')").Order("started_at DESC").Limit(maxFailures)
	err = db.Raw(`
		SELECT failed.id AS attempt_id, failed.started_at, failed.reason, coalesce(events.labels->>'number', '') AS number
		FROM (?) AS failed
		JOIN steps ON steps.id = failed.step_id
		JOIN deliveries ON deliveries.id = steps.delivery_id
		JOIN events ON events.id = deliveries.event_id
		ORDER BY failed.started_at DESC`, failed).Scan(&failures).Error
	return failures, err
}
