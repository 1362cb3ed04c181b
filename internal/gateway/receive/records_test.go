package receive_test

import (
	"fmt"
	"strings"
	"testing"

	"relevo/internal/ops/retention"
	"relevo/models"
	. "relevo/test/apptest"
)

// sending is source, with a flow that sends what an expression gives.
func sending(keys, json string) string {
	return strings.Replace(source(keys), "repeatable", "json: '"+json+"', repeatable", 1)
}

func wooOrder(key, created, modified string, total int) string {
	return fmt.Sprintf(`{"id": 7, "order_key": %q, "status": "processing", "total": %d,
		"date_created_gmt": "2026-01-15T%s", "date_modified_gmt": "2026-01-15T%s"}`, key, total, created, modified)
}

func purgeEvents(r *Rig) {
	r.Settle()
	r.Exec("UPDATE events SET received_at = now() - interval '10 years'")
	r.Await("the events to be purged", func() bool {
		_, err := retention.Purge(r.T.Context(), r.DB, r.Node.Config())
		r.Must(err)
		return r.Count("events") == 0
	})
}

func TestAChangeBackIsDeliveredAndARepeatIsNot(t *testing.T) {
	r, erp := start(t, sending("provider: woocommerce, "+secret, ".total // $event.type"))
	send := func(eventType, body, outcome string) {
		t.Helper()
		r.Outcome(topic(r, "order."+eventType, body), 200, outcome)
		r.Settle()
	}
	ten, twenty, later := wooOrder("k", "12:00:00", "12:00:00", 10), wooOrder("k", "12:00:00", "12:00:00", 20), wooOrder("k", "12:00:00", "12:05:00", 30)
	send("created", ten, "accepted")
	send("updated", ten, "accepted")
	send("created", ten, "duplicate")
	send("updated", twenty, "accepted")
	send("created", ten, "duplicate")
	send("updated", ten, "accepted")
	send("updated", ten, "duplicate")
	send("updated", twenty, "accepted")
	send("updated", later, "accepted")
	send("updated", ten, "duplicate")
	Equal(t, "the totals", erp.Bodies(), "10 10 20 10 20 30")

	send("deleted", `{"id": 7}`, "accepted")
	send("deleted", `{"id": 7}`, "duplicate")
	send("updated", later, "duplicate")
	send("restored", later, "accepted")
	purgeEvents(r)
	send("deleted", `{"id": 7}`, "accepted")
	send("deleted", `{"id": 7}`, "duplicate")
	send("restored", later, "accepted")
	Equal(t, "all that was sent", erp.Bodies(), `10 10 20 10 20 30 "order.deleted" 30 "order.deleted" 30`)
}

func TestAnOdooRecordWithNoTimeMayChangeBack(t *testing.T) {
	r, erp := start(t, sending("provider: odoo, allow_ips: [127.0.0.1]", ".state"))
	for _, state := range []string{"draft", "sale", "sale", "draft", "draft"} {
		Equal(t, "the status", r.Post("shop", `{"_model": "sale.order", "_id": 1, "state": "`+state+`"}`).Status, 200)
		r.Settle()
	}
	Equal(t, "what was sent", erp.Bodies(), `"draft" "sale" "draft"`)
}

func TestEachErrorThatWooCommerceSendsForARecordIsALetter(t *testing.T) {
	r, erp := start(t, source("provider: woocommerce, "+secret))
	const withheld = `{"code": "woocommerce_rest_cannot_view", "message": "Sorry, you cannot view this resource.", "data": {"status": 401}}`
	for _, body := range []string{withheld, withheld, `{"errors": [{"code": "woocommerce_api_user_cannot_read_order", "message": "No"}]}`} {
		answer := topic(r, "order.created", body)
		Contains(t, "the reason", answer.Events[0].Reason, "woocommerce_", "make the webhook again")
		r.Act(models.Support, r.Parks(r.Outcome(answer, 200, "invalid"), models.InvalidEvent), "discard", `{"reason": "seen"}`, 200)
	}
	r.Ends(r.Outcome(topic(r, "coupon.created", `{"id": 3, "code": "summer", "message": "Enjoy"}`), 200, "accepted"), models.Done)
	Equal(t, "writes", len(erp.Calls("")), 1)
}

