package handlers

import (
	"strings"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/demo/drill"
	"relevo/views"
)

// Drills shows the drills' progress, and then their stories.
func (h *Handlers) Drills(c *fiber.Ctx) error { return h.render(c, views.Drills(h.Board.Status())) }

// StartDrills starts one drill, or all of them.
func (h *Handlers) StartDrills(c *fiber.Ctx) error {
	name := strings.Clone(c.FormValue("name")) // it outlives the request's buffer
	if err := h.Board.Start(c.UserContext(), h.DB, actor(c), name); err != nil {
		return err
	}
	return seeOther(c, "/drills")
}

// SetFault makes one of the demo's systems misbehave, or heals it.
func (h *Handlers) SetFault(c *fiber.Ctx) error {
	fault := drill.Fault(strings.Clone(c.FormValue("fault")))
	if err := h.Board.SetFault(c.UserContext(), h.DB, actor(c), c.Params("system"), fault); err != nil {
		return err
	}
	return seeOther(c, "/drills#faults")
}
