package handlers

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/views/i18n"
)

const languageCookie = "relevo_language"

// SwitchLanguage makes ?lang= on any page the reader's lasting choice.
func (h *Handlers) SwitchLanguage(c *fiber.Ctx) error {
	if c.Query("lang") == "" || !isRead(c) {
		return c.Next()
	}
	chosen := i18n.For(time.UTC, c.Query("lang")).Language
	setCookie(c, languageCookie, chosen.String(), time.Now().AddDate(1, 0, 0))
	rest := query(c)
	rest.Del("lang")
	return seeOther(c, ownURL(c, rest))
}

func (h *Handlers) locale(c *fiber.Ctx) *i18n.Locale {
	return i18n.For(h.Config().Timezone, c.Cookies(languageCookie), c.Get(fiber.HeaderAcceptLanguage))
}
