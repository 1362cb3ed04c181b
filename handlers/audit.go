package handlers

import (
	"cmp"
	"context"
	"strings"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/access/audit"
	"relevo/internal/db/paging"
	"relevo/internal/desk/correction"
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
	if wantsCSV(c) {
		return h.auditExport(by, filter).send(h, c)
	}
	records, err := audit.List(c.UserContext(), h.DB, by, filter, request)
	if err != nil {
		return err
	}
	choices, err := audit.ReadChoices(c.UserContext(), h.DB)
	if err != nil {
		return err
	}
	return h.render(c, views.Audit(records, choices))
}

// An auditRow has the correction that its action was about, if it was.
type auditRow struct {
	models.AuditRecord
	about models.Correction
}

func (h *Handlers) auditExport(by models.Actor, filter audit.Filter) export[auditRow] {
	return export[auditRow]{
		name:   "audit",
		titles: []string{"audit.when", "audit.who", "audit.action", "audit.subject", "audit.reason", "field.order", "correction.stake", "correction.currency"},
		read: func(ctx context.Context, request paging.Request) (paging.Page[auditRow], error) {
			records, err := audit.List(ctx, h.DB, by, filter, request)
			if err != nil {
				return paging.Page[auditRow]{}, err
			}
			corrections, err := h.CorrectionDesk.List(ctx, correction.Filter{IDs: append(each(records.Items, correctionID), 0)}, paging.Request{Limit: request.Limit})
			byID := map[int64]models.Correction{}
			for _, c := range corrections.Items {
				byID[c.ID] = c
			}
			rows := each(records.Items, func(r models.AuditRecord) auditRow { return auditRow{r, byID[correctionID(r)]} })
			return paging.Page[auditRow]{Items: rows, Next: records.Next}, err
		},
		row: func(s sheet, r auditRow) []string {
			return []string{
				s.time(r.CreatedAt), r.Actor, views.AuditAction(s.Locale, r.AuditRecord), views.AuditSubject(s.Locale, r.AuditRecord), views.AuditReason(s.Locale, r.AuditRecord),
				cmp.Or(r.about.Labels["number"], r.about.Key), s.stake(r.about), r.about.Currency,
			}
		},
	}
}

// correctionID is 0 for an action on anything else.
func correctionID(r models.AuditRecord) (id int64) {
	if strings.HasPrefix(r.Action, "correction.") {
		id, _ = parseID(r.Subject)
	}
	return id
}
