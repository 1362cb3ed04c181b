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
func (h *Handlers) Corrections(c *fiber.Ctx) error {
	return h.corrections(c, views.CorrectionQueue{Tally: correction.Tally{Decided: c.QueryInt("decided"), Signed: c.QueryInt("signed")}})
}

func (h *Handlers) corrections(c *fiber.Ctx, queue views.CorrectionQueue) error {
	filter, request, err := h.correctionFilter(c, models.Pending)
	if err != nil {
		return err
	}
	filter.ByDecision = true // so that a month's export agrees with the audit log
	if wantsCSV(c) {
		return h.correctionsExport(filter).send(h, c)
	}
	queue.Sides = h.Reconcile.Describe
	if filter.State == models.Pending {
		queue.Groups, err = h.CorrectionDesk.Queue(c.UserContext(), filter, request)
	} else {
		queue.History, err = h.CorrectionDesk.List(c.UserContext(), filter, request)
	}
	if err != nil {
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
		RunID: parse(p, "run", parseID), Kind: oneOf(p, "kind", models.CorrectionKinds...),
		Reconciliation: p.text("reconciliation"), Key: p.text("key"), Entity: p.text("entity"), From: p.since(), To: p.time("to"),
	}
	if id := parse(p, "id", parseID); id != 0 {
		filter.IDs = []int64{id}
	}
	if filter.Decided = p.text("state") == "decided"; !filter.Decided && p.text("state") != "all" {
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
			"correction.decided_by", "correction.decided_at", "correction.decision", "correction.outcome", "correction.approved_by",
		},
		read: func(ctx context.Context, request paging.Request) (paging.Page[models.Correction], error) {
			return h.CorrectionDesk.List(ctx, filter, request)
		},
		row: func(s sheet, c models.Correction) []string {
			decided := ""
			if c.DecidedAt != nil {
				decided = s.time(*c.DecidedAt)
			}
			return []string{
				strconv.FormatInt(c.ID, 10), s.Reconciliation(c.Reconciliation), cmp.Or(c.Labels["number"], c.Key), c.Labels["customer"],
				s.T("correction_kind." + string(c.Kind)), views.Changes(s.Locale, c), s.stake(c), c.Currency, s.T("correction_state." + string(c.State)),
				s.time(c.CreatedAt), c.Author, c.DecidedBy, decided, c.Decision, s.Reason(c.Outcome), strings.Join(c.ApprovedBy(), ", "),
			}
		},
	}
}

func (s sheet) stake(c models.Correction) string {
	if !c.Stake.Valid {
		return ""
	}
	return s.Decimals(views.Exactly(c.Stake.Decimal))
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
		return h.corrections(c, views.CorrectionQueue{Refused: formRefusal(c, models.Invalid(models.Because(noCorrectionTicked)))})
	}
	tally, err := h.CorrectionDesk.DecideAll(c.UserContext(), actor(c), c.FormValue("decision") == "approve", decisions)
	switch {
	case err != nil:
		if why := formRefusal(c, err); why != nil {
			return h.corrections(c, views.CorrectionQueue{Refused: why})
		}
		return err
	case len(tally.Left) == 0:
		return seeOther(c, "/corrections?decided="+strconv.Itoa(tally.Decided)+"&signed="+strconv.Itoa(tally.Signed))
	case tally.Decided+tally.Signed == 0:
		c.Status(fiber.StatusConflict)
	}
	return h.corrections(c, views.CorrectionQueue{Tally: tally})
}

const noCorrectionTicked models.Code = "no_correction_ticked"
