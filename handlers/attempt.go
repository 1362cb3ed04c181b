package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/internal/desk/entity/trace"
	"relevo/views"
)

// Attempt shows one request to a system, and its answer.
func (h *Handlers) Attempt(c *fiber.Ctx) error { return h.renderAttempt(c, h.tracer(c)) }

// RevealAttempt shows an attempt with nothing masked, this once.
func (h *Handlers) RevealAttempt(c *fiber.Ctx) error {
	reader, err := h.tracer(c).Reveal(actor(c), c.FormValue("reason"))
	if err != nil {
		return err
	}
	return h.renderAttempt(c, reader)
}

func (h *Handlers) renderAttempt(c *fiber.Ctx, reader trace.Reader) error {
	id, err := pathID(c)
	if err != nil {
		return err
	}
	exchange, err := reader.Exchange(id)
	if err != nil {
		return err
	}
	return h.render(c, views.Attempt(exchange))
}
