package deliver

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/audit"
	"relevo/internal/config"
	"relevo/models"
)

// shelf is added to the due time of a lane whose head is paused, and taken off
// again on resuming. So the lane costs nothing meanwhile, and keeps its place.
const shelf = `interval '1000 years'`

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
	// Taking a large backlog off the shelf may outlast the request.
	return db.WithContext(context.WithoutCancel(ctx)).Transaction(func(tx *gorm.DB) error {
		ended := tx.Where("kind = ? AND name = ?", kind, name).Delete(&models.Pause{})
		if ended.Error != nil || ended.RowsAffected == 0 {
			return ended.Error
		}
		err := tx.Exec(`
			UPDATE lanes SET due_at = due_at - ` + shelf + `
			WHERE system = ANY(ARRAY(SELECT name FROM systems)) AND fence IS NULL AND retry IN (false, true) AND due_at > now() + ` + shelf + ` / 2`).Error
		if err := cmp.Or(err, closeGap(tx, kind, name)); err != nil {
			return err
		}
		return audit.Record(tx, by, models.AuditRecord{Action: string(kind) + ".resume", Subject: name, Reason: reason})
	})
}

// Pauses lists what is paused.
func Pauses(ctx context.Context, db *gorm.DB) (pauses []models.Pause, err error) {
	err = db.WithContext(ctx).Order("kind, name").Find(&pauses).Error
	return pauses, err
}

// loadPauses locks them, so that no lane is shelved just after the resume that would have freed it.
func (b *batch) loadPauses() {
	b.check(b.tx.Raw(`SELECT * FROM pauses WHERE kind IN ('source', 'flow') FOR SHARE`).Scan(&b.pauses).Error)
}

// paused reports whether the delivery's source or flow is. It stays at the head of
// its lane, so that nothing newer makes it late.
func (j *job) paused() bool {
	return slices.ContainsFunc(j.pauses, func(p models.Pause) bool {
		return p.Kind == models.PauseSource && p.Name == j.event.Source || p.Kind == models.PauseFlow && p.Name == j.delivery.Flow
	})
}

func (b *batch) shelveLanes(system string, jobs []*job) {
	if len(jobs) > 0 {
		b.check(b.tx.Exec(`
			UPDATE lanes SET fence = NULL, due_at = head.due_at + `+shelf+`
			FROM unnest(?::uuid[], ?::timestamptz[]) AS head(entity_key, due_at)
			WHERE system = ? AND lanes.entity_key = head.entity_key`,
			models.Column(jobs, func(j *job) [16]byte { return j.delivery.EntityKey }),
			models.Column(jobs, func(j *job) time.Time { return j.delivery.DueAt }), system).Error)
	}
}
