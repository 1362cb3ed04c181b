package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/views"
)

// Attempt shows one request to a system, and its answer.
func (h *Handlers) Attempt(c *fiber.Ctx) error {
	id, err := pathID(c)
	if err != nil {
		return err
	}
	exchange, err := h.tracer(c).Exchange(id)
	if err != nil {
		return err
	}
	return h.render(c, views.Attempt(exchange))
}
