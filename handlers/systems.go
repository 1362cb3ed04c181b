package handlers

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/config"
	"relevo/internal/db/paging"
	"relevo/internal/desk/health/overview"
	"relevo/internal/gateway/deliver"
	"relevo/internal/gateway/queue"
	"relevo/models"
	"relevo/views"
)

// Systems shows how each system is doing, and the flows that call them.
func (h *Handlers) Systems(c *fiber.Ctx) error {
	p, cfg := h.parameters(c), h.Config()
	period := cmp.Or(p.period(), paging.Hour)
	retried := views.Retried{System: p.text("retried"), Outcome: oneOf(p, "outcome", deliver.RetryOutcomes...)}
	if p.err != nil {
		return p.err
	}
	reports, err := overview.Reports(c.UserContext(), h.DB, cfg, period)
	if err != nil {
		return err
	}
	pauses, err := queue.Pauses(c.UserContext(), h.DB)
	if err != nil {
		return err
	}
	flows := slices.SortedFunc(maps.Values(cfg.Flows), func(a, b *config.Flow) int { return cmp.Compare(a.Name, b.Name) })
	return h.render(c, views.Systems(reports, period, flows, models.DistinctPauses(pauses, h.Config().Present), retried))
}

// PauseOnSystems pauses or resumes a system or a flow, from their page.
func (h *Handlers) PauseOnSystems(kind models.PauseKind, paused bool) fiber.Handler {
	return func(c *fiber.Ctx) error {
		if err := h.setPaused(c, kind, c.Params("name"), paused, c.FormValue("reason")); err != nil {
			return err
		}
		return seeOther(c, "/systems")
	}
}
