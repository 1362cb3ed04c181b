package handlers

import (
	"github.com/gofiber/fiber/v2"

	"relevo/internal/paging"
	"relevo/internal/trace"
	"relevo/models"
	"relevo/views"
)

// Events lists events.
func (h *Handlers) Events(c *fiber.Ctx) error {
	page, err := h.listEvents(c)
	if err != nil {
		return err
	}
	types, err := h.tracer(c).EventTypes()
	if err != nil {
		return err
	}
	return h.render(c, views.Events(page, types, h.names()))
}

// listEvents gives the page and the API the same filters.
func (h *Handlers) listEvents(c *fiber.Ctx) (paging.Page[models.Event], error) {
	p := h.parameters(c)
	only := oneOf(p, "only", "accepted", "repeated", "retried")
	filter := trace.EventFilter{
		ID:           parse(p, "id", models.ParseEventID),
		Source:       p.text("source"),
		Type:         p.text("type"),
		Key:          p.text("key"),
		Entity:       p.text("entity"),
		State:        oneOf(p, "state", models.States...),
		Since:        p.since(),
		Until:        p.time("to"),
		WaitingFor:   p.text("waiting_for"),
		OnlyAccepted: only == "accepted",
		OnlyRepeats:  only == "repeated",
		OnlyRetried:  only == "retried",
	}
	request := p.page()
	if p.err != nil {
		return paging.Page[models.Event]{}, p.err
	}
	return h.tracer(c).Events(filter, request)
}
