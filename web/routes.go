package web

import (
	"github.com/gofiber/fiber/v2"

	"relevo/handlers"
	"relevo/models"
)

// route lists every route. Order matters: middleware applies to all that comes
// after it, so a route added at the end of its group is closed to strangers.
func route(app *fiber.App, h *handlers.Handlers) {
	routeReceiver(app, h)

	app.Use(protectBrowser, limitTime)
	app.Get("/static/:name", h.Static)

	routeAPI(app.Group("/api/v1", h.NeedToken), h)
	app.Use([]string{"/api", "/hooks"}, h.NotFound)

	app.Use(h.RefuseOtherSites, h.SwitchLanguage)
	app.Get("/login", h.LoginForm)
	app.Post("/login", h.Login)
	app.Get("/setup/:token", h.SetupForm)
	app.Post("/setup/:token", h.Setup)

	routePages(app.Use(h.NeedSession), h)
	app.Use(h.NotFound)
}

// routeReceiver is all that --hooks-listen serves.
func routeReceiver(app *fiber.App, h *handlers.Handlers) {
	app.Get("/healthz", h.Healthy)
	app.Get("/readyz", h.Ready)
	app.Post("/hooks/:source", h.Hook)
	app.Options("/hooks/:source", h.Hook) // the CloudEvents handshake
}

func routePages(pages fiber.Router, h *handlers.Handlers) {
	pages.Post("/logout", h.Logout)
	pages.Get("/", h.Overview)
	pages.Get("/trace", h.Search)
	pages.Post("/trace", h.SearchPosted)
	pages.Get("/trace/:entity", h.Trace)
	pages.Get("/attempts/:id", h.Attempt)
	pages.Get("/events", h.Events)
	pages.Get("/events/:id", h.Event)
	pages.Get("/dead-letters", h.DeadLetters)
	pages.Get("/systems", h.Systems)
}

// routeAPI must agree with handlers/openapi.yaml.
func routeAPI(api fiber.Router, h *handlers.Handlers) {
	api.Get("/openapi.yaml", h.OpenAPI)
	api.Get("/events", h.APIEvents)
	api.Get("/events/:id", h.APIEvent)
	api.Get("/trace", h.APITrace)
	api.Get("/dead-letters", h.APIDeadLetters)
	api.Get("/dead-letters/:id", h.APIDeadLetter)
	api.Post("/dead-letters/:id/replay", h.APIReplay)
	api.Post("/dead-letters/:id/resolve", h.APIResolve)
	api.Post("/dead-letters/:id/discard", h.APIDiscard)
	api.Post("/dead-letters/:id/restore", h.APIRestore)
	for _, kind := range []models.PauseKind{models.PauseSystem, models.PauseSource, models.PauseFlow} {
		api.Post("/"+string(kind)+"s/:name/pause", h.APIPause(kind, true))
		api.Post("/"+string(kind)+"s/:name/resume", h.APIPause(kind, false))
	}
}
