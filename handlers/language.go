package handlers

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/auth"
	"relevo/views/i18n"
)

const languageCookie = "relevo_language"

// SwitchLanguage makes ?lang= on any page the reader's lasting choice.
func (h *Handlers) SwitchLanguage(c *fiber.Ctx) error {
	if c.Query("lang") == "" {
		return c.Next()
	}
	chosen := i18n.For(time.UTC, c.Query("lang")).Language
	setCookie(c, languageCookie, chosen.String(), time.Now().AddDate(1, 0, 0))
	h.noteLanguage(c, session(c), i18n.Wished(c.Query("lang")), "")
	if !isRead(c) { // a form that is to come back with what was typed
		c.Request().Header.SetCookie(languageCookie, chosen.String())
		return c.Next()
	}
	rest := query(c)
	rest.Del("lang")
	return seeOther(c, ownURL(c, rest))
}

// noteLanguage only logs a failure, since the page can be read without it.
func (h *Handlers) noteLanguage(c *fiber.Ctx, of auth.Session, chosen, browsers string) {
	if err := auth.NoteLanguage(c.UserContext(), h.DB, of, chosen, browsers); err != nil {
		h.Log.Warn("a user's language was not stored", "error", err, "correlation_id", CorrelationID(c))
	}
}

func (h *Handlers) locale(c *fiber.Ctx) *i18n.Locale {
	return i18n.Reader(h.Config(), c.Cookies(languageCookie), c.Get(fiber.HeaderAcceptLanguage))
}
