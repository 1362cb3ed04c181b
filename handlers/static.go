package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/models"
	"relevo/static"
)

// Static serves the stylesheet, the script and the icons.
func (h *Handlers) Static(c *fiber.Ctx) error {
	file, found := static.Find(c.Params("name"))
	if !found {
		return models.NotFound()
	}
	// During an upgrade, this node may be asked for another node's version.
	if c.Query("v") == file.Version {
		c.Set(fiber.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	c.Set(fiber.HeaderContentType, file.Type)
	return c.Send(file.Body)
}
