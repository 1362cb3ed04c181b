package drills

import (
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	"relevo/internal/demo/drill"
	"relevo/views"
	"relevo/views/i18n"
)

func told(report drill.Report) string { return views.DrillText(i18n.English(), report) }

func TestEveryDrillPasses(t *testing.T) {
	t.Parallel()
	var ended sync.Map
	if err := Run(t.Context(), drill.Names, func(r drill.Report) { ended.Store(r.Name, r) }); err != nil {
		t.Fatal(err)
	}
	for _, name := range drill.Names {
		last, _ := ended.Load(name)
		if report := last.(drill.Report); report.State != drill.Passed || strings.Contains(told(report), i18n.Missing) {
			t.Error(told(report))
		}
	}
}

func TestADrillFailsWhenTheConfigBreaksItsPromise(t *testing.T) {
	t.Parallel()
	databases, err := startDatabases(t.Context(), slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := databases.remove(); err != nil {
			t.Error(err)
		}
	})
	const lookup = `lookup: {path: /orders, query: {ref: \(.order_number)}, found: .items}`
	for _, c := range []struct{ drill, guard, instead, caughtBy string }{
		{"lost-answer", lookup, "repeatable: true", "erp_orders"},
		{"out-of-order", "late: skip", "late: deliver", "erp_total"},
		{"duplicates", "provider: shopify", "provider: shopify\n    event: {id: now | tostring}", "told_accepted"},
		{"incompatible", "order_number, total_price]", "order_number]", "answer"},
	} {
		t.Run(c.drill, func(t *testing.T) {
			t.Parallel()
			report := play(t.Context(), databases, c.drill, strings.Replace(configText, c.guard, c.instead, 1), func(drill.Report) {})
			caught := slices.ContainsFunc(report.Steps, func(s drill.Step) bool { return s.Says == c.caughtBy && s.Failed() })
			if report.State != drill.Failed || !caught {
				t.Errorf("%s should have failed:\n%s", c.caughtBy, told(report))
			}
		})
	}
}
