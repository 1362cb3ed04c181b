package link_test

import (
	"fmt"
	"strings"
	"testing"

	"relevo/internal/desk/entity/link"
	"relevo/models"
	. "relevo/test/apptest"
)

func TestALinkClosesTheLetterAndAllElseGoesOnWithItsID(t *testing.T) {
	w := start(t, shop)
	id, letter := w.refused(1)
	refund := w.Send(Order("refunded", 1, 2))
	w.typeIn(1, "77")

	made := w.link(1, "orders", "77", 200)
	Contains(t, "the link", made, `"checked":true`)
	Equal(t, "the answer to asking again", w.link(1, "orders", "77", 200)[:40], made[:40])
	w.Ends(id, models.Done)
	w.Ends(refund, models.Done)
	w.Act(models.Support, letter, "replay", "", 409)
	w.Ends(w.Send(Order("created", 1, 3)), models.Done)
	w.Ends(w.Send(Order("paid", 1, 4)), models.Done)

	Equal(t, "the ERP's calls", w.erp.Routes(), "POST /customers, POST /orders, GET /orders, GET /orders, POST /orders/77/refunds")
	Equal(t, "what the CRM holds", w.crm.Bodies(), `{"order":77}`)
	Equal(t, "the record", w.record("77"), "order:1 there 77 booked")
	Equal(t, "audit records", w.Count("audit_records WHERE action = 'link.make' AND actor = 'support@example.com' AND reason = 'typed in'"), 1)
	Contains(t, "the trace", w.call("GET /trace?q=77", "", 200), "support@example.com linked it to 77 in the ERP")
	Contains(t, "the list", w.call("GET /links?entity=order:1&flow=orders&system=erp&undone=false", "", 200), `"reference":"77"`)
}

func TestALinkSparesTheWaitForASystem(t *testing.T) {
	w := start(t, unlooked)
	w.API(models.Admin, "POST /systems/erp/pause", "")
	id := w.Send(Order("created", 1, 1))
	Contains(t, "the link", w.link(1, "orders", "H-1", 200), `"checked":false`, "no_lookup")
	w.Ends(id, models.Done)
	Equal(t, "what the CRM holds", w.crm.Bodies(), `{"order":"H-1"}`)

	w.API(models.Admin, "POST /systems/erp/resume", "")
	w.Ends(w.Send(Order("created", 2, 1)), models.Done)
	Equal(t, "the ERP's calls, for an order of the same customer", w.erp.Routes(), "POST /customers, POST /orders")
}

func TestALaterStepGetsWhatTheLookupFinds(t *testing.T) {
	w := start(t, strings.Replace(shop, "{order: $steps.order.id}", "{order: $refs.erp, series: $steps.order.series}", 1))
	id, _ := w.refused(1)
	w.typeIn(1, `"H-1"`)
	w.link(1, "orders", "h-1", 200)
	w.Ends(id, models.Done)
	Equal(t, "what the CRM holds", w.crm.Bodies(), `{"order":"H-1","series":"B"}`)
}

func TestWhatWasParkedOrSkippedForWantOfTheFlowGoesOn(t *testing.T) {
	w := start(t, strings.Replace(unlooked, "within: 1h", "within: 1s", 1))
	_, letter := w.refused(1)
	w.Act(models.Support, letter, "discard", `{"reason": "by hand"}`, 200)
	skipped, parked := w.Send(Order("refunded", 1, 2)), w.Send(Order("refunded", 2, 1))
	w.Ends(skipped, models.Skipped)
	w.Parks(parked, models.OutOfOrder)

	w.link(1, "orders", "H-1", 200)
	w.Ends(skipped, models.Done)
	w.link(2, "orders", "H-2", 200)
	w.Ends(parked, models.Done)
	Equal(t, "the ERP's calls", w.erp.Routes(), "POST /customers, POST /orders, POST /orders/H-1/refunds, POST /orders/H-2/refunds")
	Equal(t, "the discarded order", w.record("H-1"), "order:1 there H-1 booked")
}

func TestALinkComesBeforeAnyEventAndOutlastsRetentionAndRenames(t *testing.T) {
	w := start(t, shop)
	Contains(t, "the link", w.link(1, "orders", "H-1", 200), "nothing_to_look_by")
	w.Ends(w.Send(Order("refunded", 1, 1)), models.Done)
	Equal(t, "the record", w.record("H-1"), "order:1 there H-1 booked")

	w.purge("10 years", "events")
	w.Reload(strings.NewReplacer("  orders:\n", "  sales:\n    was: [orders]\n", "flow: orders", "flow: sales",
		"erp: {url", "odoo: {was: [erp], url", "system: erp", "system: odoo", "$refs.erp", "$refs.odoo").Replace(shop))
	w.Ends(w.Send(Order("refunded", 1, 2)), models.Done)
	w.Ends(w.Send(Order("paid", 1, 3)), models.Done)
	w.Ends(w.Send(Order("created", 1, 4)), models.Done)
	Equal(t, "the ERP's calls", w.erp.Routes(), "POST /orders/H-1/refunds, POST /orders/H-1/refunds")
	Contains(t, "the list", w.call("GET /links?flow=sales&system=odoo", "", 200), "H-1")
}

