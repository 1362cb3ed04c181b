package handlers

import (
	"strconv"
	"strings"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/desk/entity/trace"
	"relevo/views"
)

// Search serves links: ?q= with an order's number, or ?term= from an earlier search.
func (h *Handlers) Search(c *fiber.Ctx) error {
	p := h.parameters(c)
	text, query := p.text("q"), trace.Query{Term: parse(p, "term", parseID)}
	switch {
	case p.err != nil:
		return p.err
	case strings.Contains(text, "@"): // take it out of the address bar
		return seeOther(c, termPath(h.tracer(c).Query(text)))
	case text != "":
		query = h.tracer(c).Query(text)
	case query.Term == 0:
		return h.render(c, views.SearchStart())
	}

	matches, err := h.tracer(c).Search(query)
	if err != nil {
		return err
	}
	if len(matches) == 1 {
		return h.renderStory(c, matches[0].EntityKey)
	}
	if len(matches) == 0 {
		return h.noMatch(c, text)
	}
	return h.render(c, views.Matches(matches, text))
}

// SearchPosted serves the search box. What was typed may be personal, so it
// goes into no address.
func (h *Handlers) SearchPosted(c *fiber.Ctx) error {
	text := c.FormValue("q")
	query := h.tracer(c).Query(text)
	matches, err := h.tracer(c).Search(query)
	switch {
	case err != nil:
		return err
	case len(matches) == 0:
		return h.noMatch(c, text)
	case len(matches) == 1:
		return seeOther(c, views.TracePath(matches[0].EntityKey))
	default:
		return seeOther(c, termPath(query))
	}
}

// noMatch tries the corrections, since an order whose webhook was lost is known only there.
func (h *Handlers) noMatch(c *fiber.Ctx, text string) error {
	id, err := h.CorrectionDesk.Waiting(c.UserContext(), text)
	if err != nil {
		return err
	}
	if id != 0 {
		return seeOther(c, views.CorrectionPath(id))
	}
	return h.render(c, views.Matches(nil, text))
}

func termPath(query trace.Query) string { return "/trace?term=" + strconv.FormatInt(query.Term, 10) }
