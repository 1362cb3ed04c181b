package handlers

import (
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/desk/versions"
	"relevo/models"
)

type versionJSON struct {
	ID        int64     `json:"id,string"`
	Author    string    `json:"author"`
	Reason    string    `json:"reason"`
	File      string    `json:"file,omitempty"`
	Restores  int64     `json:"restores,string,omitempty"`
	Running   bool      `json:"running"`
	CreatedAt time.Time `json:"created_at"`
}

func (h *Handlers) versions(c *fiber.Ctx) versions.Desk {
	return versions.Desk{DB: h.DB.WithContext(c.UserContext()), Key: h.Key, By: actor(c)}
}

// APIVersions lists the configs that have run.
func (h *Handlers) APIVersions(c *fiber.Ctx) error {
	if err := onlyFilters(c); err != nil {
		return err
	}
	p := h.parameters(c)
	request := p.page()
	if p.err != nil {
		return p.err
	}
	page, err := h.versions(c).List(request)
	if err != nil {
		return err
	}
	return c.JSON(listOf(page, func(v models.Version) versionJSON {
		return versionJSON{v.ID, v.Author, v.Reason, v.File, v.Restores, v.ID == h.Config().Version, v.CreatedAt}
	}))
}
