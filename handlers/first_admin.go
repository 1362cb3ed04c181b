package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/auth"
	"relevo/views"
)

// FirstAdminForm is the page of the one-time link.
func (h *Handlers) FirstAdminForm(c *fiber.Ctx) error {
	if err := auth.CheckSetup(c.UserContext(), h.DB, c.Params("token")); err != nil {
		return err
	}
	return h.render(c, views.FirstAdmin(views.Credentials{}))
}

// CreateFirstAdmin makes them, and leads them to the set-up if nothing has been set up.
func (h *Handlers) CreateFirstAdmin(c *fiber.Ctx) error {
	email := c.FormValue("email")
	started, err := auth.SetUp(c.UserContext(), h.DB, c.Params("token"), email, c.FormValue("password"))
	if err == nil {
		if h.enter(c, started); len(h.Config().Sources) == 0 {
			return seeOther(c, "/setup")
		}
		return seeOther(c, "/")
	}
	if why := formRefusal(c, err); why != nil {
		return h.render(c, views.FirstAdmin(views.Credentials{Email: email, Refused: why}))
	}
	return err
}

// PasswordLink is the page of an invitation or a reset. It passes on the link of the first admin.
func (h *Handlers) PasswordLink(c *fiber.Ctx) error {
	token := c.Params("token")
	if !auth.IsLink(token) {
		return c.Next()
	}
	user, err := auth.ByLink(c.UserContext(), h.DB, token)
	if err != nil {
		return err
	}
	form := views.Credentials{Email: user.Email}
	if !isRead(c) {
		started, err := auth.UseLink(c.UserContext(), h.DB, token, c.FormValue("password"))
		if err == nil {
			h.enter(c, started)
			return seeOther(c, "/")
		}
		if form.Refused = formRefusal(c, err); form.Refused == nil {
			return err
		}
	}
	return h.render(c, views.ChoosePassword(form, !user.Invited))
}
