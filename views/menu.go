package views

import (
	"context"
	"strings"

	"relevo/internal/paging"
)

type menuItem struct {
	path, icon, label string
	count             paging.Count
	tone              tone
}

func menu(ctx context.Context) []menuItem {
	counts := frame(ctx).Counts
	return []menuItem{
		{path: "/", icon: "overview", label: t(ctx, "overview.title")},
		{path: "/trace", icon: "trace", label: t(ctx, "trace.title")},
		{path: "/events", icon: "events", label: t(ctx, "events.title")},
		{path: "/dead-letters", icon: "letter", label: t(ctx, "letters.title"), count: counts.DeadLetters, tone: bad},
		{path: "/corrections", icon: "correction", label: t(ctx, "menu.corrections"), count: counts.Corrections, tone: info},
		{path: "/reconciliations", icon: "compare", label: t(ctx, "menu.reconciliations")},
		{path: "/receiver", icon: "received", label: t(ctx, "menu.receiver")},
		{path: "/systems", icon: "system", label: t(ctx, "systems.title"), count: counts.FailingSystems, tone: warn},
	}
}

func (m menuItem) holds(path string) bool {
	return path == m.path || strings.HasPrefix(path, m.path+"/")
}
