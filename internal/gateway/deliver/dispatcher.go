package deliver

import (
	"context"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/db/groupcommit"
)

// pollInterval is how soon a node finds work that another node has queued.
const pollInterval = 200 * time.Millisecond

// A dispatcher claims the lanes of one system. Each system has its own, with its
// own transactions, so that a sick one holds up no other.
type dispatcher struct {
	*Workers
	system    string
	woken     chan struct{}
	inFlight  atomic.Int64 // its turns
	committer *groupcommit.Committer[*turn]
}

func (w *Workers) newDispatcher(system string) *dispatcher {
	d := &dispatcher{Workers: w, system: system, woken: make(chan struct{}, 1)}
	d.committer = groupcommit.New(w.DB, w.Witness.SendingTransaction, 2, d.commitTurns)
	return d
}

func (d *dispatcher) wake() {
	select {
	case d.woken <- struct{}{}:
	default:
	}
}

// run claims until ctx ends. The turns that it starts last until calls does.
func (d *dispatcher) run(ctx, calls context.Context) {
	for ctx.Err() == nil {
		admitted, err := d.admit(ctx, false)
		if err != nil {
			d.trouble(ctx, "announce this node", err)
			continue
		}
		cfg := admitted.cfg
		system, err := d.resolve(d.DB.WithContext(ctx), cfg)
		if system == nil && err == nil {
			d.dispatchers.Delete(d.system)
			return
		}
		var claimed claim
		if err == nil {
			claimed, err = d.claim(context.WithoutCancel(ctx), system)
		}
		if err != nil {
			d.trouble(ctx, "claim work for "+d.system, err)
			continue
		}
		for _, lease := range claimed.leases {
			t := &turn{cfg: cfg, blocked: admitted.blocked, system: system, lease: lease}
			d.inFlight.Add(1)
			d.turns.Go(func() { d.take(calls, t) })
		}
		d.sweepLanes(ctx, len(claimed.leases))
		woken := d.woken
		if claimed.shut {
			woken = nil
		}
		select {
		case <-woken:
		case <-time.After(claimed.rest):
		case <-ctx.Done():
		}
	}
}

// resolve gives the system to work as, or nil if this node has no business with it.
func (d *dispatcher) resolve(db *gorm.DB, cfg *config.Config) (*config.System, error) {
	if system := cfg.Systems[d.system]; system != nil {
		return system, nil
	}
	var abandoned bool
	err := db.Raw(`SELECT EXISTS (SELECT FROM systems WHERE name = @name AND `+hasLanes+`)
		AND NOT EXISTS (SELECT FROM nodes WHERE id <> @node AND `+liveNode+` AND systems @> to_jsonb(CAST(@name AS text)))`,
		map[string]any{"name": d.system, "node": d.Witness.Node}).Scan(&abandoned).Error
	if !abandoned {
		return nil, err
	}
	return forgotten(d.system), nil
}
