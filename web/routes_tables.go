package web

import (
	"github.com/gofiber/fiber/v2"

	"relevo/handlers"
)

func routeTablePages(pages fiber.Router, h *handlers.Handlers) {
	pages.Get("/tables", h.Tables)
	pages.Get("/tables/:name", h.OfTable(h.Table))
	pages.Post("/tables/:name", h.OfTable(h.EditTable))
	pages.Post("/tables/:name/search", h.OfTable(h.SearchTable))
	pages.Post("/tables/:name/uploads", h.OfTable(h.UploadTable))
	pages.Get("/tables/:name/uploads/:id", h.OfTable(h.TableUpload))
	pages.Post("/tables/:name/uploads/:id", h.OfTable(h.AnswerTableUpload))
	pages.Post("/tables/:name/uploads/:id/apply", h.OfTable(h.ApplyTableUpload))
}

func routeTableAPI(api fiber.Router, h *handlers.Handlers) {
	api.Get("/tables", h.APITables)
	api.Get("/tables/:name/rows", h.OfTable(h.APIRows))
	api.Get("/tables/:name/rows/:key", h.OfTable(h.APIRow))
	api.Put("/tables/:name/rows/:key", h.OfTable(h.APIPutRow))
	api.Delete("/tables/:name/rows/:key", h.OfTable(h.APIRemoveRow))
	api.Post("/tables/:name/uploads", h.OfTable(h.APILoadTable))
}
