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
}

func menu(ctx context.Context) []menuItem {
	counts := frame(ctx).Counts
	items := []menuItem{
		{path: "/", icon: "overview", label: t(ctx, "overview.title")},
		{path: "/orders", icon: "trace", label: t(ctx, "entities.order")},
		{path: "/events", icon: "events", label: t(ctx, "events.title")},
		{path: "/dead-letters", icon: "letter", label: t(ctx, "letters.title"), count: counts.DeadLetters, tone: bad},
		{path: "/corrections", icon: "correction", label: t(ctx, "menu.corrections"), count: counts.Corrections, tone: info},
		{path: "/reconciliations", icon: "compare", label: t(ctx, "menu.reconciliations")},
		{path: "/receiver", icon: "received", label: t(ctx, "menu.receiver")},
		{path: "/systems", icon: "system", label: t(ctx, "systems.title"), count: counts.FailingSystems, tone: warn},
		{path: "/alerts", icon: "alert", label: t(ctx, "alerts.title"), count: counts.Alerts, tone: bad},
		{path: "/drills", icon: "drill", label: t(ctx, "drills.title")},
		{path: "/audit", icon: "audit", label: t(ctx, "audit.title")},
		{path: "/settings", icon: "settings", label: t(ctx, "settings.title")},
	}
	if frame(ctx).Actor.Can(models.Admin) {
		items = append(items, menuItem{path: "/users", icon: "person", label: t(ctx, "users.title")})
	}
	return items
}

// parents places the pages that have no item of their own.
var parents = map[string]string{"impact": "/systems", "runbook": "/alerts", "bulk-actions": "/dead-letters", "attempts": "/orders", "trace": "/orders"}

func (m menuItem) holds(path string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return m.path == "/"+first || m.path == parents[first]
}
