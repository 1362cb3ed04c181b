package receive_test

import (
	"fmt"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestAMendedEventClosesTheInvalidOneThatItStandsFor(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.Start(Shop + `    contracts: {'*': {schema: {type: object, required: [total]}}}
systems: {erp: {url: '${ERP}'}}
flows:
  orders: {source: shop, types: [order], steps: [{name: save, system: erp, method: PUT, path: '/orders/\(.order.id)', json: .total}]}
  refunds: {source: shop, types: [refund], steps: [{name: refund, system: erp, path: /refunds, json: .total, once: 'refund:\(.id)', repeatable: false}]}
`)
	event := func(key, eventType, order string, revision int, more string) string {
		return fmt.Sprintf(`{"id": %q, "type": %q, "order": {"id": %s, "revision": %d}%s}`, key, eventType, order, revision, more)
	}
	for i, c := range []struct {
		invalid, next string
		closes        bool
	}{
		{event("a", "refund", "1", 1, ""), event("a", "refund", "1", 1, `, "total": 1`), true},
		{event("b", "order", "null", 1, ""), event("b", "order", "2", 1, `, "total": 2`), true},
		{event("c", "order", "3", 1, ""), event("d", "order", "3", 2, `, "total": 3`), true},
		{event("e", "order", "4", 2, ""), event("f", "order", "4", 1, `, "total": 4`), false},
		{event("g", "refund", "5", 1, ""), event("h", "refund", "5", 2, `, "total": 5`), false},
	} {
		answer := r.Post("shop", c.invalid)
		letter := r.Parks(answer.Events[0].ID, models.InvalidEvent)
		r.Ends(r.Send(c.next), models.Done)
		Equal(t, fmt.Sprint("the closing of letter ", i), r.Count("dead_letters WHERE id = ? AND state = 'resolved'", letter.ID) == 1, c.closes)
	}
	Equal(t, "what the ERP holds", erp.Bodies(), "1 2 3 4 5")
	Contains(t, "the first event", r.API(models.Support, "GET /events/ev_1", "").Body, `"skipped"`, "sent a mended one")
}
