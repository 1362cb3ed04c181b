package simulation

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"relevo/internal/gateway/flow"
	"relevo/models"
)

// record is an order or a customer as it is sent to a system.
type record struct {
	ID       int    `json:"id"`
	Revision int    `json:"revision"`
	Tie      int    `json:"tie"`  // which change of that revision it is
	Hook     string `json:"hook"` // that it came in
}

func (r record) compare(other record) int {
	return cmp.Or(r.Revision-other.Revision, r.Tie-other.Tie)
}

type webhook struct {
	kind string
	record
}

// order is what is true of one, whatever Relevo remembers.
type order struct {
	id, customer int
	sent         []webhook
	story        []byte

	alarm     time.Time // when its lanes are next looked at
	reviewDue bool
	forgotten bool     // the database has lost a write of it
	revived   []string // webhooks whose letters were replayed although it was void
}

func (o *order) was(kind string) bool {
	return slices.ContainsFunc(o.sent, func(hook webhook) bool { return hook.kind == kind })
}

// openShop plans orders with so many events in all, and says how long they take to begin. Each is created and changed three
// times, twice under one revision. Some are created under a second key too. Some are cancelled, and some are voided,
// which is a cancellation that no flow takes. Webhooks come late, in any order, and more than once.
func (w *world) openShop(events int) (busy time.Duration) {
	for id := 0; events > 0; id++ {
		o := &order{id: id, customer: id/4 + w.random.IntN(3)}
		w.orders, busy = append(w.orders, o), busy+200*ms
		life := []webhook{
			{"created", record{id, 1, 0, "create"}}, {"updated", record{id, 2, 0, "first"}},
			{"amended", record{id, 3, 0, "second"}}, {"updated", record{id, 3, 1, "third"}},
		}
		if w.random.IntN(4) == 0 {
			life = append(life, webhook{"created", record{id, 1, 0, "create-again"}})
		}
		if end := pick(w, []string{"cancelled", "cancelled", "voided", "", "", ""}); end != "" {
			life = append(life, webhook{end, record{id, 4, 0, end}})
		}
		life = life[:min(len(life), events)]
		events -= len(life)
		spread := pick(w, []time.Duration{100 * ms, 3 * time.Second, 15 * time.Second})
		for _, hook := range life {
			for range 1 + w.random.IntN(5)/4 {
				w.after(busy+time.Duration(hook.Revision)*spread/4+w.upTo(spread), func() { w.send(o, hook) })
			}
		}
	}
	return busy
}

// send stands in for the receiver: it stores an event whose key is new, and routes it.
func (w *world) send(o *order, hook webhook) {
	if !slices.Contains(o.sent, hook) {
		o.sent = append(o.sent, hook)
		w.tally["events"]++
	}
	e := w.store.entities[o.id]
	if slices.ContainsFunc(e.events, func(event *models.Event) bool { return event.Key == hook.Hook }) {
		return
	}
	number := func(n int) decimal.NullDecimal { return decimal.NewNullDecimal(decimal.NewFromInt(int64(n))) }
	event := &models.Event{
		ID: models.EventID(w.newID()), Source: "shop", Key: hook.Hook, Type: hook.kind, Entity: fmt.Sprint("order:", o.id),
		Sequence: number(hook.Revision), Ties: models.Ties{number(hook.Tie)}, ReceivedAt: w.now,
	}
	event.EntityKey = models.EntityKey(event.Entity)
	if hook.kind == "cancelled" || hook.kind == "voided" {
		event.Milestones = models.Milestones{models.Cancelled: {Reached: true}}
	}
	body := &models.EventBody{ContentType: "application/json", Body: fmt.Appendf(nil,
		`{"customer": %d, "order": {"id": %d, "revision": %d, "tie": %d, "hook": %q}}`, o.customer, o.id, hook.Revision, hook.Tie, hook.Hook)}

	e.events = append(e.events, event)
	flows, _ := flow.Route(w.anyNode().config().Source("shop"), event, body, nil)
	for _, through := range flows {
		d := &delivery{Delivery: *flow.NewDelivery(event, through), hook: hook, payload: flow.NewPayload(event, body, nil)}
		d.ID = w.newID()
		e.deliveries = append(e.deliveries, d)
	}
	w.note(o, "%s is accepted", hook.Hook)
	w.callForReview(o)
	w.wake(o, w.now)
}
