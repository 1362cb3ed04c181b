package handlers

import (
	"slices"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/db/paging"
	"relevo/models"
	"relevo/views/i18n"
)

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

// onlyFilters refuses a list's query if it has a name that the list does not
// take, or one twice. A script would act on the longer list without noticing.
func onlyFilters(c *fiber.Ctx, filters ...string) error {
	query := c.Context().QueryArgs()
	for name := range c.Queries() {
		known := name == "limit" || name == "cursor" || slices.Contains(filters, name)
		if !known || len(query.PeekMulti(name)) > 1 {
			return paging.Invalid(models.Clean(name))
		}
	}
	return nil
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
