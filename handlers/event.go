package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/internal/trace"
	"relevo/models"
	"relevo/views"
)

// Event shows one event.
func (h *Handlers) Event(c *fiber.Ctx) error {
	event, err := h.readEvent(c)
	if err != nil {
		return err
	}
	return h.render(c, views.Event(event))
}

func (h *Handlers) readEvent(c *fiber.Ctx) (*trace.Event, error) {
	id, ok := models.ParseEventID(c.Params("id"))
	if !ok {
		return nil, models.NotFound()
	}
	return h.tracer(c).Event(id)
}
