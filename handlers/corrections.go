package handlers

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/db/paging"
	"relevo/internal/desk/correction"
	"relevo/models"
	"relevo/views"
)

// Corrections lists corrections: the pending ones, unless others are asked for.
func (h *Handlers) Corrections(c *fiber.Ctx) error { return h.corrections(c, nil) }

func (h *Handlers) corrections(c *fiber.Ctx, refused *models.Reason) error {
	filter, request, err := h.correctionFilter(c, models.Pending)
	if err != nil {
		return err
	}
	if wantsCSV(c) {
		return h.correctionsExport(filter).send(h, c)
	}
	queue := views.CorrectionQueue{Refused: refused, Decided: c.QueryInt("decided"), Passed: c.QueryInt("passed"), Sides: h.Reconcile.Describe}
	if queue.Page, err = h.CorrectionDesk.List(c.UserContext(), filter, request); err != nil {
		return err
	}
	if queue.Stakes, err = h.CorrectionDesk.Stakes(c.UserContext(), filter); err != nil {
		return err
	}
	return h.render(c, views.Corrections(queue))
}

// correctionFilter gives the page, the export and the API the same filters.
func (h *Handlers) correctionFilter(c *fiber.Ctx, usual models.CorrectionState) (correction.Filter, paging.Request, error) {
	p := h.parameters(c)
	filter := correction.Filter{
		ID: parse(p, "id", parseID), RunID: parse(p, "run", parseID), Kind: oneOf(p, "kind", models.CorrectionKinds...),
		Reconciliation: p.text("reconciliation"), Key: p.text("key"), Entity: p.text("entity"), From: p.since(), To: p.time("to"),
	}
	if p.text("state") != "all" {
		filter.State = cmp.Or(oneOf(p, "state", models.CorrectionStates...), usual)
	}
	request := p.page()
	return filter, request, p.err
}

// correctionsExport is for finance: who approved what, and when.
func (h *Handlers) correctionsExport(filter correction.Filter) export[models.Correction] {
	return export[models.Correction]{
		name: "corrections",
		titles: []string{
			"correction.number", "correction.reconciliation", "field.order", "field.customer", "correction.kind", "correction.differences",
			"correction.stake", "correction.currency", "field.state", "correction.proposed", "correction.author",
			"correction.decided_by", "correction.decided_at", "correction.decision", "correction.outcome",
		},
		read: func(ctx context.Context, request paging.Request) (paging.Page[models.Correction], error) {
			return h.CorrectionDesk.List(ctx, filter, request)
		},
		row: func(s sheet, c models.Correction) []string {
			stake, decided := "", ""
			if c.Stake.Valid {
				stake = s.Decimals(views.Exactly(c.Stake.Decimal))
			}
			if c.DecidedAt != nil {
				decided = s.time(*c.DecidedAt)
			}
			return []string{
				strconv.FormatInt(c.ID, 10), s.Reconciliation(c.Reconciliation), cmp.Or(c.Labels["number"], c.Key), c.Labels["customer"],
				s.T("correction_kind." + string(c.Kind)), views.Changes(s.Locale, c), stake, c.Currency, s.T("correction_state." + string(c.State)),
				s.time(c.CreatedAt), c.Author, c.DecidedBy, decided, c.Decision, s.Reason(c.Outcome),
			}
		},
	}
}

// DecideCorrections approves or rejects those that were ticked.
func (h *Handlers) DecideCorrections(c *fiber.Ctx) error {
	var decisions []correction.Decision
	for _, ticked := range c.Request().PostArgs().PeekMulti("correction") {
		number, version, _ := strings.Cut(string(ticked), ":")
		if id, ok := parseID(number); ok && len(decisions) < paging.MaxLimit {
			decisions = append(decisions, correction.Decision{ID: id, Version: version, Reason: c.FormValue("reason")})
		}
	}
	if len(decisions) == 0 {
		return h.corrections(c, formRefusal(c, models.Invalid(models.Because(noCorrectionTicked))))
	}
	refused, err := h.CorrectionDesk.DecideAll(c.UserContext(), actor(c), c.FormValue("decision") == "approve", decisions)
	if err == nil {
		return seeOther(c, "/corrections?decided="+strconv.Itoa(len(decisions)-refused)+"&passed="+strconv.Itoa(refused))
	}
	if why := formRefusal(c, err); why != nil {
		return h.corrections(c, why)
	}
	return err
}

const noCorrectionTicked models.Code = "no_correction_ticked"
