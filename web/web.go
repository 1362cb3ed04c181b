// Package web is the HTTP server: its limits, its middleware and its routes.
package web

import (
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"relevo/handlers"
	"relevo/internal/ops/metrics"
)

// New makes the app that serves the receiver, the dashboard and the API.
func New(h *handlers.Handlers) *fiber.App {
	app := newApp(h)
	route(app, h)
	return app
}

// NewReceiver makes an app that serves only the receiver, and so may face the internet.
func NewReceiver(h *handlers.Handlers) *fiber.App {
	app := newApp(h)
	routeReceiver(app, h)
	app.Use(func(c *fiber.Ctx) error { return c.SendStatus(fiber.StatusNotFound) })
	return app
}

func newApp(h *handlers.Handlers) *fiber.App {
	if h.Metrics == nil {
		h.Metrics = metrics.New(h.Version)
	}
	app := fiber.New(fiber.Config{
		ErrorHandler:          h.Fail,
		DisableStartupMessage: true,
		Network:               fiber.NetworkTCP,
		CaseSensitive:         true,

		// Without it, later requests overwrite the strings of earlier ones.
		Immutable: true,
		// Signatures cover the bytes as they came, not a form put together again.
		DisablePreParseMultipartForm: true,
		// See body.go.
		StreamRequestBody: true,

		ReadBufferSize: 16 << 10, // caps all the headers together
		ReadTimeout:    30 * time.Second,
		WriteTimeout:   30 * time.Second,
		IdleTimeout:    2 * time.Minute,
	})
	app.Server().HeaderReceived = func(header *fasthttp.RequestHeader) fasthttp.RequestConfig {
		hideOversize(h.Config(), header)
		return fasthttp.RequestConfig{}
	}
	app.Use(correlate, showOversize, lingerOnRefusal, recoverPanic)
	return app
}
