package handlers

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/db/paging"
	"relevo/internal/desk/entity"
	"relevo/internal/desk/health/overview"
	"relevo/views"
)

const latestEntities = 10

// Overview is the front page.
func (h *Handlers) Overview(c *fiber.Ctx) error {
	p := h.parameters(c)
	period := cmp.Or(p.period(), paging.Hour)
	if p.err != nil {
		return p.err
	}
	cfg := h.Config()
	state, err := overview.Read(c.UserContext(), h.DB, cfg, period)
	if err != nil {
		return err
	}
	latest, err := h.entities(c).List(entity.Filter{}, paging.Request{Limit: latestEntities})
	if err != nil {
		return err
	}
	return h.render(c, views.Overview(cfg, state, latest.Items))
}
