package handlers

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/form"
	"relevo/internal/desk/setup"
	"relevo/models"
	"relevo/views"
)

// MaxUnsent is the longest form, in bytes, that is kept for someone whose session has ended.
const MaxUnsent = 128 << 10

// ActOnce gives a form that comes again the answer that it got the first time.
func (h *Handlers) ActOnce(c *fiber.Ctx) (err error) {
	reveals := strings.HasSuffix(c.Path(), "/reveal") // each sight of personal data is audited, and none is kept
	if isRead(c) || reveals || c.FormValue(views.DrawnField) == "" {
		return c.Next()
	}
	digest, err := digestOfForm(c)
	if err != nil {
		return err
	}
	var refused error
	first, err := form.Once(c.UserContext(), h.DB, digest, func() *form.Answer {
		if refused = c.Next(); refused != nil || c.Response().StatusCode() >= fiber.StatusBadRequest {
			return nil
		}
		answer := &form.Answer{Status: c.Response().StatusCode(), Body: c.Response().Body()}
		for name, value := range c.Response().Header.All() {
			if name := string(name); name == fiber.HeaderLocation || name == fiber.HeaderContentType || name == fiber.HeaderSetCookie {
				answer.Headers = append(answer.Headers, [2]string{name, string(value)})
			}
		}
		return answer
	})
	if err != nil || first == nil {
		return cmp.Or(err, refused)
	}
	for _, header := range first.Headers {
		c.Set(header[0], header[1])
	}
	return c.Status(first.Status).Send(first.Body)
}

// digestOfForm goes by an upload's parts, since a browser draws a new boundary each time.
// It leaves out the session, which accepting an invitation starts.
func digestOfForm(c *fiber.Ctx) ([]byte, error) {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q\n", c.OriginalURL())
	if !strings.HasPrefix(c.Get(fiber.HeaderContentType), fiber.MIMEMultipartForm) {
		digest.Write(c.Body())
		return digest.Sum(nil), nil
	}
	parts, err := c.MultipartForm()
	if err != nil {
		return nil, fiber.ErrBadRequest
	}
	fmt.Fprintln(digest, url.Values(parts.Value).Encode())
	for _, name := range slices.Sorted(maps.Keys(parts.File)) {
		file, err := parts.File[name][0].Open()
		if err != nil {
			return nil, err
		}
		_, err = io.Copy(digest, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
	}
	return digest.Sum(nil), nil
}

// unsentForm is what was typed into a form whose session has ended. It is nil if
// the request is no form of ours, or one with a password, which is never sent back.
func unsentForm(c *fiber.Ctx) *views.Unsent {
	length := c.Request().Header.ContentLength()
	if isRead(c) || length <= 0 || length > MaxUnsent || !strings.HasPrefix(c.Get(fiber.HeaderContentType), fiber.MIMEApplicationForm) {
		return nil
	}
	return unsent(c.OriginalURL(), postedForm(c))
}

func unsent(action string, typed url.Values) *views.Unsent {
	if !typed.Has(views.DrawnField) || typed.Has("password") || action == "/logout" {
		return nil
	}
	maps.DeleteFunc(typed, func(name string, _ []string) bool {
		return name == "csrf" || strings.HasPrefix(name, setup.SecretField)
	})
	return &views.Unsent{Action: localPath(action), Typed: typed}
}

// carriedForm is the unsent form that the sign-in form has carried along, if it has.
func carriedForm(c *fiber.Ctx) *views.Unsent {
	typed, _ := url.ParseQuery(c.FormValue("unsent")) // keeps the pairs that it could read
	return unsent(c.FormValue("unsent_to"), typed)
}

func postedForm(c *fiber.Ctx) url.Values {
	values := url.Values{}
	for name, value := range c.Request().PostArgs().All() {
		values.Add(string(name), models.Clean(string(value)))
	}
	return values
}

// sentFile is a form's `file`. A program may send it as the body itself.
func sentFile(c *fiber.Ctx) (name string, content []byte, err error) {
	if fromProgram(c) && !strings.HasPrefix(c.Get(fiber.HeaderContentType), fiber.MIMEMultipartForm) {
		return "", c.BodyRaw(), nil
	}
	header, err := c.FormFile("file")
	if err != nil {
		return "", nil, models.Invalid(models.Because(models.UploadNeeded))
	}
	file, err := header.Open()
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	content, err = io.ReadAll(file)
	return header.Filename, content, err
}
