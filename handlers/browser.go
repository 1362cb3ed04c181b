package handlers

import (
	"net/url"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
)

func seeOther(c *fiber.Ctx, path string) error {
	return c.Redirect(localPath(path), fiber.StatusSeeOther)
}

// localPath keeps a redirect on this site. Browsers take //host and /\host,
// even with a tab in between, for another one.
func localPath(path string) string {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.ContainsAny(path, "\\\t\r\n") {
		return "/"
	}
	return path
}

func query(c *fiber.Ctx) url.Values {
	values, _ := url.ParseQuery(string(c.Request().URI().QueryString())) // keeps the pairs that it could read
	return values
}

// ownURL is the present page's address with other parameters.
func ownURL(c *fiber.Ctx, parameters url.Values) string {
	return strings.TrimSuffix(c.Path()+"?"+parameters.Encode(), "?")
}

// setCookie with a zero expiry lasts until the browser closes.
func setCookie(c *fiber.Ctx, name, value string, expires time.Time) {
	c.Cookie(&fiber.Cookie{
		Name: name, Value: value, Expires: expires, Path: "/",
		HTTPOnly: true,
		SameSite: fiber.CookieSameSiteLaxMode,
		// Anyone may claim HTTPS: it only makes their own cookie stricter.
		Secure: c.Secure() || strings.HasPrefix(c.Get(fiber.HeaderOrigin), "https://"),
	})
}