func TestALaterChangeGoesToTheLinkedRecord(t *testing.T) {
	w := start(t, strings.Replace(unlooked, "      - {name: sale,", `      - {name: update, system: erp, method: PUT, path: '/orders/\($refs.erp)'}`+"\n      - {name: sale,", 1))
	id, _ := w.refused(1)
	w.link(1, "orders", "H-1", 200)
	w.Ends(id, models.Done)
	w.Ends(w.Send(Order("created", 1, 2)), models.Done)
	Equal(t, "the ERP's calls", w.erp.Routes(), "POST /customers, POST /orders, PUT /orders/H-1")
}

func TestALaterRefundIsNeitherSwallowedNorSentUnasked(t *testing.T) {
	w := start(t, shop)
	w.Ends(w.Send(Order("created", 1, 1)), models.Done)
	w.link(1, "refunds", "R-1", 200)
	Equal(t, "the record", w.record("order:1"), "order:1 there SO-1 booked")

	id := w.Send(Order("refunded", 1, 2))
	letter := w.Parks(id, models.OutcomeUnknown)
	Equal(t, "refunds", len(w.erp.Calls("POST /orders/")), 0)
	w.Act(models.Manager, letter, "replay", `{"not_applied": true, "reason": "it is another"}`, 200)
	w.Ends(id, models.Done)
	Equal(t, "refunds", len(w.erp.Calls("POST /orders/SO-1/refunds")), 1)
}

func TestALinkBringsNoCancelledOrderToOtherSystems(t *testing.T) {
	w := start(t, strings.Replace(unlooked, "      aliases:", "      milestones: {cancelled: '.type == \"cancelled\"'}\n      aliases:", 1))
	id, _ := w.refused(1)
	w.Send(Order("cancelled", 1, 2))
	w.link(1, "orders", "H-1", 200)
	w.Ends(id, models.Skipped)
	Equal(t, "the CRM's calls", w.crm.Routes(), "")
}

func TestWhatALinkIsRefusedFor(t *testing.T) {
	w := start(t, shop)
	w.Ends(w.Send(Order("created", 1, 1)), models.Done)
	w.refused(2)
	Contains(t, "another order's id", w.link(2, "orders", "SO-1", 409), "Order A-1 (order:1)")
	Contains(t, "another order's id, misspelt", w.link(3, "orders", "so 01", 409), "order:1")
	Contains(t, "absence", w.link(2, "orders", "H-2", 409), "does not have it")
	w.typeIn(2, `"H-9"`)
	Contains(t, "another id", w.link(2, "orders", "H-2", 409), "has it as H-9 and not as H-2")
	for _, remark := range []string{"no lo sé", "ninguno", "?", " "} {
		w.link(3, "orders", remark, 422)
	}
	w.link(3, "nowhere", "H-3", 422)
	w.call("POST /links", `{"entity": "3", "flow": "orders", "system": "erp", "reference": "H-3", "reason": "x"}`, 422)
	w.call("POST /links", `{"entity": "order:3", "flow": "paid", "system": "crm", "reference": "H-3", "reason": "x"}`, 422)
	w.call("POST /links", `{"entity": "order:3", "flow": "orders", "system": "erp", "reference": "H-3"}`, 422)
	Equal(t, "links", w.Count("links"), 0)

	w.set(func() { w.found = &Reply{Status: 404, Body: "<html>Not here</html>"} })
	Contains(t, "a lookup that fails", w.link(2, "orders", "H-9", 200), `"checked":false`, "got no clear answer")
	Contains(t, "a second id", w.link(2, "orders", "H-8", 409), "already linked to H-9")
}

func TestNoLinkIsMadeWhileTheRecordMayBeOnItsWay(t *testing.T) {
	w := start(t, unlooked)
	release := make(chan struct{})
	w.erp.Answer(func(c Call) Reply {
		<-release
		return w.serve(c)
	})
	w.Send(Order("paid", 1, 1))
	w.erp.AwaitCalls(1)
	defer close(release)
	Contains(t, "the refusal", w.link(1, "paid", "H-1", 409), "link_busy")
}

func TestUndoingRestoresTheLetterAndSaysWhatStaysSent(t *testing.T) {
	w := start(t, unlooked)
	id, _ := w.refused(1)
	w.link(1, "orders", "H-1", 200)
	w.Ends(id, models.Done)

	undone := w.undo()
	Contains(t, "the answer", undone, `"step":"sale","system":"crm"`)
	Equal(t, "the answer to undoing it again", w.undo(), undone)
	letter := w.Parks(id, models.Unlinked)
	Equal(t, "the record", w.record("order:1"), "order:1 not_sure")
	Contains(t, "the trace", w.call("GET /trace?q=order:1", "", 200), "no way to look for it")
	Equal(t, "a search for the id", w.record("H-1"), "0 found")
	refund := w.Send(Order("refunded", 1, 2))
	w.Await("the refund to wait", func() bool { return w.Delivery(refund).Wait == models.WaitAfter })
	Equal(t, "tries to create it", w.creates(), 1)

	w.Replay(letter)
	w.Ends(refund, models.Done)
	Equal(t, "the ERP's calls", w.erp.Routes(), "POST /customers, POST /orders, POST /orders, POST /orders/SO-1/refunds")
	Equal(t, "sales", len(w.crm.Calls("")), 1)
}

