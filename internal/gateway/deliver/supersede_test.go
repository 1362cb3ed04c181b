package deliver_test

import (
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestAnEqualEventThatArrivesLaterSupersedesTheEarlier(t *testing.T) {
	r, books := New(t), newBooks()
	r.System("ERP", books.answer)
	r.Start(oneStep(quick, `method: PUT, path: /order, json: .type`))
	books.refuse("pending")
	letter := r.Parks(r.Send(Order("pending", 1, 5)), models.Refused)
	paid := r.Send(Order("paid", 1, 5))
	r.Ends(paid, models.Done)

	books.refuse("")
	r.Act(models.Support, letter, "replay", "", 409)
	Equal(t, "who superseded it", readLetter(r, letter).SupersededBy, paid)
	Equal(t, "the order", books.holds("/order"), `"paid"`)
}

func TestALetterWhoseWorkANewerEventHasDoneClosesItself(t *testing.T) {
	r, books := New(t), newBooks()
	r.System("ERP", books.answer)
	crm := r.System("CRM", nil)
	r.Start(flows(`
  orders:
    source: shop
    steps:
      - {name: create, system: erp, path: /orders, json: .order.revision, repeatable: false` + once + `}
      - {name: tell, system: crm, method: PUT, path: /deal, json: .order.revision}`))
	books.refuse("POST /orders 1")
	first := r.Send(Order("created", 1, 1))
	letter := r.Parks(first, models.Refused)
	r.Ends(r.Send(Order("created", 1, 2)), models.Done)
	r.Ends(first, models.Skipped)
	Equal(t, "the letter", readLetter(r, letter).State, "resolved")
	Equal(t, "the ERP and the CRM", books.holds("/orders")+" "+crm.Bodies(), "2 2")
}

func TestALetterWithWorkOfItsOwnLeftStaysReplayable(t *testing.T) {
	r, books := New(t), newBooks()
	r.System("ERP", books.answer)
	r.System("CRM", nil)
	r.Start(flows(`
  refunds:
    source: shop
    steps:
      - {name: create, system: erp, path: /orders, json: .order.revision, repeatable: false` + once + `}
      - {name: refund, system: erp, path: /refunds, json: .order.revision, repeatable: false, once: 'refund:\(.id)'}`))
	books.refuse("POST /orders 1")
	first := r.Send(Order("refunded", 1, 1))
	letter := r.Parks(first, models.Refused)
	r.Ends(r.Send(Order("refunded", 1, 2)), models.Done)
	r.Replay(letter)
	r.Ends(first, models.Done)
	Equal(t, "orders, and refunds", books.holds("/orders")+", "+books.holds("/refunds"), "2, 2 1")
}

// lifeOfAnOrder has a flow for each thing that may happen to an order.
func lifeOfAnOrder(milestones bool, within string) string {
	text := flows(`
  create:
    source: shop
    types: [created]
    steps:
      - {name: create, system: erp, path: /orders, json: .type, repeatable: false, reference: .id` + once + `}
      - {name: deal, system: crm, path: /deals, json: .type, repeatable: false, once: 'deal:\(.order.id)'}
  update:
    source: shop
    types: [updated]
    steps: [{name: put, system: erp, method: PUT, path: /orders, json: .type}]
  cancel:
    source: shop
    types: [cancelled]
    after: {flow: create, within: ` + within + `}
    steps: [{name: put, system: erp, method: PUT, path: /orders, json: .type}]
  money:
    source: shop
    types: [refunded]
    steps: [{name: back, system: erp, path: /refunds, json: .type, repeatable: false, once: 'back:\(.order.id)'}]`)
	if !milestones {
		return text
	}
	return strings.Replace(text, "    event:\n", `    event:
      milestones: {cancelled: '{cancelled: true, reopened: false}[.type]'}
`, 1)
}

type shopFloor struct {
	*Rig
	erp, crm *books
}

func newShopFloor(t *testing.T, milestones bool, within string) shopFloor {
	s := shopFloor{New(t), newBooks(), newBooks()}
	s.System("ERP", s.erp.answer)
	s.System("CRM", s.crm.answer)
	s.Start(lifeOfAnOrder(milestones, within))
	return s
}

// refused sends an event that a system refuses, and then puts the system right.
func (s shopFloor) refused(by *books, eventType string, revision int) (id string, letter models.DeadLetter) {
	by.refuse(eventType)
	id = s.Send(Order(eventType, 1, revision))
	letter = s.Parks(id, models.Refused)
	by.refuse("")
	return id, letter
}

func TestAReplayDoesNotMakeACancelledOrder(t *testing.T) {
	s := newShopFloor(t, true, "50ms")
	_, letter := s.refused(s.erp, "created", 1)
	cancelled := s.Send(Order("cancelled", 1, 2))
	s.Parks(cancelled, models.OutOfOrder)
	s.Act(models.Support, letter, "replay", "", 409)
	Equal(t, "who superseded it", readLetter(s.Rig, letter).SupersededBy, cancelled)

	s.Act(models.Support, letter, "discard", `{"reason": "it was cancelled"}`, 200)
	s.Ends(cancelled, models.Skipped)
	Contains(t, "the open letters", s.API(models.Support, "GET /dead-letters?state=open", "").Body, `"items":[]`)
	Equal(t, "the order", s.erp.holds("/orders"), "")
}

func TestAnOrderThatIsReplayedEndsCancelled(t *testing.T) {
	t.Parallel()
	for name, milestones := range map[string]bool{"with no milestones": false, "that is half made": true} {
		t.Run(name, func(t *testing.T) {
			s := newShopFloor(t, milestones, "50ms")
			_, letter := s.refused(s.crm, "created", 1)
			cancelled := s.Send(Order("cancelled", 1, 2))
			s.Parks(cancelled, models.OutOfOrder)
			s.Replay(letter)
			s.Await("the cancellation", func() bool { return s.erp.holds("/orders") == `"cancelled"` })
			s.Ends(cancelled, models.Done)
		})
	}
}

func TestACancellationSupersedesAnUpdateButNoRefund(t *testing.T) {
	s := newShopFloor(t, true, "1h")
	s.Ends(s.Send(Order("created", 1, 1)), models.Done)
	_, update := s.refused(s.erp, "updated", 3)
	refunded, refund := s.refused(s.erp, "refunded", 4)
	s.Ends(s.Send(Order("cancelled", 1, 5)), models.Done)

	s.Act(models.Support, update, "replay", "", 409)
	s.Parks(s.Send(Order("updated", 1, 2)), models.OutOfOrder) // although it shares no group with the cancellation
	s.Replay(refund)
	s.Ends(refunded, models.Done)
	Equal(t, "the order, and its refunds", s.erp.holds("/orders")+s.erp.holds("/refunds"), `"cancelled""refunded"`)
}

func TestACancellationThatIsTakenBackSupersedesNothing(t *testing.T) {
	s := newShopFloor(t, true, "1h")
	_, letter := s.refused(s.erp, "created", 1)
	s.Send(Order("cancelled", 1, 2))
	Equal(t, "superseded", readLetter(s.Rig, letter).Superseded, true)
	s.Send(Order("reopened", 1, 3))
	Equal(t, "superseded once it is reopened", readLetter(s.Rig, letter).Superseded, false)
}

func TestWhatFollowsAFlowThatIsGivenUpIsSkippedUntilThatIsRestored(t *testing.T) {
	s := newShopFloor(t, false, "24h")
	_, letter := s.refused(s.erp, "created", 1)
	before := s.Send(Order("cancelled", 1, 2))
	s.Await("the cancellation to step aside", func() bool { return s.Delivery(before).Wait == models.WaitAfter })
	s.Act(models.Support, letter, "discard", `{"reason": "a test order"}`, 200)
	after := s.Send(Order("cancelled", 1, 3))
	for _, id := range []string{before, after} {
		s.Ends(id, models.Skipped)
		Contains(t, "the event", s.API(models.Support, "GET /events/"+id, "").Body, "flow_given_up")
	}

	s.Act(models.Support, letter, "restore", "", 200)
	Contains(t, "the event", s.API(models.Support, "GET /events/"+before, "").Body, `"state":"waiting"`)
	s.Replay(letter)
	s.Ends(before, models.Done)
	s.Ends(after, models.Done)
	Equal(t, "the order", s.erp.holds("/orders"), `"cancelled"`)
}

func TestWhichWritesACancellationSupersedes(t *testing.T) {
	t.Parallel()
	const person = ", repeatable: false"
	for step, superseded := range map[string]bool{
		`path: /orders` + person:                                     true,
		`path: /invoices, once: 'bill:\(.order.number)'` + person:    true,
		`path: /rpc, once: 'x:\(.order.id)'` + person:                true,
		`path: '/orders/\(.order.id)/confirm'` + person:              true,
		`path: /upsert, repeatable: true`:                            true,
		`method: PATCH, path: '/sales/\(.order.id)'` + person:        true,
		`path: '/orders/\(.order.id)/adjustments'` + person:          false,
		`path: /credit-notes, once: 'cn:\(.order.id)'` + person:      false,
		`path: /create-order-with-payment` + person:                  true,
		`path: /notas-de-venta, once: 'venta:\(.order.id)'` + person: true,
		`path: /refunds, effect: record` + person:                    true,
		`path: /orders, effect: fact` + person:                       false,
		`path: /reversals` + person:                                  false,
		`path: /gutschriften` + person:                               false,
		`path: /rma` + person:                                        false,
		`path: /abonos` + person:                                     false,
		`path: /payments, once: 'pay:\(.order.id)'` + person:         false,
		`path: /movements, once: 'movement:\(.id)'` + person:         false,
		`method: PUT, path: '/customers/\(.order.email)'` + person:   false,
		`method: DELETE, path: '/orders/\(.order.id)'`:               false,
	} {
		t.Run(step, func(t *testing.T) {
			r := New(t)
			r.System("ERP", Always(Reply{Status: 422}))
			r.Start(strings.NewReplacer("    event:\n", "    event:\n      milestones: {cancelled: .cancelled}\n",
				"name: create", "name: send", "    steps:", "    types: [changed]\n    steps:").Replace(oneStep(quick, step)))
			letter := r.Parks(r.Send(Order("changed", 1, 1)), models.Refused)
			r.Send(`{"id": "c", "type": "other", "cancelled": true, "order": {"id": 1, "revision": 2}}`)
			Equal(t, "superseded", readLetter(r, letter).Superseded, superseded)
		})
	}
}

func TestAnEventIsDiscardedOnceItsOtherFlowIsDone(t *testing.T) {
	r := New(t)
	r.System("ERP", Always(Reply{Status: 422}))
	crm := r.System("CRM", nil)
	r.Start(flows(`
  orders: {source: shop, steps: [{name: create, system: erp, ` + anyway + `}]}
  deals: {source: shop, steps: [{name: tell, system: crm, ` + anyway + `}]}`))
	Equal(t, "pausing", r.API(models.Admin, "POST /systems/crm/pause", "").Status/100, 2)
	id := r.Send(Order("created", 1, 1))
	var letter models.DeadLetter
	r.Await("the letter", func() bool { return r.DB.Find(&letter).RowsAffected > 0 })
	r.Act(models.Support, letter, "discard", `{"reason": "not wanted"}`, 200)
	Equal(t, "events that wait for the CRM", r.Count("events WHERE state = 'waiting'"), 1)

	Equal(t, "resuming", r.API(models.Admin, "POST /systems/crm/resume", "").Status/100, 2)
	r.Ends(id, models.Discarded)
	Equal(t, "calls to the CRM", crm.Routes(), "POST /orders")
}
