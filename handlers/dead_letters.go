package handlers

import (
	"cmp"
	"context"
	"strconv"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/db/paging"
	"relevo/internal/desk/deadletter"
	"relevo/internal/desk/health/overview"
	"relevo/models"
	"relevo/views"
)

// DeadLetters lists dead letters: the open ones, unless others are asked for.
func (h *Handlers) DeadLetters(c *fiber.Ctx) (err error) {
	p, ctx := h.parameters(c), c.UserContext()
	filter, request := p.letterFilter(models.LetterOpen), p.page()
	if p.err != nil {
		return p.err
	}
	if wantsCSV(c) {
		return h.letterExport(filter).send(h, c)
	}
	list := views.LetterList{Names: h.names(), Open: filter.State == models.LetterOpen}
	if list.Letters, err = deadletter.List(ctx, h.DB, filter, request); err != nil {
		return err
	}
	if list.Owners, err = deadletter.OwnersInUse(ctx, h.DB, h.Config()); err != nil {
		return err
	}
	if list.Count, err = paging.CountOf(filter.Query(h.DB.WithContext(ctx))); err != nil {
		return err
	}
	if list.Open && filter.Cause == "" && request.Cursor == "" {
		if list.Groups, err = deadletter.Groups(ctx, h.DB, filter); err != nil {
			return err
		}
	}
	if list.Open && request.Cursor == "" {
		if list.Awaited, err = h.tables(c).Awaited(ctx, filter, nil); err != nil {
			return err
		}
	}
	if list.Config = h.Config(); len(list.Letters.Items) == 0 {
		if list.Attention, err = overview.ReadAttention(h.DB.WithContext(ctx), list.Config); err != nil {
			return err
		}
	}
	running, err := h.bulk().List(ctx, models.BulkRunning, paging.Request{Limit: 3})
	if list.Running = running.Items; err != nil {
		return err
	}
	return h.render(c, views.DeadLetters(list))
}

// letterFilter gives the page, the API and bulk actions the same filters.
func (p *parameters) letterFilter(usual models.LetterState) deadletter.Filter {
	filter := deadletter.Filter{
		ID:         parse(p, "id", parseID),
		Cause:      oneOf(p, "cause", models.Causes...),
		Owner:      p.text("owner"),
		Source:     p.text("source"),
		System:     p.text("system"),
		Entity:     p.text("entity"),
		Awaits:     p.text("awaits"),
		Superseded: p.flag("superseded"),
		Since:      p.since(),
	}
	if p.text("state") != "all" {
		filter.State = cmp.Or(oneOf(p, "state",
			models.LetterOpen, models.LetterReplayed, models.LetterResolved, models.LetterDiscarded), usual)
	}
	if filter.Owner == "me" { // which keeps the reader's e-mail address out of the URL
		filter.Owner = actor(p.c).Name
	}
	return filter
}

func (h *Handlers) letterExport(filter deadletter.Filter) export[deadletter.Listed] {
	return export[deadletter.Listed]{
		name: "dead-letters",
		titles: []string{
			"field.order", "field.customer", "field.amount", "field.currency", "letters.cause", "letters.what", "field.state",
			"field.system", "field.source", "field.owner", "letter.set_aside", "letter.title", "field.event", "field.entity",
		},
		read: func(ctx context.Context, request paging.Request) (paging.Page[deadletter.Listed], error) {
			return deadletter.List(ctx, h.DB, filter, request)
		},
		row: func(s sheet, l deadletter.Listed) []string {
			return append(s.order(l.Labels),
				s.T("cause."+string(l.Cause)), s.Reason(&l.Reason), s.T("letter_state."+string(l.State)),
				s.System(l.System), s.Source(l.Source), l.Owner, s.time(l.CreatedAt), strconv.FormatInt(l.ID, 10), l.EventID.String(), l.Entity)
		},
	}
}

// order is the number, customer, amount and currency that open a row.
func (s sheet) order(labels map[string]string) []string {
	return []string{labels["number"], labels["customer"], s.Decimals(labels["amount"]), labels["currency"]}
}
