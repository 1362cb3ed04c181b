package handlers

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/auth"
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
		err = auth.ChangePassword(c.UserContext(), h.DB, h.Key, actor(c), session(c), c.FormValue("old"), c.FormValue("password"), h.ClientAddr(c))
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
			setCookie(c, sessionCookie, string(started), time.Time{})
			return seeOther(c, "/")
		}
		if form.Refused = formRefusal(c, err); form.Refused == nil {
			return err
		}
	}
	return h.render(c, views.ChoosePassword(form))
}
