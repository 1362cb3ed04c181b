package overview

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/models"
)

const (
	// A system is behind when work has waited this long with no failure to explain it.
	behindAfter = 5 * time.Minute
	// It is idle when it has had no call for this long.
	idleAfter = time.Hour
)

// Health is how a system is doing, in a word.
type Health string

// The states of health.
const (
	Paused    Health = "paused"    // by an admin
	Down      Health = "down"      // its breaker is open
	Throttled Health = "throttled" // it asked for a pause
	Failing   Health = "failing"   // its last calls failed, but too few to open the breaker
	Behind    Health = "behind"
	Healthy   Health = "healthy"
	Idle      Health = "idle"
)

// Healths lists the states of health, worst first.
var Healths = []Health{Paused, Down, Throttled, Failing, Behind, Healthy, Idle}

// System is a system's health and its queue.
type System struct {
	models.System
	Health   Health
	Owner    string
	Pause    models.Pause // while it is Paused
	Waiting  paging.Count
	Oldest   *time.Time // of those waiting
	LastCall *time.Time // to the minute; nil if it is idle
}

func readSystems(db *gorm.DB, cfg *config.Config, now time.Time) ([]System, error) {
	var systems []System
	for _, name := range systemNames(cfg) {
		system := System{Owner: cmp.Or(cfg.Systems[name].Owner, cfg.Owner)}
		if err := db.Where("name = ?", name).Find(&system.System).Error; err != nil {
			return nil, err
		}
		system.Name = name // it has no row until a node has worked for it
		if err := db.Where("kind = ? AND name = ?", models.PauseSystem, name).Find(&system.Pause).Error; err != nil {
			return nil, err
		}

		var queue struct {
			Waiting          paging.Count
			Oldest, LastCall *time.Time
		}
		err := db.Raw(`
			SELECT count(*) AS waiting, min(created_at) AS oldest,
			       (SELECT max(minute) FROM tallies WHERE minute > @idle AND kind = 'attempted' AND subject = @name) AS last_call
			FROM (SELECT created_at FROM deliveries WHERE system = @name AND finished_at IS NULL
			      ORDER BY created_at LIMIT @most) AS queue`,
			map[string]any{"name": name, "idle": now.Add(-idleAfter), "most": paging.MaxCount + 1}).Scan(&queue).Error
		if err != nil {
			return nil, err
		}
		system.Waiting, system.Oldest, system.LastCall = queue.Waiting, queue.Oldest, queue.LastCall
		system.Health = system.judge(now)
		systems = append(systems, system)
	}
	return systems, nil
}

func (s System) judge(now time.Time) Health {
	switch {
	case s.Pause.Kind != "":
		return Paused
	case s.OpenUntil != nil:
		return Down
	case s.HeldUntil != nil && s.HeldUntil.After(now):
		return Throttled
	case s.Failures > 0:
		return Failing
	case s.Oldest != nil && now.Sub(*s.Oldest) > behindAfter:
		return Behind
	case s.LastCall == nil && s.Waiting == 0:
		return Idle
	default:
		return Healthy
	}
}

// CountFailing counts the systems whose breaker is open.
func CountFailing(ctx context.Context, db *gorm.DB, cfg *config.Config) (paging.Count, error) {
	return paging.CountOf(db.WithContext(ctx).Table("systems").Where("open_until IS NOT NULL AND name IN ?", systemNames(cfg)))
}

func systemNames(cfg *config.Config) []string { return slices.Sorted(maps.Keys(cfg.Systems)) }
