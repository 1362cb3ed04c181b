package handlers

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/gofiber/fiber/v2"

	"relevo/internal/db/paging"
	"relevo/models"
	"relevo/views"
)

const noMatchTicked models.Code = "no_match_ticked"

// Matches shows the records that are probably the same, side by side.
func (h *Handlers) Matches(c *fiber.Ctx) error { return h.matches(c, nil) }

func (h *Handlers) matches(c *fiber.Ctx, refused *models.Reason) error {
	page, err := h.listMatches(c)
	if err != nil {
		return err
	}
	return h.render(c, views.ProbableMatches(page, h.Reconcile.Describe, c.QueryInt("decided"), refused))
}

func (h *Handlers) listMatches(c *fiber.Ctx) (paging.Page[models.Match], error) {
	p := h.parameters(c)
	name, request := p.text("reconciliation"), p.page()
	if p.err != nil {
		return paging.Page[models.Match]{}, p.err
	}
	return h.Reconcile.Matches(c.UserContext(), name, request)
}

// DecideMatches links those that were ticked, or tells them apart. Any that are refused stay on the page.
func (h *Handlers) DecideMatches(c *fiber.Ctx) error {
	var ids []int64
	for _, ticked := range c.Request().PostArgs().PeekMulti("match") {
		if id, ok := parseID(string(ticked)); ok && len(ids) < paging.MaxLimit && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return h.matches(c, formRefusal(c, models.Invalid(models.Because(noMatchTicked))))
	}
	refusals, err := h.Reconcile.DecideMatches(c.UserContext(), actor(c), ids, c.FormValue("decision") == "link", c.FormValue("reason"))
	if len(refusals) > 0 {
		err = refusals[slices.Min(slices.Collect(maps.Keys(refusals)))]
	}
	if err == nil {
		return seeOther(c, views.MatchesPath+"?decided="+strconv.Itoa(len(ids)))
	}
	if why := formRefusal(c, err); why != nil {
		return h.matches(c, why)
	}
	return err
}

type matchJSON struct {
	ID             int64            `json:"id,string"`
	Reconciliation string           `json:"reconciliation"`
	Key            string           `json:"key"`
	Entity         string           `json:"entity"`
	CopyKey        string           `json:"copy_key"`
	Reference      string           `json:"reference"`
	Why            []models.Sign    `json:"why"`
	Rivals         bool             `json:"rivals"`
	Fields         []differenceJSON `json:"fields"`
}

// APIMatches lists the probable matches that wait for a manager.
func (h *Handlers) APIMatches(c *fiber.Ctx) error {
	if err := onlyFilters(c, "reconciliation"); err != nil {
		return err
	}
	page, err := h.listMatches(c)
	if err != nil {
		return err
	}
	return c.JSON(listOf(page, func(m models.Match) matchJSON {
		fields := each(m.Differences, func(d models.Difference) differenceJSON { return differenceJSON{d.Field, d.Truth, d.Copy} })
		return matchJSON{m.ID, m.Reconciliation, m.Key, m.Entity, m.CopyKey, m.Reference, m.Signs, m.Rivals, fields}
	}))
}

// APILinkMatch says that a match is one record.
func (h *Handlers) APILinkMatch(c *fiber.Ctx) error { return h.apiDecideMatch(c, true) }

// APIRefuseMatch says that it is two.
func (h *Handlers) APIRefuseMatch(c *fiber.Ctx) error { return h.apiDecideMatch(c, false) }

func (h *Handlers) apiDecideMatch(c *fiber.Ctx, same bool) error {
	id, err := pathID(c)
	if err != nil {
		return err
	}
	var asked struct {
		Reason string `json:"reason"`
	}
	if err := readJSON(c, &asked); err != nil {
		return err
	}
	refusals, err := h.Reconcile.DecideMatches(c.UserContext(), actor(c), []int64{id}, same, asked.Reason)
	if err = cmp.Or(err, refusals[id]); err != nil {
		return err
	}
	return c.SendStatus(fiber.StatusNoContent)
}
