package demo

import (
	"log/slog"
	"testing"

	"relevo/internal/demo/pretend"
	"relevo/models"
	"relevo/test/apptest"
)

func TestTheDrillsPage(t *testing.T) {
	t.Parallel()
	d, err := Start(t.Context(), Options{Listen: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler)})
	must(t, err)
	t.Cleanup(func() { must(t, d.Stop()) })

	support := tour{Demo: d}.signIn(t, models.Support)
	support.NoScripts()
	support.Go("/drills")
	support.Follow("Throttled")
	apptest.Equal(t, "the shop's fault", d.Shop.Fault().Kind, pretend.Throttled)
	support.Follow("Heal")
	apptest.Equal(t, "the shop's fault, once healed", d.Shop.Fault(), pretend.Fault{})

	orders := len(d.ERP.Orders())
	manager := tour{Demo: d}.signIn(t, models.Manager)
	manager.Go("/drills")
	manager.TabTo("The ERP saves an order")
	manager.Enter()
	manager.Awaits("The drill passed.")
	manager.Shows("Copies of order 1001 in the ERP Expected 1 Found 1")
	apptest.Equal(t, "orders in the demo's own ERP", len(d.ERP.Orders()), orders)
	manager.Go("/audit")
	manager.Shows("manager@example.com started drills.", "support@example.com healed a pretend system.")
}
