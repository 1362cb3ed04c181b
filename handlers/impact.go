package handlers

import (
	"cmp"
	"context"
	"time"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/db/paging"
	"relevo/internal/desk/entity/impact"
	"relevo/views"
)

const impactExportPage = 20_000

// Impact lists the orders that a system's trouble touched: by default, in the last hour.
func (h *Handlers) Impact(c *fiber.Ctx) error {
	p, names := h.parameters(c), h.names()
	filter := impact.Filter{System: p.text("system"), To: cmp.Or(p.time("to"), time.Now()), All: oneOf(p, "show", "all") != ""}
	filter.From = cmp.Or(p.time("from"), filter.To.Add(-time.Hour))
	if filter.System == "" && len(names.Systems) > 0 {
		filter.System = names.Systems[0]
	}
	request := p.page()
	if p.err != nil {
		return p.err
	}
	if filter.From.After(filter.To) {
		return h.render(c.Status(fiber.StatusUnprocessableEntity), views.Impact(filter, impact.Report{}, names))
	}
	if wantsCSV(c) {
		return h.impactExport(filter).send(h, c)
	}

	report, err := impact.Read(h.entities(c), filter, request)
	if err != nil {
		return err
	}
	return h.render(c, views.Impact(filter, report, names))
}

func (h *Handlers) impactExport(filter impact.Filter) export[impact.Order] {
	return export[impact.Order]{
		name:   "affected-orders",
		titles: []string{"field.order", "field.customer", "field.amount", "impact.currency", "impact.outcome", "field.received", "impact.delivered", "field.entity", "impact.now"},
		read: func(ctx context.Context, request paging.Request) (paging.Page[impact.Order], error) {
			report, err := impact.Read(h.entityReader(ctx), filter, paging.Request{Cursor: request.Cursor, Limit: impactExportPage})
			return report.Page, err
		},
		row: func(s sheet, o impact.Order) []string {
			return []string{
				o.Labels["number"], o.Labels["customer"], s.Decimals(o.Labels["amount"]), o.Labels["currency"],
				views.ImpactOutcome(s.Locale, o, filter.System), s.time(o.ReceivedAt), s.time(*cmp.Or(o.DeliveredAt, new(time.Time))), o.Name,
				s.T("presence." + string(o.In(filter.System).State)),
			}
		},
	}
}
