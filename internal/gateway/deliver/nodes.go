package deliver

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"relevo/internal/config"
	"relevo/internal/gateway/names"
	"relevo/models"
)

const (
	announceInterval = 5 * time.Second
	liveNode         = `nodes.seen_at > now() - interval '20 seconds'`
)

// admission is a config that the database and the other nodes have been told of.
type admission struct {
	cfg     *config.Config
	systems []string // to work on
	blocked names.Blocked
	at      time.Time
}

// admit gives the running config, once its names are registered: until then, nothing may be sent under them.
func (w *Workers) admit(ctx context.Context, afresh bool) (*admission, error) {
	isCurrent := func(a *admission) bool { return a != nil && a.cfg == w.Config() && !afresh }
	if last := w.admitted.Load(); isCurrent(last) {
		return last, nil
	}
	w.admitting.Lock()
	defer w.admitting.Unlock()
	if last := w.admitted.Load(); isCurrent(last) {
		return last, nil
	}
	a := &admission{cfg: w.Config(), at: time.Now()}
	var err error
	if a.blocked, err = names.Register(w.DB.WithContext(ctx), a.cfg); err != nil {
		return nil, err
	}
	if a.systems, err = w.announce(ctx, a.cfg); err != nil {
		return nil, err
	}
	w.admitted.Store(a)
	return a, nil
}

// announce tells the other nodes what this one knows. It gives the systems to
// work on: its own, and those that have work but that no live node knows.
func (w *Workers) announce(ctx context.Context, cfg *config.Config) ([]string, error) {
	db := w.DB.WithContext(ctx)
	now, err := models.Now(db)
	if err != nil {
		return nil, err
	}
	host, _ := os.Hostname() // only a label
	node := models.Node{
		ID: w.Witness.Node, Server: w.Witness.Server(), Host: host, Version: w.Version, Digest: cfg.Digest, StartedAt: now, SeenAt: now,
		Systems: slices.AppendSeq([]string{}, maps.Keys(cfg.Systems)), Steps: cfg.StepNames(),
	}
	err = db.Clauses(clause.OnConflict{
		Columns: []clause.Column{{Name: "id"}}, DoUpdates: clause.AssignmentColumns([]string{"digest", "systems", "steps", "server", "seen_at"}),
	}).Create(&node).Error
	if err != nil {
		return nil, err
	}

	var orphans []string
	err = db.Raw(`
		WITH known AS (INSERT INTO systems (name) SELECT unnest(?::text[]) ORDER BY 1 ON CONFLICT DO NOTHING),
		     gone AS (DELETE FROM nodes WHERE seen_at < now() - interval '1 day')
		SELECT name FROM systems WHERE `+hasLanes+`
		   AND NOT EXISTS (SELECT FROM nodes WHERE `+liveNode+` AND nodes.systems @> to_jsonb(name))`,
		models.Array(node.Systems)).Scan(&orphans).Error
	return append(orphans, node.Systems...), err
}

func (w *Workers) retire(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	w.DB.WithContext(ctx).Delete(&models.Node{ID: w.Witness.Node}) // if this fails, the row goes stale by itself
}

// knownElsewhere reports whether another live node has a name in one of its lists.
func (b *batch) knownElsewhere(list, name string) (known bool) {
	b.check(b.tx.Raw(`SELECT EXISTS (SELECT FROM nodes WHERE id <> ? AND `+liveNode+` AND `+list+` @> to_jsonb(?::text))`,
		b.node, name).Scan(&known).Error)
	return known
}

// forgotten stands in for a system that has left the config, so that its lanes
// can be claimed and their deliveries moved on or parked.
func forgotten(name string) *config.System {
	return &config.System{Name: name, Concurrency: 16, Retry: config.Retry{Budget: 1}}
}
