package handlers

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/auth"
	"relevo/views"
	"relevo/views/i18n"
)

// LoginForm asks for a password.
func (h *Handlers) LoginForm(c *fiber.Ctx) error { return h.renderLogin(c, views.Credentials{}) }

// Login signs a user in, and goes on to the page that they had asked for.
func (h *Handlers) Login(c *fiber.Ctx) error {
	email := c.FormValue("email")
	started, err := auth.SignIn(c.UserContext(), h.DB, h.throttle(c), email, c.FormValue("password"))
	if err == nil {
		h.enter(c, started)
		return h.goOn(c, started)
	}
	if why := formRefusal(c, err); why != nil {
		return h.renderLogin(c, views.Credentials{Email: email, Refused: why, Unsent: carriedForm(c)})
	}
	return err
}

// enter gives the browser its new session, and notes the language that its user reads.
func (h *Handlers) enter(c *fiber.Ctx, started auth.Session) {
	setCookie(c, sessionCookie, string(started), time.Time{})
	h.noteLanguage(c, started, i18n.Wished(c.Cookies(languageCookie)), i18n.Wished(c.Get(fiber.HeaderAcceptLanguage)))
}

// goOn takes a user who has just signed in back to what they were doing.
func (h *Handlers) goOn(c *fiber.Ctx, started auth.Session) error {
	typed := carriedForm(c)
	if typed == nil {
		return seeOther(c, c.Query("next"))
	}
	by, err := auth.BySession(c.UserContext(), h.DB, started)
	if err != nil {
		return err
	}
	c.Locals(actorKey{}, by)
	c.Request().Header.SetCookie(sessionCookie, string(started))
	return h.render(c, views.SendAgain(typed))
}

// Logout ends the browser's session.
func (h *Handlers) Logout(c *fiber.Ctx) error {
	if err := auth.SignOut(c.UserContext(), h.DB, actor(c), session(c)); err != nil {
		return err
	}
	setCookie(c, sessionCookie, "", time.Unix(1, 0))
	return seeOther(c, "/login")
}

func (h *Handlers) renderLogin(c *fiber.Ctx, form views.Credentials) error {
	hasUsers, err := auth.HasUsers(c.UserContext(), h.DB)
	if err != nil {
		return err
	}
	return h.render(c, views.Login(form, hasUsers, h.Config().OIDC != nil))
}
