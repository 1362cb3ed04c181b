package receive_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gorm.io/gorm"

	"relevo/internal/config/mapping"
	"relevo/internal/gateway/receive"
	"relevo/models"
	. "relevo/test/apptest"
)

// topic posts a body as a sender that names its type in a header.
func topic(r *Rig, eventType, body string, headers ...string) Response {
	draft := receive.Pasted{Type: eventType, Body: []byte(body), Headers: map[string]string{}}
	for pair := range slices.Chunk(headers, 2) {
		draft.Headers[pair[0]] = pair[1]
	}
	return r.Deliver(r.Sign(r.Node, "shop", draft))
}

// inOrder gives the keys of an entity's events, oldest first.
func inOrder(r *Rig, entity string) string {
	var events []*models.Event
	r.Must(r.DB.Where("entity = ?", entity).Find(&events).Error)
	slices.SortFunc(events, func(a, b *models.Event) int { return a.Position().Compare(b.Position()) })
	var keys []string
	for _, event := range events {
		keys = append(keys, event.Key[strings.LastIndex(event.Key, "_")+1:])
	}
	return strings.Join(keys, " ")
}

func TestAListAsSequenceBreaksTies(t *testing.T) {
	r, _ := start(t, source(plain+`, event: {entity: 'order:\(.order)', sequence: [.day, .revision, .at]}`))
	for _, fields := range []string{
		`"id": "d", "day": "2027-01-02", "revision": 1`,
		`"id": "c", "day": "2027-01-01", "revision": 2, "at": "2027-01-01T10:00:00.000000002Z"`,
		`"id": "b", "day": "2027-01-01", "revision": "2", "at": "2027-01-01T11:00:00.000000001+01:00"`,
		`"id": "a", "day": "2027-01-01", "revision": 1`,
	} {
		r.Send(`{"order": 1, ` + fields + `}`)
	}
	Equal(t, "the order", inOrder(r, "order:1"), "a b c d")
	r.Outcome(r.Post("shop", `{"id": "e", "order": 1, "day": "2027-01-02", "revision": "second"}`), 422, "invalid")
}

func TestStripesEventsOfOneSecondAreOrderedWhicheverWayTheyCome(t *testing.T) {
	r, _ := start(t, source("provider: stripe, "+secret))
	events := map[rune]string{
		'a': `"customer.subscription.created", "data": {"object": {%s, "status": "incomplete", "quantity": 1, "metadata": {}}}`,
		'b': `"customer.subscription.updated", "data": {"object": {%s, "status": "active", "quantity": 1, "metadata": {}}, "previous_attributes": {"status": "incomplete"}}`,
		'c': `"customer.subscription.updated", "data": {"object": {%s, "status": "active", "quantity": 2, "metadata": {}}, "previous_attributes": {"quantity": 1}}`,
		'd': `"customer.subscription.updated", "data": {"object": {%s, "status": "active", "quantity": 3, "metadata": {"a": "b"}},
			"previous_attributes": {"quantity": 2, "metadata": {"a": null}}}`,
		'e': `"customer.subscription.deleted", "data": {"object": {%s, "status": "canceled", "quantity": 3}}`,
		// It takes c back, so only the event before them both can tell which came first.
		'x': `"customer.subscription.updated", "data": {"object": {%s, "status": "active", "quantity": 1, "metadata": {}, "note": 1}, "previous_attributes": {"quantity": 2, "note": null}}`,
	}
	for arrival, want := range map[string]string{
		"ba": "a b", "cb": "b c", "bc": "b c", "edcba": "a b c d e", "bdc": "b c d", "adbc": "a b c d", "cdb": "b c d", "bxc": "b c x", "bcx": "b c x",
	} {
		for _, name := range arrival {
			object := fmt.Sprintf(`"object": "subscription", "id": %q`, arrival)
			r.Send(fmt.Sprintf(`{"id": "%s_%c", "created": 1700000000, "type": `+events[name]+`}`, arrival, name, object))
		}
		Equal(t, "the order of "+arrival, inOrder(r, "subscription:"+arrival), want)
	}
}

func TestShopifysEventsOfOneSecondGoByTheirTopicAndTheFinerClock(t *testing.T) {
	r, _ := start(t, source("provider: shopify, "+secret))
	const order, refund = `{"id": 1, "order_number": 1, "updated_at": "2026-01-15T12:00:00Z"}`, `{"id": 9, "order_id": 1, "created_at": "2026-01-15T12:00:00Z"}`
	for _, sent := range [][4]string{
		{"d", "refunds/create", refund, ".7"}, {"c", "orders/updated", order, ".500000002"}, {"b", "orders/paid", order, ".500000001"}, {"a", "orders/create", order, ".9"},
	} {
		r.Outcome(topic(r, sent[1], sent[2], "X-Shopify-Webhook-Id", sent[0], "X-Shopify-Triggered-At", "2026-01-15T12:00:00"+sent[3]+"Z"), 200, "accepted")
	}
	Equal(t, "the order", inOrder(r, "order:1"), "a b c d")
}

func TestACorrectionStandsBehindTheEventsWhoseStateItRepeats(t *testing.T) {
	r, _ := start(t, source("provider: shopify, "+secret))
	const order = `{"id": 1, "order_number": 1, "updated_at": "2026-01-15T12:00:00Z"}`
	send := func(key, fraction string) {
		r.Outcome(topic(r, "orders/updated", order, "X-Shopify-Webhook-Id", key, "X-Shopify-Triggered-At", "2026-01-15T12:00:00"+fraction+"Z"), 200, "accepted")
	}
	send("b", ".5")
	record, _ := mapping.DecodeJSON([]byte(order))
	arrival, _ := receive.AsCorrection(r.Node.Config().Flows["orders"], record, "order:1")
	r.Must(r.DB.Transaction(func(tx *gorm.DB) error {
		_, err := receive.StoreCorrection(tx, r.Node.Key, arrival, &models.Correction{ID: 1, Kind: models.Missing})
		return err
	}))
	send("a", ".2")
	send("c", ".8")
	Equal(t, "the order", inOrder(r, "order:1"), "a b correction-1 c")
}
