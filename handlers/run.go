package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/internal/db/paging"
	"relevo/internal/desk/correction"
	"relevo/views"
)

// Run shows a run's progress, and then what it found.
func (h *Handlers) Run(c *fiber.Ctx) error {
	id, err := pathID(c)
	if err != nil {
		return err
	}
	run, err := h.Reconcile.Run(c.UserContext(), id)
	if err != nil {
		return err
	}
	found, err := h.CorrectionDesk.List(c.UserContext(), correction.Filter{RunID: id}, paging.Request{Limit: 20})
	if err != nil {
		return err
	}
	return h.render(c, views.Run(run, h.Reconcile.Describe(run.Reconciliation), found))
}

// CancelRun stops a run.
func (h *Handlers) CancelRun(c *fiber.Ctx) error {
	id, err := pathID(c)
	if err != nil {
		return err
	}
	if err := h.Reconcile.Cancel(c.UserContext(), actor(c), id); err != nil {
		return err
	}
	return seeOther(c, views.RunPath(id))
}
