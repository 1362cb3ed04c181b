package handlers

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/auth"
	"relevo/views"
)

const ticketCookie = "relevo_sign_on"

func (h *Handlers) signOn(c *fiber.Ctx) auth.SignOn {
	return auth.SignOn{DB: h.DB, Key: h.Key, Settings: h.Config().OIDC, Transport: h.Config().Transport(), Callback: h.site(c) + "/login/sso/callback"}
}

// BeginSignOn sends the browser to the identity provider.
func (h *Handlers) BeginSignOn(c *fiber.Ctx) error {
	signOn := h.signOn(c)
	if signOn.Settings == nil {
		return seeOther(c, "/login")
	}
	address, ticket, err := signOn.Begin(c.UserContext(), c.Query("next"))
	if err != nil {
		return h.refuseSignOn(c, err)
	}
	setCookie(c, ticketCookie, ticket, time.Now().Add(auth.TicketLife))
	return c.Redirect(address, fiber.StatusSeeOther)
}

// FinishSignOn takes the browser back from the identity provider.
func (h *Handlers) FinishSignOn(c *fiber.Ctx) error {
	signOn := h.signOn(c)
	if signOn.Settings == nil {
		return seeOther(c, "/login")
	}
	started, next, err := signOn.Finish(c.UserContext(), c.Cookies(ticketCookie), c.Query("state"), c.Query("code"))
	setCookie(c, ticketCookie, "", time.Unix(1, 0))
	if err != nil {
		return h.refuseSignOn(c, err)
	}
	h.enter(c, started)
	return seeOther(c, next)
}

func (h *Handlers) refuseSignOn(c *fiber.Ctx, err error) error {
	why := formRefusal(c, err)
	if why == nil {
		return err
	}
	h.Log.Warn("a sign-on was refused", "error", err, "correlation_id", CorrelationID(c))
	// The page's own links must not carry the provider's code on.
	c.Request().URI().SetQueryString("")
	c.Path("/login")
	return h.renderLogin(c, views.Credentials{Refused: why})
}
