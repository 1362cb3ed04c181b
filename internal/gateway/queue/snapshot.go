package queue

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"relevo/internal/db/postgres"
	"relevo/internal/gateway/flow"
	"relevo/models"
)

// A snapshot is the conditions and the database's clock, as one statement read them.
type snapshot struct {
	conditions *flow.Conditions // the same pointer for as long as they stay the same
	text       string
	now        time.Time
	readAt     time.Time // by this node's clock, and no earlier than now
}

// clock is never ahead of the database's.
func (s *snapshot) clock() time.Time {
	return s.now.Add(time.Since(s.readAt)).Truncate(time.Microsecond)
}

func (s *snapshot) systemPaused(name string) bool {
	return slices.ContainsFunc(s.conditions.Pauses, func(p models.Pause) bool { return p.Kind == models.PauseSystem && p.Name == name })
}

// readSnapshot gives a snapshot that is filled in when the pipe is flushed.
func readSnapshot(p *postgres.Pipe, last *snapshot) *snapshot {
	s := &snapshot{}
	p.Queue(`
		SELECT clock_timestamp(), json_build_object(
			'names', (SELECT json_agg(n) FROM (
				SELECT kind, name, root, joined_at AS joinedAt, flow_group AS flowGroup FROM names
				WHERE joined_at IS NOT NULL OR flow_group <> '' ORDER BY kind, name) AS n),
			'tables', (SELECT json_agg(held_at) FROM (SELECT held_at FROM table_heads ORDER BY name) AS t),
			'pauses', (SELECT json_agg(p) FROM (SELECT kind, name FROM pauses ORDER BY kind, name) AS p),
			'gaps', (SELECT json_agg(g) FROM (SELECT system, stopped_at AS stoppedAt, resumed_at AS resumedAt FROM gaps ORDER BY system) AS g)
		)::text`).QueryRow(func(row pgx.Row) error {
		if err := row.Scan(&s.now, &s.text); err != nil {
			return err
		}
		s.readAt = time.Now()
		if last != nil && last.text == s.text {
			s.conditions = last.conditions
			return nil
		}
		return json.Unmarshal([]byte(s.text), &s.conditions)
	})
	return s
}
