package handlers

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/overview"
	"relevo/internal/paging"
	"relevo/views"
)

// Systems shows how each system is doing.
func (h *Handlers) Systems(c *fiber.Ctx) error {
	p := h.parameters(c)
	period := cmp.Or(p.period(), paging.Hour)
	if p.err != nil {
		return p.err
	}
	reports, err := overview.Reports(c.UserContext(), h.DB, h.Config(), period)
	if err != nil {
		return err
	}
	return h.render(c, views.Systems(reports, period))
}
