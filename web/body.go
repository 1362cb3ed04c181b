package web

import (
	"io"
	"strings"

	"github.com/gofiber/fiber/v2"

	"relevo/handlers"
	"relevo/internal/desk/sheet"
)

// The server hands over each request before its body is read, so that the receiver can first find
// memory for it. Any other route that takes a body must come after readBody, which alone limits it.
const (
	strangerBodyLimit = 64 << 10
	userBodyLimit     = 2 << 20
	uploadBodyLimit   = sheet.MaxSize + userBodyLimit
)

// readStrangersBody is for the forms that come before anyone has signed in.
func readStrangersBody(c *fiber.Ctx) error { return readBody(c, strangerBodyLimit) }

// readSignInBody has room for a form that was not sent, which is encoded once more.
func readSignInBody(c *fiber.Ctx) error { return readBody(c, strangerBodyLimit+2*handlers.MaxUnsent) }

// readUsersBody must follow a guard, so that no stranger has an upload's limit.
func readUsersBody(c *fiber.Ctx) error { return readBody(c, usersLimit(c.Path())) }

func usersLimit(path string) int {
	if strings.HasPrefix(strings.TrimPrefix(path, "/api/v1"), "/reconciliations/") || isTableUpload(path) {
		return uploadBodyLimit
	}
	return userBodyLimit
}

func isTableUpload(path string) bool {
	rest, ofTable := strings.CutPrefix(strings.TrimPrefix(path, "/api/v1"), "/tables/")
	_, rest, _ = strings.Cut(rest, "/")
	return ofTable && strings.HasPrefix(rest, "uploads")
}

func readBody(c *fiber.Ctx, limit int) error {
	stream, length := c.Context().RequestBodyStream(), c.Request().Header.ContentLength()
	if stream == nil {
		return c.Next()
	}
	if length > limit {
		return fiber.ErrRequestEntityTooLarge
	}
	body, err := io.ReadAll(io.LimitReader(stream, int64(limit)+1))
	switch {
	case len(body) > limit:
		return fiber.ErrRequestEntityTooLarge
	case err != nil || len(body) < length:
		return fiber.ErrBadRequest
	}
	c.Request().SetBodyRaw(body)
	return c.Next()
}
