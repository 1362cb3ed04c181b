// Package web is the HTTP server: its limits, its middleware and its routes.
package web

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/handlers"
)

// New makes the app that serves the receiver, the dashboard and the API.
func New(h *handlers.Handlers) *fiber.App {
	app := fiber.New(fiber.Config{
		ErrorHandler:          h.Fail,
		DisableStartupMessage: true,
		Network:               fiber.NetworkTCP,
		CaseSensitive:         true,

		// Without it, later requests overwrite the strings of earlier ones.
		Immutable: true,
		// Signatures cover the bytes as they came, not a form put together again.
		DisablePreParseMultipartForm: true,

		BodyLimit:      h.Config().MaxBody(),
		ReadBufferSize: 16 << 10, // caps all the headers together
		ReadTimeout:    30 * time.Second,
		WriteTimeout:   30 * time.Second,
		IdleTimeout:    2 * time.Minute,
	})
	app.Use(correlate, recoverPanic)
	route(app, h)
	return app
}
