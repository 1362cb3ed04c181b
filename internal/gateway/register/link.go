package register

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"relevo/internal/db/postgres"
	"relevo/models"
)

// readLinks is for the entities that were linked before their first event.
func (b *Batch) readLinks(p *postgres.Pipe, entities []uuid.UUID) {
	for _, f := range b.cfg.Flows {
		if f.Milestone != "" {
			postgres.Select(p, &b.links, `SELECT entity_key, flow, created_at FROM links WHERE entity_key = ANY($1) AND undone_at IS NULL`, postgres.Keys(entities))
			return
		}
	}
}

func (b *Batch) reachLinked(entity uuid.UUID) {
	for _, link := range b.links {
		if link.EntityKey == entity {
			b.Link(link)
		}
	}
}

// Link reaches the milestone of a flow that has been linked.
func (b *Batch) Link(link *models.Link) {
	f := b.cfg.Flow(link.Flow)
	if f == nil || f.Milestone == "" {
		return
	}
	if r := b.edit(link.EntityKey); r != nil {
		foldMilestone(r.Entity, f.Milestone, models.Milestone{Reached: true}, *cmp.Or(r.Newest, &models.Place{}), link.CreatedAt, link.CreatedAt)
		r.retimed = true
	}
}

// Withdraw takes back a milestone, unless it was heard of before a time.
func (b *Batch) Withdraw(entity uuid.UUID, milestone string, since time.Time) {
	if r := b.edit(entity); r != nil && r.Reached(milestone) && !r.Milestones[milestone].HeardAt.Before(since) {
		delete(r.Milestones, milestone)
		r.retimed = true
	}
}
