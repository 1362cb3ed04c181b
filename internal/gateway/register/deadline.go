package register

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/models"
)

type deadlineRule struct {
	Name  string
	Since time.Time
}

// dueAt is when an entity's deadline is up. It is zero if none is running.
// What was overdue before the deadline was added, and was known to have begun, is history.
func dueAt(d *config.Deadline, e *models.Entity, since time.Time) (none time.Time) {
	start := models.Progress{Reached: true, At: e.StartedAt, HeardAt: e.CreatedAt}
	if d.Of != "" {
		start = e.Milestones[d.Of]
	}
	if !start.Reached || e.Reached(d.Reach) || e.Reached(models.Cancelled) {
		return none
	}
	if due := d.Due(start.At); !due.Before(since) || !start.HeardAt.Before(since) {
		return due
	}
	return none
}

func (b *Batch) writeDeadlines(p *postgres.Pipe, entities []*models.Entity) {
	var running, ended []models.Deadline
	for _, rule := range b.rules {
		for _, e := range entities {
			d := b.cfg.Deadlines[rule.Name]
			if d == nil || d.Kind != e.Kind {
				continue
			}
			if row := (models.Deadline{EntityKey: e.Key, Name: d.Name, DueAt: dueAt(d, e, rule.Since)}); !row.DueAt.IsZero() {
				running = append(running, row)
			} else if !b.rows[e.Key].isNew {
				ended = append(ended, row)
			}
		}
	}
	postgres.Write(p, running, `
		INSERT INTO deadlines SELECT * FROM @rows AS new
		ON CONFLICT (entity_key, name) DO UPDATE SET due_at = excluded.due_at, told_at = CASE WHEN excluded.due_at <= now() THEN deadlines.told_at END
		WHERE deadlines.due_at <> excluded.due_at`,
		func(row *postgres.Row, d models.Deadline) { row.Add(d.EntityKey, d.Name, d.DueAt) })
	postgres.Write(p, ended, `
		DELETE FROM deadlines USING @rows AS ended(entity, deadline) WHERE entity_key = ANY(ARRAY[entity]) AND name = deadline`,
		func(row *postgres.Row, d models.Deadline) { row.Add(d.EntityKey, d.Name) })
}

// AdoptDeadlines makes the stored deadlines those of a config. One that now watches
// other milestones starts afresh; one that only has more or less time keeps its entities.
func AdoptDeadlines(tx *gorm.DB, cfg *config.Config) error {
	names := slices.Sorted(maps.Keys(cfg.Deadlines))
	watches := models.Column(names, func(name string) string {
		d := cfg.Deadlines[name]
		return fmt.Sprintf("%s from %q to %q", d.Kind, d.Of, d.Reach)
	})
	p := postgres.NewPipe(tx)
	p.Queue(`
		WITH gone AS (DELETE FROM deadline_rules WHERE (name, watches) NOT IN (SELECT * FROM unnest($1::text[], $2::text[])) RETURNING name)
		DELETE FROM deadlines WHERE EXISTS (TABLE gone) AND name IN (TABLE gone)`, models.Array(names), watches)
	p.Queue(`INSERT INTO deadline_rules SELECT *, now() FROM unnest($1::text[], $2::text[]) ON CONFLICT DO NOTHING`, models.Array(names), watches)
	return p.Flush()
}
