package handlers

import (
	"context"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/db/paging"
	"relevo/internal/desk/entity"
	"relevo/internal/gateway/receive"
	"relevo/models"
	"relevo/views"
)

const usualKind = "order"

// Orders lists entities: orders if there are any, unless the address names another kind.
func (h *Handlers) Orders(c *fiber.Ctx) (err error) {
	p, reader := h.parameters(c), h.entities(c)
	filter, request := p.entityFilter(), p.page()
	if p.err != nil {
		return p.err
	}
	list := views.OrderList{Milestones: reader.Config.Milestones(), Watched: len(reader.Config.Deadlines) > 0}
	if list.Kinds, err = reader.Kinds(); err != nil {
		return err
	}
	switch at := slices.Index(list.Kinds, usualKind); {
	case filter.Kind == views.AllKinds:
		filter.Kind = ""
	case filter.Kind != "":
	case at >= 0 || len(list.Kinds) == 0:
		filter.Kind = usualKind
	case len(list.Kinds) == 1:
		filter.Kind = list.Kinds[0]
	}
	if at := slices.Index(list.Kinds, usualKind); at > 0 {
		list.Kinds = slices.Insert(slices.Delete(list.Kinds, at, at+1), 0, usualKind)
	}
	if wantsCSV(c) {
		return h.entityExport(filter).send(h, c)
	}
	list.Kind = filter.Kind
	if list.Page, err = reader.List(filter, request); err != nil {
		return err
	}
	if list.Rereading, err = receive.Rereading(reader.DB); err != nil {
		return err
	}
	return h.render(c, views.Orders(list))
}

// entityFilter gives the page and the API the same filters.
func (p *parameters) entityFilter() entity.Filter {
	return entity.Filter{
		Search: p.text("q"), Kind: p.text("kind"), State: oneOf(p, "state", models.EntityStates...),
		Milestone: p.text("milestone"), Lacks: p.text("lacks"), Late: p.flag("late"), Deadline: p.text("deadline"),
		Since: p.since(), Until: p.time("to"),
	}
}

// entityExport has a column for each milestone, and two for each system.
func (h *Handlers) entityExport(filter entity.Filter) export[*entity.Record] {
	milestones, systems := h.Config().Milestones(), h.names().Systems
	return export[*entity.Record]{
		name:   "orders",
		titles: []string{"field.order", "field.customer", "field.amount", "field.currency", "field.state", "orders.late", "field.received", "field.entity"},
		moreTitles: func(s sheet) []string {
			titles := each(milestones, func(name string) string { return views.MilestoneName(s.Locale, name) })
			for _, system := range each(systems, s.System) {
				titles = append(titles, system, system+": "+s.T("card.reference"))
			}
			return titles
		},
		read: func(ctx context.Context, request paging.Request) (paging.Page[*entity.Record], error) {
			return h.entityReader(ctx).List(filter, request)
		},
		row: func(s sheet, r *entity.Record) []string {
			late := each(r.Late(), func(d entity.Deadline) string { return views.MilestoneName(s.Locale, d.Reach) })
			cells := append(s.order(r.Labels), views.StateName(s.Locale, r), strings.Join(late, ", "), s.time(r.CreatedAt), r.Name)
			if cells[0] == "" {
				cells[0] = models.IDOf(r.Name)
			}
			for _, name := range milestones {
				cells = append(cells, s.time(r.ReachedAt(name)))
			}
			for _, system := range systems {
				cells = append(cells, s.T("presence."+string(r.In(system).State)), r.In(system).Reference)
			}
			return cells
		},
	}
}

func (h *Handlers) entities(c *fiber.Ctx) entity.Reader { return h.entityReader(c.UserContext()) }

func (h *Handlers) entityReader(ctx context.Context) entity.Reader {
	return entity.Reader{DB: h.DB.WithContext(ctx), Key: h.Key, Config: h.Config()}
}
