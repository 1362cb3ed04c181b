package handlers

import (
	"context"
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/models"
)

const readyTimeout = 2 * time.Second

// Healthy says that the process is alive. A restart would not bring the
// database back, so that is not checked.
func (h *Handlers) Healthy(c *fiber.Ctx) error { return c.SendString("ok\n") }

// Ready says whether this node can reach the database.
func (h *Handlers) Ready(c *fiber.Ctx) error {
	ctx, cancel := context.WithTimeout(c.UserContext(), readyTimeout)
	defer cancel()
	if _, err := models.Now(h.DB.WithContext(ctx)); err != nil {
		return err
	}
	return c.SendString("ok\n")
}
