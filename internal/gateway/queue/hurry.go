package queue

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/db/postgres"
	"relevo/models"
)

// Standing is what the nodes know of a system at one moment.
type Standing struct {
	models.System
	Now      time.Time
	Paused   bool
	Busy     bool           // some of its lanes are due, or are being worked
	Attempts int64          // that have ended, since the time that was asked about
	Failure  *models.Reason `gorm:"serializer:json"` // of the last of those that it did not answer properly
}

// Standing reads a system's, with the attempts since a time.
func (q *Queue) Standing(ctx context.Context, system string, since time.Time) (s Standing, err error) {
	err = q.db.WithContext(ctx).Raw(`
		SELECT systems.*, now(), EXISTS (SELECT FROM pauses WHERE kind = 'system' AND name = @name) AS paused,
		       coalesce((SELECT true FROM lanes WHERE system = @name AND fence IS NOT NULL LIMIT 1),
		                (SELECT true FROM lanes WHERE system = @name AND fence IS NULL AND retry IN (true, false) AND due_at <= now() LIMIT 1), false) AS busy,
		       (SELECT coalesce(sum(count), 0)::bigint FROM tallies
		        WHERE minute > CAST(@since AS timestamptz) - interval '1 minute' AND kind = 'attempted' AND subject = @name) AS attempts,
		       (SELECT reason FROM attempts WHERE system = @name AND meaning NOT IN ('', 'done') AND meaning IN @unanswered AND started_at >= @since
		        ORDER BY started_at DESC LIMIT 1) AS failure
		FROM (SELECT) AS one LEFT JOIN systems ON name = @name`,
		map[string]any{"name": system, "since": since, "unanswered": []models.Meaning{models.MeaningNotApplied, models.MeaningUnknown}}).Scan(&s).Error
	return s, err
}

// EndCooldown lets an open breaker's probe go now, and gives the time.
func (q *Queue) EndCooldown(ctx context.Context, by models.Actor, system string) (now time.Time, err error) {
	if err := by.Need(models.Support); err != nil {
		return now, err
	}
	err = q.db.WithContext(ctx).Transaction(func(tx *gorm.DB) (err error) {
		if now, err = models.Now(tx); err != nil {
			return err
		}
		if err := tx.Exec(`UPDATE systems SET open_until = now() WHERE name = ? AND open_until > now()`, system).Error; err != nil {
			return err
		}
		return audit.Record(tx, by, models.AuditRecord{Action: "system.retry", Subject: system})
	})
	return now, err
}

// Hurry ends the pause before the next attempt, in the lanes that are due soonest. Any other wait, such
// as that for a write in doubt to settle, runs its course.
func (q *Queue) Hurry(ctx context.Context, system string, most int) (lanes int, err error) {
	const pausing = `system = @system AND state = 'waiting' AND wait = 'retry' AND due_at > now()`
	db := q.db.WithContext(ctx)
	var entities []uuid.UUID
	err = db.Raw(`
		SELECT entity_key FROM lanes WHERE system = @system AND fence IS NULL AND retry AND due_at > now() AND NOT `+isShelved+`
		   AND (SELECT true FROM deliveries WHERE entity_key = lanes.entity_key AND `+pausing+` LIMIT 1)
		ORDER BY due_at LIMIT @most`, map[string]any{"system": system, "most": most}).Scan(&entities).Error
	if err != nil {
		return 0, err
	}
	for batch := range slices.Chunk(entities, unshelveBatch) {
		err := db.Transaction(func(tx *gorm.DB) error {
			if err := LockEntities(tx, batch...); err != nil {
				return err
			}
			return tx.Exec(`
				WITH hurried AS (
					UPDATE lanes SET due_at = least(due_at, now())
					WHERE entity_key = ANY(@batch) AND (system = @system AND fence IS NULL AND NOT `+isShelved+`) IS TRUE RETURNING entity_key)
				UPDATE deliveries SET due_at = now() WHERE entity_key = ANY(ARRAY(TABLE hurried)) AND `+pausing,
				map[string]any{"system": system, "batch": postgres.Keys(batch)}).Error
		})
		if err != nil {
			return 0, err
		}
	}
	return len(entities), nil
}
