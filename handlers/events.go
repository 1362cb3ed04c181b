package handlers

import (
	"context"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/db/paging"
	"relevo/internal/desk/entity/trace"
	"relevo/models"
	"relevo/views"
)

// Events lists events.
func (h *Handlers) Events(c *fiber.Ctx) error {
	p := h.parameters(c)
	filter, request := p.eventFilter(), p.page()
	if p.err != nil {
		return p.err
	}
	if wantsCSV(c) {
		return h.eventExport(filter).send(h, c)
	}
	page, err := h.tracer(c).Events(filter, request)
	if err != nil {
		return err
	}
	types, err := h.tracer(c).EventTypes()
	if err != nil {
		return err
	}
	return h.render(c, views.Events(page, types, h.names()))
}

// eventFilter gives the page, the API and bulk actions the same filters.
func (p *parameters) eventFilter() trace.EventFilter {
	only := oneOf(p, "only", "accepted", "repeated", "retried")
	return trace.EventFilter{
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
}

func (h *Handlers) eventExport(filter trace.EventFilter) export[models.Event] {
	return export[models.Event]{
		name: "events",
		titles: []string{
			"field.order", "field.customer", "field.amount", "field.currency", "field.state", "field.type", "field.source",
			"field.received", "field.event", "field.entity", "event.key", "letters.what",
		},
		read: func(ctx context.Context, request paging.Request) (paging.Page[models.Event], error) {
			return trace.Reader{DB: h.DB.WithContext(ctx), Key: h.Key, Config: h.Config()}.Events(filter, request)
		},
		row: func(s sheet, e models.Event) []string {
			return append(s.order(e.Labels),
				s.T("state."+string(e.State)), s.EventType(e.Type), s.Source(e.Source), s.time(e.ReceivedAt),
				e.ID.String(), e.Entity, e.Key, s.Reason(e.Reason))
		},
	}
}