func TestAnotherRecordUnderAUsedIDIsKeptAside(t *testing.T) {
	r, erp := start(t, sending("provider: woocommerce, "+secret, ".total"))
	first := wooOrder("first", "12:00:00", "12:00:00", 10)
	r.Outcome(topic(r, "order.created", first), 200, "accepted")
	r.Outcome(topic(r, "order.updated", wooOrder("first", "09:00:00", "12:01:00", 11)), 200, "accepted") // staff edited its date
	purgeEvents(r)

	other := wooOrder("second", "15:00:00", "15:00:00", 99)
	id := r.Outcome(topic(r, "order.created", other), 200, "conflict")
	Equal(t, "the id of its repeat", r.Outcome(topic(r, "order.created", other), 200, "conflict"), id)
	letter := r.Parks(id, models.KeyConflict)
	Equal(t, "alerts", r.Count("alerts WHERE kind = 'key_conflict'"), 1)
	Contains(t, "the letter", r.API(models.Support, fmt.Sprint("GET /dead-letters/", letter.ID), "").Body, "created at 2026-01-15 09:00:00", "15:00:00")
	Equal(t, "what was sent", erp.Bodies(), "10 11")

	r.Act(models.Support, letter, "replay", "", 409)
	r.Act(models.Manager, letter, "replay", `{"force": true, "reason": "it is the same order"}`, 200)
	r.Ends(id, models.Done)
	r.Outcome(topic(r, "order.created", other), 200, "duplicate")
	r.Outcome(topic(r, "order.created", first), 200, "duplicate")
	r.Ends(r.Outcome(topic(r, "order.updated", wooOrder("second", "15:00:00", "15:01:00", 98)), 200, "accepted"), models.Done)
	Equal(t, "what was sent in the end", erp.Bodies(), "10 11 99 98")
}

func TestACreationTimeIsAnInstant(t *testing.T) {
	r, _ := start(t, source(plain+`, event: {each: '.[]', entity: 'order:\(.order)', created_at: .made}`))
	Equal(t, "the outcomes", outcomes(r.Post("shop", `[
		{"id": 1, "order": 1, "made": "2026-01-15T12:00:00.250Z"}, {"id": 2, "order": 1, "made": "2026-01-15T13:00:00+01:00"},
		{"id": 3, "order": 1, "made": 1768478400}, {"id": 4, "order": 1}, {"id": 5, "order": 2, "made": "2026-02-01"},
		{"id": 6, "order": 1, "made": "2026-02-01"}, {"id": 7, "order": 1, "made": "soon"}]`)),
		"200 accepted accepted accepted accepted accepted conflict invalid")
}

func TestOrdersThatShareAnEntityOfTheUsersAreNoConflict(t *testing.T) {
	r, _ := start(t, source("provider: shopify, "+secret+`, event: {entity: 'customer:\(.customer.id)'}`))
	for id := 1; id <= 2; id++ {
		order := fmt.Sprintf(`{"id": %d, "order_number": 100%[1]d, "created_at": "2026-01-0%[1]dT12:00:00Z", "customer": {"id": 12}}`, id)
		r.Ends(r.Outcome(topic(r, "orders/create", order), 200, "accepted"), models.Done)
	}
}

func TestAdyensFailuresReachOnlyAFlowThatAsks(t *testing.T) {
	r := New(t)
	r.Env["SECRET"] = "00112233"
	erp := r.System("ERP", nil)
	flows := map[string]string{
		"typed":   `types: [AUTHORISATION], steps: [{%s}]`,
		"all":     `steps: [{%s}]`,
		"copies":  `steps: [{%s, json: '{ok: .success}'}]`,
		"answers": `steps: [{%s, expect: {error: '.success == false'}}]`,
		"good":    `when: '.success == "true"', steps: [{%s}]`,
		"refused": `when: refused, steps: [{%s}]`,
		"step":    `steps: [{%s, when: '$body["success"] != "true"'}]`,
		"branch":  `steps: [{%s, json: 'if .success == "true" then "paid" else "refused" end'}]`,
	}
	var written []string
	for name, flow := range flows {
		written = append(written, name+": {source: shop, "+fmt.Sprintf(flow, `name: tell, system: erp, repeatable: false, path: '/`+name+`/\(.pspReference)'`)+"}")
	}
	r.Start(`{owner: a@example.com, jq: 'def refused: .success == "false";', systems: {erp: {url: '${ERP}'}},
		sources: {shop: {provider: adyen, ` + secret + `}}, flows: {` + strings.Join(written, ", ") + "}}")
	for payment, success := range map[string]string{"paid": `"true"`, "no": `"false"`, "nope": "false"} {
		item := fmt.Sprintf(`{"eventCode": "AUTHORISATION", "pspReference": %q, "success": %s}`, payment, success)
		Equal(t, "the answer", r.Post("shop", `{"notificationItems": [{"NotificationRequestItem": `+item+`}]}`).Body, "[accepted]")
	}
	r.Settle()
	for name, want := range map[string][2]int{
		"typed": {1, 0}, "all": {1, 0}, "copies": {1, 0}, "answers": {1, 0}, "good": {1, 0}, "refused": {0, 1}, "step": {0, 2}, "branch": {1, 2},
	} {
		Equal(t, "good and failed payments in flow "+name, [2]int{len(erp.Calls("POST /" + name + "/paid")), len(erp.Calls("POST /" + name + "/no"))}, want)
	}
}
