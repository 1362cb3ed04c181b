package views

import (
	"context"
	"strings"

	"relevo/internal/db/paging"
	"relevo/models"
)

type menuItem struct {
	path, icon, label string
	count             paging.Count
	tone              tone
	counts            string // what the count is of, if not of the page's own rows
}

// A menuGroup is the pages of one kind of user.
type menuGroup struct {
	title string
	items []menuItem
}

// menu leaves out the administration for those who can change nothing in it, unless they are there.
func menu(ctx context.Context) []menuGroup {
	f := frame(ctx)
	groups := []menuGroup{
		{t(ctx, "menu.for_support"), []menuItem{
			{path: "/", icon: "overview", label: t(ctx, "overview.title")},
			{path: "/orders", icon: "trace", label: t(ctx, "entities.order"), count: f.Counts.Late, tone: bad, counts: t(ctx, "orders.late")},
			{path: "/dead-letters", icon: "letter", label: t(ctx, "letters.title"), count: f.Counts.DeadLetters, tone: bad},
		}},
		{t(ctx, "menu.for_managers"), []menuItem{
			{path: "/corrections", icon: "correction", label: t(ctx, "menu.corrections"), count: f.Counts.Corrections, tone: info},
			{path: "/reconciliations", icon: "compare", label: t(ctx, "menu.reconciliations")},
			{path: "/audit", icon: "audit", label: t(ctx, "audit.title")},
		}},
		{t(ctx, "menu.for_operators"), []menuItem{
			{path: "/alerts", icon: "alert", label: t(ctx, "alerts.title"), count: f.Counts.Alerts, tone: bad},
			{path: "/systems", icon: "system", label: t(ctx, "systems.title"), count: f.Counts.FailingSystems, tone: warn},
			{path: "/receiver", icon: "received", label: t(ctx, "menu.receiver")},
			{path: "/events", icon: "events", label: t(ctx, "events.title")},
			{path: "/drills", icon: "drill", label: t(ctx, "drills.title")},
		}},
	}
	if f.Config != nil && len(f.Config.Tables) > 0 {
		groups[0].items = append(groups[0].items, menuItem{path: "/tables", icon: "table", label: t(ctx, "tables.title")})
	}
	admin := menuGroup{t(ctx, "menu.for_admins"), []menuItem{{path: "/settings", icon: "settings", label: t(ctx, "settings.title")}}}
	if f.Actor.Can(models.Admin) {
		admin.items = append(admin.items, menuItem{path: "/setup", icon: "setup", label: t(ctx, "setup.title")},
			menuItem{path: "/users", icon: "person", label: t(ctx, "users.title")})
	} else if !admin.items[0].holds(f.Path) {
		return groups
	}
	return append(groups, admin)
}

// parents places the pages that have no item of their own.
var parents = map[string]string{"impact": "/systems", "runbook": "/alerts", "polls": "/receiver", "bulk-actions": "/dead-letters", "attempts": "/orders", "trace": "/orders"}

func (m menuItem) holds(path string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return m.path == "/"+first || m.path == parents[first]
}
