package handlers

import (
	"cmp"
	"slices"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/auth"
	"relevo/internal/db/paging"
	"relevo/models"
	"relevo/views"
)

// Users lists the users, for an admin.
func (h *Handlers) Users(c *fiber.Ctx) error { return h.renderUsers(c, views.UserNews{}) }

func (h *Handlers) renderUsers(c *fiber.Ctx, news views.UserNews) error {
	users, err := auth.Users(c.UserContext(), h.DB, actor(c))
	if err != nil {
		return err
	}
	proxy, err := auth.SuspectedProxy(c.UserContext(), h.DB, actor(c), h.Config().TrustedProxies)
	if err != nil {
		return err
	}
	return h.render(c, views.Users(users, proxy, news))
}

// Invite makes a user, and shows the link to send them.
func (h *Handlers) Invite(c *fiber.Ctx) error {
	user, token, err := auth.Invite(c.UserContext(), h.DB, actor(c), c.FormValue("email"), models.Role(c.FormValue("role")))
	if err == nil {
		return h.renderUsers(c, views.UserNews{Email: user.Email, Link: h.site(c) + "/setup/" + token})
	}
	if why := formRefusal(c, err); why != nil {
		return h.renderUsers(c, views.UserNews{Email: user.Email, Refused: why})
	}
	return err
}

// site is the dashboard's address, as browsers reach it.
func (h *Handlers) site(c *fiber.Ctx) string { return cmp.Or(h.Config().DashboardURL, c.BaseURL()) }

// User shows one user, for an admin.
func (h *Handlers) User(c *fiber.Ctx) error { return h.renderUser(c, views.UserNews{}) }

func (h *Handlers) renderUser(c *fiber.Ctx, news views.UserNews) error {
	users, user, err := h.userInPath(c)
	if err != nil {
		return err
	}
	tokens, err := auth.Tokens(c.UserContext(), h.DB, actor(c), user)
	if err != nil {
		return err
	}
	return h.render(c, views.User(user, auth.IsLastAdmin(users, user), tokens, news))
}

func (h *Handlers) userInPath(c *fiber.Ctx) (all []models.User, user models.User, err error) {
	id, _ := parseID(c.Params("id"))
	all, err = auth.Users(c.UserContext(), h.DB, actor(c))
	at := slices.IndexFunc(all, func(u models.User) bool { return u.ID == id })
	if at < 0 {
		return nil, user, cmp.Or(err, models.NotFound())
	}
	return all, all[at], nil
}

// ChangeUser takes the forms of a user's page. What can be shown only once is
// shown in the answer; the others go back to the page.
func (h *Handlers) ChangeUser(c *fiber.Ctx) error {
	_, user, err := h.userInPath(c)
	if err != nil {
		return err
	}
	ctx, by, news := c.UserContext(), actor(c), views.UserNews{Email: user.Email}
	switch c.FormValue("do") {
	case "role":
		err = auth.SetRole(ctx, h.DB, by, user.ID, models.Role(c.FormValue("role")))
	case "disable":
		err = auth.Disable(ctx, h.DB, by, user.ID)
	case "enable":
		err = auth.Enable(ctx, h.DB, by, user.ID)
	case "reset":
		var token string
		if token, err = auth.Reset(ctx, h.DB, by, user.ID); err == nil {
			news.Link = h.site(c) + "/setup/" + token
		}
	default:
		news.Token, err = h.changeTokens(c, user.Email)
	}
	switch {
	case err != nil:
		if news.Refused = formRefusal(c, err); news.Refused == nil {
			return err
		}
	case user.Email == by.Name && c.FormValue("do") == "role": // the page may no longer be theirs to see
		return seeOther(c, "/account")
	case news.Link == "" && news.Token == "":
		return seeOther(c, c.Path())
	}
	return h.renderUser(c, news)
}

func (h *Handlers) changeTokens(c *fiber.Ctx, email string) (made string, err error) {
	switch c.FormValue("do") {
	case "token":
		return auth.CreateNamedToken(c.UserContext(), h.DB, actor(c), email, c.FormValue("name"))
	case "revoke":
		id, _ := parseID(c.FormValue("token"))
		return "", auth.RevokeToken(c.UserContext(), h.DB, actor(c), id)
	}
	return "", paging.Invalid("do")
}
