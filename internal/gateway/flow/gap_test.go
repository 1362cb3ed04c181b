package flow_test

import (
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

const lookedUp = `
owner: ops@example.com
sources:
  shop: {provider: hmac, secrets: [{value: "the shop's secret"}], event: {entity: 'order:\(.id)'}}
systems:
  erp: {url: 'https://erp.example'}
flows:
  orders:
    source: shop
    steps: [{name: order, system: erp, path: /orders, once: 'order:\(.id)', lookup: {path: '/orders/\(.id)', found: .items}}]
`

// The event is new and in no doubt, but another may have spent its `once` in the lost time.
func TestAfterAGapOnlyTheSystemsOwnWordLetsAOnceBeSpent(t *testing.T) {
	cfg, err := config.Parse("relevo.yaml", []byte(lookedUp))
	if err != nil {
		t.Fatal(err)
	}
	key, _ := secret.NewKey("the key of a test, which is long enough")
	stopped := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	env := flow.Env{
		Config: cfg, Key: key, Now: stopped.Add(time.Hour), FirstID: 1, Random: rand.Uint64, Optimistic: true,
		Conditions: &flow.Conditions{Gaps: []models.Gap{{System: "erp", StoppedAt: stopped, ResumedAt: &stopped}}},
	}
	event := &models.Event{ID: 1, Source: "shop", Entity: "order:7", ReceivedAt: env.Now}
	work := flow.Work{
		Delivery: *flow.NewDelivery(event, cfg.Flow("orders")), Lane: models.Lane{System: "erp"},
		Payload: flow.NewPayload(event, &models.EventBody{ContentType: "application/json", Body: []byte(`{"id": 7}`)}, nil),
	}
	looking := flow.Advance(env, work)

	for _, c := range []struct {
		answer remote.Answer
		next   models.Purpose
	}{
		{remote.Answer{Status: http.StatusOK, Body: []byte(`{"items": []}`), Sent: true}, models.Send},
		{remote.Answer{Status: http.StatusNotFound, Body: []byte("404 page not found"), Sent: true}, models.Lookup},
	} {
		next := flow.Advance(env, flow.Record(env, looking.Work, looking.Call, c.answer).Work)
		if next.Call == nil || next.Call.Attempt.Purpose != c.next {
			t.Errorf("after %s, want a %s, got %+v", c.answer.Body, c.next, next.Call)
		}
	}
}
