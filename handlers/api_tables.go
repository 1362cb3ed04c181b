package handlers

import (
	"net/url"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/config/mapping"
	"relevo/internal/db/paging"
	"relevo/internal/desk/table"
	"relevo/models"
)

type tableJSON struct {
	Name    string      `json:"name"`
	Columns []string    `json:"columns"`
	Edit    models.Role `json:"edit"`
	Rows    int64       `json:"rows"`
}

// APITables lists the tables.
func (h *Handlers) APITables(c *fiber.Ctx) error {
	if err := onlyFilters(c); err != nil {
		return err
	}
	all, err := h.tables(c).Tables(c.UserContext())
	if err != nil {
		return err
	}
	return c.JSON(listOf(paging.Page[table.Summary]{Items: all}, func(t table.Summary) tableJSON { return tableJSON{t.Name, t.Columns, t.Edit, t.Rows} }))
}

// APIRows lists a table's rows.
func (h *Handlers) APIRows(c *fiber.Ctx, r tableRequest) error {
	if err := onlyFilters(c, "q"); err != nil {
		return err
	}
	p := h.parameters(c)
	text, request := p.text("q"), p.page()
	if p.err != nil {
		return p.err
	}
	page, err := r.List(c.UserContext(), r.of, text, request)
	if err != nil {
		return err
	}
	return c.JSON(listOf(page, func(row table.Listed) mapping.Row { return row.Object(r.of) }))
}

// rowKey takes a percent sign that starts no escape for itself.
func rowKey(c *fiber.Ctx) string {
	key, err := url.PathUnescape(c.Params("key"))
	if err != nil {
		return c.Params("key")
	}
	return key
}

// APIRow gives one row.
func (h *Handlers) APIRow(c *fiber.Ctx, r tableRequest) error {
	row, err := r.Row(c.UserContext(), r.of, rowKey(c))
	if err != nil {
		return err
	}
	return c.JSON(row.Object(r.of))
}

// APIPutRow adds a row, or changes it.
func (h *Handlers) APIPutRow(c *fiber.Ctx, r tableRequest) error {
	var given map[string]any
	if err := readJSON(c, &given); err != nil {
		return err
	}
	values := make(map[string]string, len(given))
	for column, value := range given {
		switch value.(type) {
		case []any, map[string]any:
			return models.Invalid(models.Because(table.CellNotText, "column", column))
		}
		values[column] = mapping.TextOf(value)
	}
	if err := r.Put(c.UserContext(), r.of, rowKey(c), values); err != nil {
		return err
	}
	return h.APIRow(c, r)
}

// APIRemoveRow removes a row.
func (h *Handlers) APIRemoveRow(c *fiber.Ctx, r tableRequest) error {
	if err := r.Remove(c.UserContext(), r.of, rowKey(c)); err != nil {
		return err
	}
	return c.SendStatus(fiber.StatusNoContent)
}

// APILoadTable puts a file's rows in a table: from a form with a `file`, or from a body that is the file.
func (h *Handlers) APILoadTable(c *fiber.Ctx, r tableRequest) error {
	if err := onlyFilters(c, "replace"); err != nil {
		return err
	}
	p := h.parameters(c)
	replace := p.flag("replace")
	if p.err != nil {
		return p.err
	}
	name, content, err := sentFile(c)
	if err != nil {
		return err
	}
	n, leftOut, err := r.Load(c.UserContext(), r.of, name, content, replace != nil && *replace)
	if err != nil {
		return err
	}
	return c.JSON(fiber.Map{"added": n.Added, "changed": n.Changed, "removed": n.Removed, "unchanged": n.Unchanged, "left_out": len(leftOut)})
}
