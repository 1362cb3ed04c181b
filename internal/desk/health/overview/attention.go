package overview

import (
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/internal/desk/health"
	"relevo/internal/gateway/receive/poll"
	"relevo/models"
)

const (
	maxAlerts = 50
	// A sender may have only a few orders a day, so a refusal is news for this long, unless a good request follows.
	refusalsShown = 24 * time.Hour
)

// Attention is all that may need a person. Only where it holds nothing may a page say that nothing does.
type Attention struct {
	Stop        *health.Stop       // the receiver's
	Refusals    []models.Rejection // the last of each source that has had no good request since
	Systems     []System           // all, troubled or not
	Pauses      []models.Pause     // of sources and flows
	Polls       []poll.Standing    // that fail, or have fallen behind
	Troubles    []Trouble
	Late        []health.Late // only deadlines that are missed
	Corrections paging.Count
	Alerts      []models.Alert // that have not resolved
}

// Trouble is the open dead letters that share a cause and a system.
type Trouble struct {
	Cause  models.Cause
	System string // empty if the receiver set them aside
	Count  paging.Count
	Oldest time.Time
}

// ReadAttention reads the conditions themselves, so that it is right even where their alerts are off.
func ReadAttention(db *gorm.DB, cfg *config.Config) (*Attention, error) {
	now, err := models.Now(db)
	if err != nil {
		return nil, err
	}
	var a Attention
	if a.Stop, err = health.Stopped(db); err != nil {
		return nil, err
	}
	if a.Refusals, err = readRefusals(db, cfg); err != nil {
		return nil, err
	}
	if a.Systems, err = readSystems(db, cfg, now); err != nil {
		return nil, err
	}
	if err := db.Where("kind IN ('source', 'flow')").Order("kind DESC, name").Find(&a.Pauses).Error; err != nil {
		return nil, err
	}
	a.Pauses = models.DistinctPauses(a.Pauses, cfg.Present)
	if a.Polls, err = poll.Standings(db, cfg); err != nil {
		return nil, err
	}
	a.Polls = slices.DeleteFunc(a.Polls, func(s poll.Standing) bool { return s.Trouble == 0 })
	// Asked for one cause at a time, the planner reads only the index of the open letters.
	err = db.Raw(`
		SELECT cause, `+models.PresentSQL(models.SystemName, "counted.system")+` AS system, sum(count)::bigint AS count, min(oldest) AS oldest
		FROM unnest(?::text[]) AS causes (cause), LATERAL (
			SELECT system, count(*), min(created_at) AS oldest FROM dead_letters WHERE state = 'open' AND cause = causes.cause GROUP BY system) AS counted
		GROUP BY 1, 2 ORDER BY 3 DESC, 4`, models.Array(models.Causes)).Scan(&a.Troubles).Error
	if err != nil {
		return nil, err
	}
	if a.Late, err = health.CountLate(db, cfg, paging.MaxCount); err != nil {
		return nil, err
	}
	a.Late = slices.DeleteFunc(a.Late, func(late health.Late) bool { return late.Count == 0 })
	if a.Corrections, err = paging.CountOf(db.Table("corrections").Where("state = 'pending'")); err != nil {
		return nil, err
	}
	return &a, db.Where("state <> 'resolved'").Order("id").Limit(maxAlerts).Find(&a.Alerts).Error
}

// readRefusals takes a repeat for a good request too, by the use of its secret.
func readRefusals(db *gorm.DB, cfg *config.Config) (refusals []models.Rejection, err error) {
	err = db.Raw(`
		SELECT DISTINCT ON (source) * FROM rejections
		WHERE source = ANY(?) AND code <> ? AND last_at > greatest(now() - make_interval(secs => ?),
			(SELECT max(used_at) FROM secret_uses WHERE source = rejections.source),
			(SELECT received_at FROM events WHERE source = rejections.source ORDER BY received_at DESC LIMIT 1))
		ORDER BY source, last_at DESC`,
		models.Array(slices.AppendSeq([]string{}, maps.Keys(cfg.Sources))), models.CameWhileStopped, refusalsShown.Seconds()).Scan(&refusals).Error
	return refusals, err
}
