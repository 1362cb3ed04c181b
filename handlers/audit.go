package handlers

import (
	"context"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/audit"
	"relevo/internal/db/paging"
	"relevo/models"
	"relevo/views"
)

// Audit lists who did what.
func (h *Handlers) Audit(c *fiber.Ctx) error {
	p, by := h.parameters(c), actor(c)
	filter := audit.Filter{UserID: parse(p, "user", parseID), Action: p.text("action"), Since: p.since(), Until: p.time("to")}
	request := p.page()
	if p.err != nil {
		return p.err
	}
	read := func(ctx context.Context, request paging.Request) (paging.Page[models.AuditRecord], error) {
		return audit.List(ctx, h.DB, by, filter, request)
	}
	if wantsCSV(c) {
		return export[models.AuditRecord]{
			name: "audit", titles: []string{"audit.when", "audit.who", "audit.action", "audit.subject", "audit.reason"}, read: read,
			row: func(s sheet, r models.AuditRecord) []string {
				return []string{s.time(r.CreatedAt), r.Actor, views.AuditAction(s.Locale, r), views.AuditSubject(s.Locale, r), r.Reason}
			},
		}.send(h, c)
	}

	records, err := read(c.UserContext(), request)
	if err != nil {
		return err
	}
	choices, err := audit.ReadChoices(c.UserContext(), h.DB)
	if err != nil {
		return err
	}
	return h.render(c, views.Audit(records, choices))
}
