package web

import (
	"github.com/gofiber/fiber/v2"

	"relevo/handlers"
	"relevo/models"
)

// routeDeskPages is where support staff work.
func routeDeskPages(pages fiber.Router, h *handlers.Handlers) {
	pages.Get("/", h.Overview)
	pages.Get("/trace", h.Search)
	pages.Post("/trace", h.SearchPosted)
	pages.Get("/trace/:entity", h.Trace)
	pages.Get("/attempts/:id", h.Attempt)
	pages.Get("/events", h.Events)
	pages.Get("/events/:id", h.Event)
	pages.Get("/dead-letters", h.DeadLetters)

	pages.Get("/receiver", h.ReceiverPage)
	pages.Post("/receiver/stop", h.HoldReceiver(models.PauseReceiver, true))
	pages.Post("/receiver/start", h.HoldReceiver(models.PauseReceiver, false))
	pages.Post("/receiver/:source/pause", h.HoldReceiver(models.PauseSource, true))
	pages.Post("/receiver/:source/resume", h.HoldReceiver(models.PauseSource, false))
	pages.Get("/receiver/:source/try", h.TryForm)
	pages.Post("/receiver/:source/try", h.Try)
	pages.Post("/receiver/:source/send", h.SendByHand)
}

func routeDeskAPI(api fiber.Router, h *handlers.Handlers) {
	api.Get("/events", h.APIEvents)
	api.Get("/events/:id", h.APIEvent)
	api.Get("/trace", h.APITrace)
	api.Get("/dead-letters", h.APIDeadLetters)
	api.Get("/dead-letters/:id", h.APIDeadLetter)
	api.Post("/dead-letters/:id/replay", h.APIReplay)
	api.Post("/dead-letters/:id/resolve", h.APIResolve)
	api.Post("/dead-letters/:id/discard", h.APIDiscard)
	api.Post("/dead-letters/:id/restore", h.APIRestore)
}
