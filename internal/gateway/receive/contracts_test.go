package receive_test

import (
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

const contract = plain + `, contracts: {order.*: {versions: [1], schema: {required: [total], properties: {total: {type: string}, email: {maxLength: 3}}}}}`

func TestAnInvalidEventIsKeptWithItsCauseAndReservesNoKey(t *testing.T) {
	t.Parallel()
	const good = `{"id": "e1", "type": "order.paid", "version": 1, "total": "1.00"}`
	for name, c := range map[string][2]string{
		"other version":  {strings.Replace(good, `: 1,`, `: 2,`, 1), "2"},
		"missing field":  {strings.Replace(good, `"total"`, `"sum"`, 1), ".total"},
		"wrong type":     {strings.Replace(good, `"1.00"`, `1`, 1), ".total"},
		"private value":  {strings.Replace(good, `}`, `, "email": "ana@example.com"}`, 1), "••••"},
		"no id":          {strings.Replace(good, `"id"`, `"uid"`, 1), "event.id"},
		"unreadable day": {strings.Replace(good, `}`, `, "occurred_at": "03/04/2027"}`, 1), "event.occurred_at"},
		"cut short":      {good[:20], "not valid JSON"},
		"empty":          {"", "empty"},
		"too deep":       {strings.Repeat("[", 200) + strings.Repeat("]", 200), "100 levels"},
		"endless number": {`{"id": "e1", "total": 1e9999999}`, "400 digits"},
	} {
		t.Run(name, func(t *testing.T) {
			r, erp := start(t, source(contract))
			answer := r.Post("shop", c[0])
			id := r.Outcome(answer, 422, "invalid")
			Contains(t, "the reason", answer.Events[0].Reason, c[1])
			Equal(t, "the id of its retry", r.Outcome(r.Post("shop", c[0]), 422, "invalid"), id)
			Equal(t, "its owner", r.Parks(id, models.InvalidEvent).Owner, "ops@example.com")
			r.Ends(r.Send(good), models.Done)
			Equal(t, "what was sent", erp.Bodies(), good)
		})
	}
}

func TestAReplayHoldsAnInvalidEventToThePresentContract(t *testing.T) {
	r, erp := start(t, source(contract+", tolerance: 1s, signature: {timestamp_header: X-Time}"))
	bodies := []string{`{"id": "e1", "type": "order.paid", "version": 2, "total": "1"}`, `{"id": "e2", "type": "order.paid", "version": 2, "total": "2"}`}
	first, second := r.Outcome(r.Post("shop", bodies[0]), 422, "invalid"), r.Outcome(r.Post("shop", bodies[1]), 422, "invalid")
	r.Replay(r.Parks(first, models.InvalidEvent))
	r.Exec(`UPDATE event_bodies SET headers = headers || '{"x-time": "1"}'`) // days later, its timestamp is not checked again

	r.Reload(source(plain))
	r.Replay(r.Parks(first, models.InvalidEvent))
	r.Ends(first, models.Done)
	r.Ends(r.Send(bodies[1]), models.Done) // the sender's own retry comes first, and closes the letter
	r.Ends(second, models.Skipped)
	Equal(t, "writes", len(erp.Calls("")), 2)
}

func TestAnEventThatNoFlowTakes(t *testing.T) {
	typed := func(keys string) string {
		return strings.Replace(source(keys), "source: shop,", "source: shop, types: [order.*], when: .live,", 1)
	}
	r, erp := start(t, typed(plain))
	r.Ends(r.Send(`{"id": 1, "type": "customer.created", "live": true}`), models.Skipped)
	r.Ends(r.Send(`{"id": 2, "type": "order.paid", "live": false}`), models.Skipped)
	r.Ends(r.Send(`{"id": 3, "type": "order.line/added", "live": true}`), models.Done)
	r.Reload(typed(plain + ", unknown_types: park"))
	r.Parks(r.Outcome(r.Post("shop", `{"id": 4, "type": "customer.created"}`), 422, "invalid"), models.InvalidEvent)
	Equal(t, "writes", len(erp.Calls("")), 1)
	Equal(t, "skipped events with no reason", r.Count("events WHERE state = 'skipped' AND reason IS NULL"), 0)
}

func TestATestEventAtALiveSourceIsSkipped(t *testing.T) {
	r, erp := start(t, source("provider: stripe, "+secret))
	const event = `{"id": "evt_1", "type": "charge.succeeded", "livemode": LIVE, "pending_webhooks": 1, "data": {"object": {"object": "charge", "id": "ch_1"}}}`
	answer := r.Post("shop", strings.Replace(event, "LIVE", "false", 1))
	r.Ends(r.Outcome(answer, 200, "accepted"), models.Skipped)
	Contains(t, "the reason", answer.Events[0].Reason, "test")

	live := strings.Replace(event, "LIVE", "true", 1)
	r.Ends(r.Send(live), models.Done)
	r.Outcome(r.Post("shop", strings.Replace(live, `"pending_webhooks": 1`, `"pending_webhooks": 3`, 1)), 200, "duplicate")
	r.Outcome(r.Post("shop", strings.Replace(live, "ch_1", "ch_2", 1)), 200, "conflict") // a branded sender gets 200
	Equal(t, "writes", len(erp.Calls("")), 1)
}

func TestABatchWithARepeatAndABadItem(t *testing.T) {
	r, erp := start(t, source("provider: hubspot, "+secret+", contracts: {'*': {schema: {required: [objectId]}}}"))
	item := func(id, attempt string) string {
		return `{"eventId": 1, "portalId": 5, "subscriptionType": "deal.creation", "occurredAt": 1790000000000, "attemptNumber": ` + attempt + id + `}`
	}
	r.Send("[" + item(`, "objectId": 1`, "0") + "]")
	answer := r.Post("shop", "["+item(`, "objectId": 1`, "1")+","+item("", "0")+","+item(`, "objectId": 2`, "0")+","+item(`, "objectId": 2`, "0")+"]")
	Equal(t, "the answer", outcomes(answer), "200 duplicate invalid accepted duplicate")
	r.Settle()
	Equal(t, "writes", len(erp.Calls("")), 2)
}
