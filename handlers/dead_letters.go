package handlers

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/deadletter"
	"relevo/internal/paging"
	"relevo/models"
	"relevo/views"
)

// DeadLetters lists dead letters: the open ones, unless others are asked for.
func (h *Handlers) DeadLetters(c *fiber.Ctx) error {
	page, err := h.listLetters(c, models.LetterOpen)
	if err != nil {
		return err
	}
	return h.render(c, views.DeadLetters(page, h.names()))
}

// listLetters gives the page and the API the same filters.
func (h *Handlers) listLetters(c *fiber.Ctx, usual models.LetterState) (paging.Page[deadletter.Listed], error) {
	p := h.parameters(c)
	filter := deadletter.Filter{
		ID:         parse(p, "id", parseID),
		Cause:      oneOf(p, "cause", models.Causes...),
		Owner:      p.text("owner"),
		Source:     p.text("source"),
		System:     p.text("system"),
		Entity:     p.text("entity"),
		Superseded: p.flag("superseded"),
		Since:      p.since(),
	}
	if p.text("state") != "all" {
		filter.State = cmp.Or(oneOf(p, "state",
			models.LetterOpen, models.LetterReplayed, models.LetterResolved, models.LetterDiscarded), usual)
	}
	if filter.Owner == "me" { // which keeps the reader's e-mail address out of the URL
		filter.Owner = actor(c).Name
	}
	request := p.page()
	if p.err != nil {
		return paging.Page[deadletter.Listed]{}, p.err
	}
	return deadletter.List(c.UserContext(), h.DB, filter, request)
}
