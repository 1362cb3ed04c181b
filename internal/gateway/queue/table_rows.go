package queue

import (
	"context"

	"relevo/internal/config/mapping"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/rows"
)

// remembered are the tables' rows that this node has read under some conditions. A change to a table changes
// those, so a commit that went by an old row is stale, and a row is in force on every node at once.
type remembered struct {
	conditions *flow.Conditions
	rows.Memory
}

func (q *Queue) rememberedUnder(env flow.Env) *remembered {
	r := q.remembered.Load()
	if r == nil || r.Config != env.Config || r.conditions != env.Conditions {
		r = &remembered{conditions: env.Conditions, Memory: rows.Memory{DB: q.db, Config: env.Config}}
		q.remembered.Store(r)
	}
	return r
}

// Rows are those that a rule starts with.
func (q *Queue) Rows(env flow.Env) mapping.Rows {
	if len(env.Config.Tables) == 0 {
		return mapping.Rows{}
	}
	return mapping.Rows{Remembered: q.rememberedUnder(env).Of}
}

func (q *Queue) rowLoader(ctx context.Context, env flow.Env) mapping.Loader {
	return q.rememberedUnder(env).Before(q.rows.Loader(ctx, env.Config))
}
