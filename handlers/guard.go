package handlers

import (
	"errors"
	"net/url"
	"strings"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/auth"
	"relevo/models"
	"relevo/views"
)

const sessionCookie = "relevo_session"

type actorKey struct{}

var errForeignForm = models.Forbidden(models.Because(formForeign))

// NeedToken lets through only API calls with a user's token.
func (h *Handlers) NeedToken(c *fiber.Ctx) error {
	scheme, token, _ := strings.Cut(c.Get(fiber.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return auth.ErrBadToken
	}
	by, err := auth.ByToken(c.UserContext(), h.DB, strings.TrimSpace(token))
	if err != nil {
		return err
	}
	c.Locals(actorKey{}, by)
	return c.Next()
}

// NeedSession lets through only signed-in browsers.
func (h *Handlers) NeedSession(c *fiber.Ctx) error {
	by, err := auth.BySession(c.UserContext(), h.DB, session(c))
	if errors.Is(err, auth.ErrSignedOut) {
		if typed := unsentForm(c); typed != nil {
			return h.renderLogin(c.Status(fiber.StatusForbidden), views.Credentials{Unsent: typed})
		}
		return seeOther(c, loginPath(c))
	}
	if err != nil {
		return err
	}
	c.Locals(actorKey{}, by)
	return c.Next()
}

// NeedOwnForm lets through only the forms that were drawn for this session.
func (h *Handlers) NeedOwnForm(c *fiber.Ctx) error {
	if isRead(c) || session(c).Sent(c.FormValue("csrf")) {
		return c.Next()
	}
	if typed := unsentForm(c); typed != nil { // its user has signed in again since, and is asked whether they mean it
		return h.render(c.Status(fiber.StatusForbidden), views.SendAgain(typed))
	}
	return errForeignForm
}

// RefuseOtherSites stops forms that a browser says come from another site. It
// also covers sign-in, where there is no session to tie a CSRF value to.
func (h *Handlers) RefuseOtherSites(c *fiber.Ctx) error {
	if !isRead(c) && h.fromOtherSite(c) {
		return errForeignForm
	}
	return c.Next()
}

func (h *Handlers) fromOtherSite(c *fiber.Ctx) bool {
	if site := c.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	// Over plain HTTP, browsers send only Origin.
	origin := c.Get(fiber.HeaderOrigin)
	_, host, _ := strings.Cut(origin, "://")
	return origin != "" && host != string(c.Request().Host()) && !strings.HasPrefix(h.Config().DashboardURL+"/", origin+"/")
}

// actor is who NeedToken or NeedSession let through.
func actor(c *fiber.Ctx) models.Actor {
	by, _ := c.Locals(actorKey{}).(models.Actor)
	return by
}

func session(c *fiber.Ctx) auth.Session { return auth.Session(c.Cookies(sessionCookie)) }

// loginPath remembers the page that was asked for, unless it names a person.
func loginPath(c *fiber.Ctx) string {
	next := ownURL(c, query(c))
	if !isRead(c) || next == "/" || strings.Contains(next, url.QueryEscape("@")) {
		return "/login"
	}
	return "/login?next=" + url.QueryEscape(next)
}

func isRead(c *fiber.Ctx) bool {
	return c.Method() == fiber.MethodGet || c.Method() == fiber.MethodHead
}
