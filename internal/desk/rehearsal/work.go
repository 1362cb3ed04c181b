package rehearsal

import (
	"context"
	"time"

	"gorm.io/gorm"

	"relevo/internal/db/postgres"
	"relevo/internal/desk/versions"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

const progressInterval = 500 * time.Millisecond

type storedExample struct {
	Place   int                     // of its group
	Example models.RehearsalExample `gorm:"serializer:json"`
}

// TableName is for GORM.
func (storedExample) TableName() string { return "rehearsal_examples" }

// RecoverJobs gives a job to each rehearsal that is running.
func (d Desk) RecoverJobs(ctx context.Context) error {
	db := d.DB.WithContext(ctx)
	var running []jobs.Rehearsal
	if err := db.Raw(`SELECT id FROM rehearsals WHERE state = 'running'`).Scan(&running).Error; err != nil {
		return err
	}
	return jobs.InsertMissing(db, running...)
}

// Work takes a rehearsal to its end. One that was cut short starts again, since it has changed nothing.
func (d Desk) Work(ctx context.Context, id int64) error {
	db := d.DB.WithContext(ctx)
	var r models.Rehearsal
	if err := whileRunning(db, id).Find(&r).Error; err != nil || r.ID == 0 {
		return err
	}
	var saved time.Time
	plan := Plan{DB: db, Key: d.Key, Since: r.Since, Progress: func(report models.RehearsalReport) error {
		if time.Since(saved) < progressInterval {
			return nil
		}
		saved = time.Now()
		return whileRunning(db, id).Updates(map[string]any{"total": report.Total, "read": report.Read}).Error
	}}

	version := versions.Of(d.Config)
	version.ID = d.Config.Version
	var err error
	if plan.Running, err = versions.WithStandIns(version, d.origin()); err == nil {
		version.Text = r.Text
		plan.Draft, err = versions.WithStandIns(version, d.origin())
	}
	if err != nil { // it names a file or a variable that this node's config has not read
		r.State, r.Failure = models.RehearsalFailed, err.Error()
		return finish(db, &r)
	}
	if r.RehearsalReport, err = plan.Run(); err != nil {
		return err
	}
	r.State = models.RehearsalDone
	return finish(db, &r)
}

func whileRunning(db *gorm.DB, id int64) *gorm.DB {
	return db.Model(&models.Rehearsal{}).Where("id = ? AND state = 'running'", id)
}

// finish keeps the examples apart, and only those of the events that still have their bodies.
func finish(db *gorm.DB, r *models.Rehearsal) error {
	var (
		places   []int
		events   []int64
		examples []string
	)
	for place, g := range r.Groups {
		for _, example := range g.Examples {
			event, _ := models.ParseEventID(example.Event) // we wrote it
			places, events, examples = append(places, place), append(events, int64(event)), append(examples, string(postgres.JSON(example)))
		}
		g.Examples = nil
	}
	r.Text = ""
	return db.Transaction(func(tx *gorm.DB) error {
		if ended := whileRunning(tx, r.ID).Select("*").Omit("ID").Updates(r); ended.RowsAffected == 0 {
			return ended.Error
		}
		return tx.Exec(`
			INSERT INTO rehearsal_examples
			SELECT ?, place, event_id, example::jsonb FROM unnest(?::integer[], ?::bigint[], ?::text[]) AS shown(place, event_id, example)
			JOIN event_bodies USING (event_id) FOR KEY SHARE OF event_bodies`, r.ID, models.Array(places), models.Array(events), models.Array(examples)).Error
	})
}
