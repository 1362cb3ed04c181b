package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/internal/gateway/queue"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

type pauseJSON struct {
	Kind   models.PauseKind `json:"kind"`
	Name   string           `json:"name"`
	Paused bool             `json:"paused"`
}

// APIPause pauses or resumes a system, a source or a flow.
func (h *Handlers) APIPause(kind models.PauseKind, paused bool) fiber.Handler {
	return func(c *fiber.Ctx) error {
		var body reasonBody
		if err := readJSON(c, &body); err != nil {
			return err
		}
		if err := h.setPaused(c, kind, c.Params("name"), paused, body.Reason); err != nil {
			return err
		}
		return c.JSON(pauseJSON{kind, c.Params("name"), paused})
	}
}

func (h *Handlers) setPaused(c *fiber.Ctx, kind models.PauseKind, name string, paused bool, reason string) error {
	if paused {
		return queue.Pause(c.UserContext(), h.DB, h.Config(), actor(c), kind, name, reason)
	}
	if err := queue.Resume(c.UserContext(), h.DB, actor(c), kind, name, reason); err != nil {
		return err
	}
	return jobs.InsertAlone(h.DB.WithContext(c.UserContext()), jobs.Unshelve{})
}
