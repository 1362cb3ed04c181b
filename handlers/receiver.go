package handlers

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/db/paging"
	"relevo/internal/desk/health/overview"
	"relevo/models"
	"relevo/views"
)

// ReceiverPage shows the receiver and each of its sources.
func (h *Handlers) ReceiverPage(c *fiber.Ctx) error {
	p := h.parameters(c)
	period := cmp.Or(p.period(), paging.Day)
	if p.err != nil {
		return p.err
	}
	receiver, err := overview.ReadReceiver(c.UserContext(), h.DB, h.Config(), h.Key, period)
	if err != nil {
		return err
	}
	return h.render(c, views.Receiver(h.Config(), receiver, h.receiverAddress(), h.Config().PublicURL != "", period))
}

// HoldReceiver stops or starts the receiver, or pauses or resumes a source.
func (h *Handlers) HoldReceiver(kind models.PauseKind, held bool) fiber.Handler {
	return func(c *fiber.Ctx) error {
		if err := h.setPaused(c, kind, c.Params("source"), held, c.FormValue("reason")); err != nil {
			return err
		}
		return seeOther(c, "/receiver")
	}
}

func (h *Handlers) receiverAddress() string { return cmp.Or(h.Config().PublicURL, h.HooksAddress) }
