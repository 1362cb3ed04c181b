package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/internal/gateway/remote"
	"relevo/views"
)

// BeginConsent leads an admin to a system's own page. It can't redirect, since a form here may only lead to this site.
func (h *Handlers) BeginConsent(c *fiber.Ctx) error {
	name := c.Params("system")
	address, err := h.Calls.Client.BeginConsent(actor(c), h.Config().Systems[name], h.site(c)+views.ConsentCallback)
	if err != nil {
		return err
	}
	c.Set("Refresh", "0; url="+address)
	return h.render(c, views.Consent(name, address))
}

// FinishConsent takes the browser back from there, and has what waits tried again.
func (h *Handlers) FinishConsent(c *fiber.Ctx) error {
	answer := remote.ConsentAnswer{State: c.Query("state"), Code: c.Query("code"), Error: c.Query("error")}
	c.Request().URI().SetQueryString("") // a refusal's own links must not carry the code on
	name, err := h.Calls.Client.FinishConsent(c.UserContext(), actor(c), h.Config(), h.site(c)+views.ConsentCallback, answer)
	if err != nil {
		return err
	}
	return h.retrySystem(c, name)
}
