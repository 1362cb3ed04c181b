package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/auth"
	"relevo/views"
)

// Account shows users their own password and tokens.
func (h *Handlers) Account(c *fiber.Ctx) error { return h.renderAccount(c, views.UserNews{}) }

func (h *Handlers) renderAccount(c *fiber.Ctx, news views.UserNews) error {
	user, err := auth.Find(c.UserContext(), h.DB, actor(c), actor(c).Name)
	if err != nil {
		return err
	}
	tokens, err := auth.Tokens(c.UserContext(), h.DB, actor(c), user)
	if err != nil {
		return err
	}
	return h.render(c, views.Account(user.PasswordHash != "", tokens, news))
}

// ChangeAccount takes that page's forms.
func (h *Handlers) ChangeAccount(c *fiber.Ctx) (err error) {
	var news views.UserNews
	if c.FormValue("do") == "password" {
		err = auth.ChangePassword(c.UserContext(), h.DB, h.throttle(c), actor(c), session(c), c.FormValue("old"), c.FormValue("password"))
		news.PasswordChanged = err == nil
	} else if news.Token, err = h.changeTokens(c, actor(c).Name); err == nil && news.Token == "" {
		return seeOther(c, "/account")
	}
	if err != nil {
		if news.Refused = formRefusal(c, err); news.Refused == nil {
			return err
		}
	}
	return h.renderAccount(c, news)
}
