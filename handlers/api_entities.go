package handlers

import (
	"maps"
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/desk/entity"
	"relevo/models"
)

type entityJSON struct {
	Entity     string                 `json:"entity"`
	Kind       string                 `json:"kind"`
	State      models.EntityState     `json:"state"`
	Labels     map[string]string      `json:"labels"`
	Milestones map[string]time.Time   `json:"milestones"`
	Late       []string               `json:"late"`
	Due        map[string]time.Time   `json:"due"`
	Systems    map[string]holdingJSON `json:"systems"`
	CreatedAt  time.Time              `json:"created_at"`
}

type holdingJSON struct {
	State       models.Presence `json:"state"`
	Reference   string          `json:"reference,omitempty"`
	LacksChange bool            `json:"lacks_change,omitempty"`
}

// APIEntities lists entities.
func (h *Handlers) APIEntities(c *fiber.Ctx) error {
	if err := onlyFilters(c, "q", "kind", "state", "milestone", "lacks", "late", "deadline", "period", "from", "to"); err != nil {
		return err
	}
	p := h.parameters(c)
	filter, request := p.entityFilter(), p.page()
	if p.err != nil {
		return p.err
	}
	page, err := h.entities(c).List(filter, request)
	if err != nil {
		return err
	}
	return c.JSON(listOf(page, entityOf))
}

func entityOf(r *entity.Record) entityJSON {
	e := entityJSON{
		Entity: r.Name, Kind: r.Kind, State: r.State, CreatedAt: r.CreatedAt, Late: each(r.Late(), func(d entity.Deadline) string { return d.Name }),
		Labels: map[string]string{}, Milestones: map[string]time.Time{}, Due: map[string]time.Time{}, Systems: map[string]holdingJSON{},
	}
	maps.Copy(e.Labels, r.Labels)
	for _, m := range r.Milestones {
		e.Milestones[m.Name] = m.At.UTC()
	}
	for _, d := range r.Deadlines {
		e.Due[d.Name] = d.DueAt
	}
	for _, holding := range r.Systems {
		e.Systems[holding.System] = holdingJSON{holding.State, holding.Reference, holding.LacksChange()}
	}
	return e
}
