package web

import (
	"github.com/gofiber/fiber/v2"

	"relevo/handlers"
)

// routeReconcilePages is where managers work.
func routeReconcilePages(fiber.Router, *handlers.Handlers) {}

func routeReconcileAPI(fiber.Router, *handlers.Handlers) {}
