package handlers

import (
	_ "embed" // for openapi.yaml

	"github.com/gofiber/fiber/v2"

	"relevo/internal/paging"
	"relevo/models"
	"relevo/views/i18n"
)

//go:embed openapi.yaml
var openAPI []byte

// OpenAPI describes the API.
func (h *Handlers) OpenAPI(c *fiber.Ctx) error {
	c.Set(fiber.HeaderContentType, "application/yaml")
	return c.Send(openAPI)
}

type listJSON[T any] struct {
	Items []T     `json:"items"`
	Next  *string `json:"next"`
}

func listOf[Row, Item any](page paging.Page[Row], item func(Row) Item) listJSON[Item] {
	list := listJSON[Item]{Items: each(page.Items, item)}
	if page.Next != "" {
		list.Next = &page.Next
	}
	return list
}

// each never returns nil, which JSON would write as null.
func each[Row, Item any](rows []Row, item func(Row) Item) []Item {
	items := make([]Item, len(rows))
	for i, row := range rows {
		items[i] = item(row)
	}
	return items
}

type reasonJSON struct {
	*models.Reason
	Text string `json:"text"`
}

func reasonOf(reason *models.Reason) *reasonJSON {
	if reason == nil {
		return nil
	}
	return &reasonJSON{reason, i18n.English().Reason(reason)}
}
