package handlers

import (
	"github.com/gofiber/fiber/v2"
	"github.com/google/uuid"

	"relevo/models"
	"relevo/views"
)

// Trace tells an entity's story.
func (h *Handlers) Trace(c *fiber.Ctx) error {
	entity, err := uuid.Parse(c.Params("entity"))
	if err != nil {
		return models.NotFound()
	}
	return h.renderStory(c, entity)
}

func (h *Handlers) renderStory(c *fiber.Ctx, entity uuid.UUID) error {
	return h.renderReturned(c, entity, views.Returned{})
}

func (h *Handlers) renderReturned(c *fiber.Ctx, entity uuid.UUID, returned views.Returned) error {
	story, err := h.tracer(c).Story(entity)
	if err != nil {
		return err
	}
	checks, err := h.Reconcile.ChecksOf(c.UserContext(), entity)
	if err != nil {
		return err
	}
	return h.render(c, views.Trace(story, checks, returned))
}
