package queue

import (
	"context"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/access/audit"
	"relevo/internal/config"
	"relevo/models"
)

// Pause holds back the deliveries of a system, a source or a flow, on every node,
// or stops the receiver. Calls in flight finish.
func Pause(ctx context.Context, db *gorm.DB, cfg *config.Config, by models.Actor, kind models.PauseKind, name, reason string) error {
	if err := by.Need(models.Admin); err != nil {
		return err
	}
	if known := map[models.PauseKind]bool{
		models.PauseSystem: cfg.Systems[name] != nil, models.PauseSource: cfg.Sources[name] != nil,
		models.PauseFlow: cfg.Flows[name] != nil, models.PauseReceiver: name == "",
	}; !known[kind] {
		return models.NotFound()
	}
	return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		pause := models.Pause{Kind: kind, Name: name, Actor: by.Name, Reason: models.Clip(strings.TrimSpace(reason), 500)}
		made := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&pause)
		if made.Error != nil || made.RowsAffected == 0 {
			return made.Error
		}
		return audit.Record(tx, by, models.AuditRecord{Action: string(kind) + ".pause", Subject: name, Reason: reason})
	})
}

// Resume ends a pause.
func Resume(ctx context.Context, db *gorm.DB, by models.Actor, kind models.PauseKind, name, reason string) error {
	if err := by.Need(models.Admin); err != nil {
		return err
	}
	err := db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		renamed, err := models.LoadRenamed(tx)
		if err != nil {
			return err
		}
		kin := renamed.Kin(models.NameKind(kind), name)
		ended := tx.Where("kind = ? AND name IN ?", kind, kin).Delete(&models.Pause{})
		if ended.Error != nil || ended.RowsAffected == 0 {
			return ended.Error
		}
		if err := startUnshelving(tx, kind); err != nil {
			return err
		}
		if err := closeGap(tx, kind, kin); err != nil {
			return err
		}
		return audit.Record(tx, by, models.AuditRecord{Action: string(kind) + ".resume", Subject: name, Reason: reason})
	})
	if err != nil {
		return err
	}
	_, _ = Unshelve(ctx, db) // the background task does whatever this leaves
	return nil
}

// Pauses lists what is paused.
func Pauses(ctx context.Context, db *gorm.DB) (pauses []models.Pause, err error) {
	err = db.WithContext(ctx).Order("kind, name").Find(&pauses).Error
	return pauses, err
}
