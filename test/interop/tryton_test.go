//go:build interop

package interop

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"relevo/internal/gateway/receive"
	"relevo/models"
	. "relevo/test/apptest"
)

const orderCount = 200

func TestTryton(t *testing.T) {
	x := newTrial(t, "tryton")
	x.Env["TRYTON_USER"], x.Env["TRYTON_PASSWORD"], x.Env["SHOPIFY_TOKEN"] = "admin", "a password with ñ & more", "shop-token"
	x.serve()
	erp, orders := newTryton(x), makeOrders(orderCount)
	x.System("SHOPIFY_API_URL", orders.answer)
	x.Env["TRYTON_URL"] = x.System("PROXY", erp.cutOneInFive).URL + "/erp"
	// Only the waits are shorter, and the schedule is left to the test.
	x.Start(x.recipe("settle: 2m", "settle: 1s\n    retry: {first: 100ms}", `schedule: "@hourly"`, "grace: 0s"))

	sends := slices.Concat(orders, orders, orders)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(sends), func(i, j int) { sends[i], sends[j] = sends[j], sends[i] })
	for _, order := range sends {
		Equal(t, "the receiver's answer", x.Post("shop", toJSON(order)).Status, 200)
	}
	for done := 10; done <= orderCount; done += 10 {
		x.Await("more orders to end", func() bool { return x.Count("events WHERE state <> 'waiting'") >= done })
	}
	Equal(t, "orders done", x.Count("events WHERE state = 'done'"), orderCount)
	erp.agreesWith(orders)
	Equal(t, "customers", len(call[[]int](erp, "party.party.search", `[["code", "like", "shopify-%"]], 0, null, null`)), customerCount)
	inDoubt := x.Count("steps WHERE name = 'sale' AND reason->>'code' = ?", models.FoundAfterward)
	Equal(t, "sales found after their answer was cut", inDoubt, orderCount/5)
	t.Logf("%d answers were cut", x.Count("attempts WHERE meaning = 'unknown'"))

	reconcile := func(want string) (pending []models.Correction) {
		t.Helper()
		Equal(t, "starting a run", x.API(models.Support, "POST /reconciliations/orders/runs", "").Status, 202)
		x.Await("the run to end", func() bool { return x.Count("runs WHERE state = 'running'") == 0 })
		Equal(t, "runs that fell short", x.Count("runs WHERE state <> 'complete' OR compared <> ? OR in_transit > 0", orderCount), 0)
		x.Must(x.DB.Where("state = 'pending'").Order("key").Find(&pending).Error)
		var found []string
		for _, c := range pending {
			found = append(found, string(c.Kind)+" "+c.Key)
		}
		Equal(t, "what the run found", strings.Join(found, ", "), want)
		return pending
	}
	approve := func(pending []models.Correction) {
		t.Helper()
		for _, c := range pending {
			Equal(t, "approving", x.API(models.Manager, fmt.Sprintf("POST /corrections/%d/approve", c.ID), `{"reason": "checked"}`).Status, 200)
		}
		x.Await("the corrections to end", func() bool { return x.Count("corrections WHERE state = 'approved'") == 0 })
	}
	reconcile("")

	sales := erp.sales()
	for _, reference := range []string{"1003", "1077", "1200"} {
		call[any](erp, "sale.sale.delete", fmt.Sprintf("[%d]", sales[reference].ID))
	}
	call[any](erp, "sale.line.write", fmt.Sprintf(`[%d], {"quantity": 99}`, sales["1010"].Lines[0]))
	call[any](erp, "sale.line.write", fmt.Sprintf(`[%d], {"unit_price": "0.01"}`, sales["1120"].Lines[0]))
	call[any](erp, "sale.line.delete", fmt.Sprintf(`[%d]`, sales["1150"].Lines[1]))
	erp.endSessions()

	pending := reconcile("missing 1003, different 1010, missing 1077, different 1120, different 1150, missing 1200")
	approve(pending)
	Equal(t, "corrections applied", x.Count("corrections WHERE state = 'applied'"), len(pending))
	erp.agreesWith(orders)
	reconcile("")

	confirmed := sales["1001"]
	call[any](erp, "sale.line.write", fmt.Sprintf(`[%d], {"quantity": 99}`, confirmed.Lines[0]))
	call[any](erp, "sale.sale.quote", fmt.Sprintf("[%d]", confirmed.ID))
	call[any](erp, "sale.sale.confirm", fmt.Sprintf("[%d]", confirmed.ID))
	approve(reconcile("different 1001"))
	Equal(t, "refused repairs of a confirmed sale", x.Count("corrections WHERE state = 'failed'"), 1)
	Equal(t, "its lines", toJSON(erp.sales()["1001"].Lines), toJSON(confirmed.Lines))

	unknown := x.Send(smallOrder(1, "A customer", "OIL"))
	x.Parks(unknown, models.RowMissing)
	Equal(t, "adding its row", x.API(models.Support, "PUT /tables/skus/rows/OIL", `{"product": "ACE-PIC-500"}`).Status/100, 2)
	x.Await("the order that waited for its SKU", func() bool { return x.Delivery(unknown).State == models.Done })
	cancel := func(id int) string {
		body := strings.Replace(smallOrder(id, "A customer"), "{", `{"cancelled_at": "2027-01-15T12:00:00Z", `, 1)
		return x.Outcome(x.Deliver(x.Sign(x.Node, "shop", receive.Pasted{Type: "orders/cancelled", Body: []byte(body)})), 200, "accepted")
	}
	x.Ends(cancel(1), models.Done)
	Equal(t, "cancelled sales", len(call[[]int](erp, "sale.sale.search", `[["state", "=", "cancelled"]], 0, null, null`)), 1)
	x.Parks(cancel(1001), models.Refused) // it has been confirmed
	Equal(t, "polls for shipments that failed", x.Count("passes WHERE state = 'failed'"), 0)
	refused := x.Parks(x.Send(strings.Replace(smallOrder(2, "A customer", "SHIPPING"), `"quantity": 1`, `"quantity": 1.5`, 1)), models.Refused)
	Contains(t, "an error inside a 200", refused.Reason.Args["detail"], "Quantity")

	t.Run("set up in the browser", func(t *testing.T) { setUpInBrowser(t, erp) })
}

func (e *tryton) agreesWith(orders shop) {
	e.T.Helper()
	got, want := map[string]string{}, map[string]string{}
	for reference, sale := range e.sales() {
		got[reference] = fmt.Sprint(sale.Total.Decimal, " in ", len(sale.Lines), " lines for ", sale.Party.Name)
	}
	for _, order := range orders {
		want[fmt.Sprint(order.ID)] = fmt.Sprint(order.Total, " in ", len(order.Lines)+1, " lines for ", order.Address.Name)
	}
	if !maps.Equal(got, want) {
		e.T.Fatalf("Tryton has\n%v\nwant\n%v", got, want)
	}
}