func TestUndoingBringsDoubtBackAndTheRightLinkEndsIt(t *testing.T) {
	w := start(t, unlooked)
	w.crm.Answer(InTurn(Reply{Status: 422}, Reply{}))
	id, _ := w.stopped(1, Reply{Status: 500}, models.OutcomeUnknown)
	w.link(1, "orders", "H-1", 200)
	w.Parks(id, models.Refused) // by the CRM

	w.undo()
	w.Act(models.Support, w.Parks(id, models.OutcomeUnknown), "replay", "", 409)
	w.link(1, "orders", "H-2", 200)
	w.Ends(id, models.Done)
	Equal(t, "tries to create it", w.creates(), 1)
	Equal(t, "the CRM's calls", w.crm.Bodies(), `{"order":"H-1"} {"order":"H-2"}`)
}

func TestUndoingGivesTheFormerIDBack(t *testing.T) {
	w := start(t, unlooked)
	w.Ends(w.Send(Order("created", 1, 1)), models.Done)
	w.link(1, "orders", "H-1", 200)
	Equal(t, "the record", w.record("order:1"), "order:1 there H-1 booked")
	w.undo()
	Equal(t, "the record", w.record("order:1"), "order:1 there SO-1 booked")
}

func TestAnUndoneIDDoesNotComeBackAfterRetention(t *testing.T) {
	t.Parallel()
	for gone, c := range map[string]struct {
		age     string
		creates int
	}{"event_bodies": {"40 days", 2}, "events": {"10 years", 1}} {
		t.Run(gone, func(t *testing.T) {
			w := start(t, unlooked)
			id, _ := w.refused(1)
			w.link(1, "orders", "H-1", 200)
			w.Ends(id, models.Done)
			w.purge(c.age, gone)
			w.undo()
			Equal(t, "letters with no data to replay", w.Count("dead_letters WHERE state = 'open'"), 0)
			w.Ends(w.Send(Order("paid", 1, 2)), models.Done)
			Equal(t, "a search for the id", w.record("H-1"), "0 found")
			Equal(t, "tries to create it", w.creates(), c.creates)
		})
	}
}

func TestManyAreLinkedWithNoLookup(t *testing.T) {
	w := start(t, shop)
	id, _ := w.refused(1)
	looks := len(w.erp.Calls("GET"))
	requests := []link.Request{}
	for n := 1; n <= 2*link.BatchSize; n++ {
		requests = append(requests, link.Request{Entity: fmt.Sprint("order:", n), Flow: "orders", System: "erp", Reference: fmt.Sprint("H-", n), Reason: "matched"})
	}
	requests[2].Reference, requests[3].Flow, requests[link.BatchSize].Reference = "H-2", "nowhere", "H-1"

	desk := link.Desk{DB: w.DB, Key: w.Node.Key, Config: w.Node.Config(), By: models.Actor{Name: "Ana", Role: models.Manager}}
	outcomes, err := desk.MakeAll(t.Context(), requests)
	w.Must(err)
	var refused []int
	for i, outcome := range outcomes {
		if outcome.Refusal != nil {
			refused = append(refused, i)
		}
	}
	Equal(t, "those refused", fmt.Sprint(refused), fmt.Sprint([]int{2, 3, link.BatchSize}))
	w.Ends(id, models.Done)
	w.Ends(w.Send(Order("refunded", 900, 1)), models.Done)
	Equal(t, "refunds", len(w.erp.Calls("POST /orders/H-900/refunds")), 1)
	Equal(t, "lookups", len(w.erp.Calls("GET")), looks)
	Equal(t, "audit records", w.Count("audit_records WHERE action = 'link.make'"), len(requests)-3)
}

func TestItDidHappenIsCheckedAsALinkIs(t *testing.T) {
	w := start(t, shop)
	w.Ends(w.Send(Order("created", 1, 1)), models.Done)
	w.set(func() { w.found = &Reply{Status: 400} })
	id, letter := w.stopped(2, Reply{Status: 500}, models.OutcomeUnknown)
	resolve := func(reference string, status int) string {
		return w.Act(models.Support, letter, "resolve", fmt.Sprintf(`{"reason": "seen", "result": {"id": %q}}`, reference), status).Body
	}
	Contains(t, "another order's id", resolve("SO-1", 409), "Order A-1")
	Contains(t, "a remark", resolve("no lo sé", 422), "does not look like an id")
	w.set(func() { w.found = nil })
	Contains(t, "absence", resolve("H-2", 409), "does not have it")
	w.typeIn(2, `"H-2"`)
	Contains(t, "another id", resolve("H-3", 409), "has it as H-2")
	resolve("H-2", 200)
	w.Ends(id, models.Done)
	Equal(t, "what the CRM holds", w.crm.Bodies(), `{"order":"SO-1"} {"order":"H-2"}`)
}
