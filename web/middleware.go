package web

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/google/uuid"

	"relevo/handlers"
)

const (
	maxCorrelationID = 128
	requestTimeout   = 15 * time.Second
	uploadTimeout    = 5 * time.Minute // of a table, whose rows are all stored before the answer

	contentPolicy = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

// correlate gives the request an id. It goes into logs and on to other systems,
// so the sender's own is taken only if it is plain.
func correlate(c *fiber.Ctx) error {
	id := c.Get(handlers.CorrelationHeader)
	if id == "" || len(id) > maxCorrelationID || strings.ContainsFunc(id, isOddInID) {
		id = uuid.NewString()
	}
	c.Set(handlers.CorrelationHeader, id)
	return c.Next()
}

func isOddInID(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"'<>\@`, r) }

func recoverPanic(c *fiber.Ctx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return c.Next()
}

// limitTime bounds a request's queries. A client that hangs up cancels nothing.
func limitTime(c *fiber.Ctx) error {
	limit := requestTimeout
	if isTableUpload(c.Path()) {
		limit = uploadTimeout
	}
	ctx, cancel := context.WithTimeout(c.UserContext(), limit)
	defer cancel()
	c.SetUserContext(ctx)
	return c.Next()
}

func protectBrowser(c *fiber.Ctx) error {
	c.Set(fiber.HeaderContentSecurityPolicy, contentPolicy)
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	c.Set(fiber.HeaderReferrerPolicy, "same-origin") // no-referrer would also blank the Origin of our forms
	c.Set(fiber.HeaderCacheControl, "no-store")
	return c.Next()
}
