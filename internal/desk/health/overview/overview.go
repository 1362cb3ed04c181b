// Package overview says how things stand as a whole: what needs a person, how
// each system is doing, and how much has passed through.
package overview

import (
	"context"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/models"
)

const maxTroubles = 4

// Overview is the state of everything at one moment.
type Overview struct {
	Troubles []Trouble
	Systems  []System
	Traffic  Traffic
	Totals   Totals
	Stopped  *models.Pause // the receiver's
}

// Trouble is the open dead letters that share a cause and a system.
type Trouble struct {
	Cause  models.Cause
	System string // empty if the receiver set them aside
	Count  paging.Count
	Oldest time.Time
}

// Read takes the overview, with the traffic of a period.
func Read(ctx context.Context, db *gorm.DB, cfg *config.Config, period paging.Period) (*Overview, error) {
	db = db.WithContext(ctx)
	now, err := models.Now(db)
	if err != nil {
		return nil, err
	}
	var o Overview
	if o.Troubles, err = readTroubles(db); err != nil {
		return nil, err
	}
	if o.Systems, err = readSystems(db, cfg, now); err != nil {
		return nil, err
	}
	if o.Stopped, err = readPause(db, models.PauseReceiver, ""); err != nil {
		return nil, err
	}
	if o.Totals, err = readTotals(db, period.Start(now)); err != nil {
		return nil, err
	}
	o.Traffic, err = readTraffic(db, period, now)
	return &o, err
}

// readTroubles finds the largest groups. It reads only open letters, and only
// their index.
func readTroubles(db *gorm.DB) (troubles []Trouble, err error) {
	err = db.Raw(`
		SELECT cause, system, count(*), min(created_at) AS oldest FROM dead_letters WHERE state = 'open'
		GROUP BY cause, system ORDER BY count(*) DESC, oldest LIMIT ?`, maxTroubles).Scan(&troubles).Error
	return troubles, err
}
