package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/auth"
	"relevo/internal/desk/health"
	"relevo/internal/ops/retention"
	"relevo/views"
)

// Settings shows the nodes, what is kept, and the running config.
func (h *Handlers) Settings(c *fiber.Ctx) error { return h.renderSettings(c, views.Erasure{}) }

func (h *Handlers) renderSettings(c *fiber.Ctx, erasure views.Erasure) error {
	nodes, err := health.Nodes(h.DB.WithContext(c.UserContext()))
	if err != nil {
		return err
	}
	proxy, err := auth.SuspectedProxy(c.UserContext(), h.DB, actor(c), h.Config().TrustedProxies)
	if err != nil {
		return err
	}
	return h.render(c, views.Settings(h.Config(), nodes, proxy, erasure))
}

// Erase erases an entity's personal data.
func (h *Handlers) Erase(c *fiber.Ctx) (err error) {
	form := views.Erasure{Entity: c.FormValue("entity"), Reason: c.FormValue("reason")}
	events, err := retention.Erase(c.UserContext(), h.DB, h.Config(), h.Key, actor(c), form.Entity, form.Reason)
	if err == nil {
		return h.renderSettings(c, views.Erasure{Done: true, Events: events})
	}
	if form.Refused = formRefusal(c, err); form.Refused != nil {
		return h.renderSettings(c, form)
	}
	return err
}

// APIErase erases an entity's personal data. The name is in the body, since it may itself be personal.
func (h *Handlers) APIErase(c *fiber.Ctx) error {
	var body struct {
		Entity string `json:"entity"`
		Reason string `json:"reason"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	events, err := retention.Erase(c.UserContext(), h.DB, h.Config(), h.Key, actor(c), body.Entity, body.Reason)
	if err != nil {
		return err
	}
	return c.JSON(map[string]int{"events": events})
}
