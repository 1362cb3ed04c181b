// Package overview says how things stand as a whole: what needs a person, how
// each system is doing, and how much has passed through.
package overview

import (
	"context"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/models"
)

// Overview is the state of everything at one moment.
type Overview struct {
	*Attention
	Traffic Traffic
	Totals  Totals
}

// Read takes the overview, with the traffic of a period.
func Read(ctx context.Context, db *gorm.DB, cfg *config.Config, period paging.Period) (*Overview, error) {
	db = db.WithContext(ctx)
	now, err := models.Now(db)
	if err != nil {
		return nil, err
	}
	var o Overview
	if o.Attention, err = ReadAttention(db, cfg); err != nil {
		return nil, err
	}
	if o.Totals, err = readTotals(db, period.Start(now)); err != nil {
		return nil, err
	}
	o.Traffic, err = readTraffic(db, period, now)
	return &o, err
}
