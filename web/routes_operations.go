package web

import (
	"github.com/gofiber/fiber/v2"

	"relevo/handlers"
	"relevo/models"
)

// routeOperationsPages is for those who run Relevo.
func routeOperationsPages(pages fiber.Router, h *handlers.Handlers) {
	pages.Get("/systems", h.Systems)
}

func routeOperationsAPI(api fiber.Router, h *handlers.Handlers) {
	for _, kind := range []models.PauseKind{models.PauseSystem, models.PauseSource, models.PauseFlow} {
		api.Post("/"+string(kind)+"s/:name/pause", h.APIPause(kind, true))
		api.Post("/"+string(kind)+"s/:name/resume", h.APIPause(kind, false))
	}
}
