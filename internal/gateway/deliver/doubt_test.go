package deliver_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestALostAnswerMakesOneOrder(t *testing.T) {
	t.Parallel()
	for loss, reply := range map[string]Reply{
		"cut":               {Cut: true},
		"proxy's bare 503":  {Status: 503},
		"500 with an error": {Status: 500, Body: `{"error": "boom"}`},
	} {
		t.Run(loss+" by key", func(t *testing.T) {
			r, orders := New(t), &ledger{byKey: map[string]string{}}
			erp := r.System("ERP", orders.spoilFirstWrite(reply))
			r.Start(oneStep(keys+", expect: {error: .error}", byKey+", json: '{at: now}'"))
			r.Ends(r.Send(Order("created", 1, 1)), models.Done)
			calls := erp.Calls("")
			Equal(t, "orders", orders.count(), 1)
			Equal(t, "the second key and body", calls[1].Key()+calls[1].Text, calls[0].Key()+calls[0].Text)
		})
		t.Run(loss+" by lookup", func(t *testing.T) {
			r, orders := New(t), &ledger{}
			erp := r.System("ERP", orders.spoilFirstWrite(reply))
			r.Start(oneStep(quick, byLookup))
			r.Ends(r.Send(Order("created", 1, 1)), models.Done)
			Equal(t, "calls", erp.Routes(), "POST /orders, GET /orders")
			Equal(t, "the reference", r.Post("shop", Order("created", 1, 1)).Events[0].References["erp"], "SO-1")
		})
		t.Run(loss+" by a person", func(t *testing.T) {
			r, orders := New(t), &ledger{}
			r.System("ERP", orders.spoilFirstWrite(reply))
			r.Start(oneStep(quick, byPerson+", on_failure: continue"))
			id := r.Send(Order("created", 1, 1))
			letter := r.Parks(id, models.OutcomeUnknown)
			r.Act(models.Support, letter, "replay", "", 409)
			r.Act(models.Manager, letter, "replay", `{"force": true, "reason": "order is not doubt"}`, 409)
			r.Act(models.Support, letter, "resolve", `{"reason": "it is in the ERP"}`, 200)
			r.Ends(id, models.Done)
			Equal(t, "orders", orders.count(), 1)
		})
	}
}

func TestOnlyAManagerSaysThatItWasNotApplied(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", InTurn(Reply{Cut: true}, Reply{}))
	r.Start(oneStep(quick, byPerson+once))
	id := r.Send(Order("created", 1, 1))
	letter := r.Parks(id, models.OutcomeUnknown)
	r.Act(models.Support, letter, "replay", `{"not_applied": true, "reason": "looked"}`, 403)
	r.Act(models.Manager, letter, "replay", `{"not_applied": true}`, 422)
	r.Act(models.Manager, letter, "replay", `{"not_applied": true, "reason": "looked"}`, 200)
	r.Ends(id, models.Done)
	Equal(t, "calls", len(erp.Calls("")), 2)
	Equal(t, "audit records", r.Count("audit_records WHERE action = 'dead_letter.not_applied' AND actor = 'manager@example.com'"), 1)
}

func TestAWriteThatLandsAfterItsTimeoutIsFound(t *testing.T) {
	r, orders := New(t), &ledger{}
	looked := make(chan struct{})
	thrice := sync.OnceFunc(func() { close(looked) })
	erp := r.System("ERP", func(c Call) Reply {
		if c.Method == "POST" {
			<-looked // it commits only after two lookups have shown nothing
		} else if c.Count == 3 {
			thrice()
		}
		return orders.answer(c)
	})
	t.Cleanup(thrice)
	r.Start(oneStep(quick+", timeout: 300ms, settle: 1h", byLookup))
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	Equal(t, "writes", len(erp.Calls("POST")), 1)
}

func TestAbsenceCountsOnlyAfterSettle(t *testing.T) {
	r, orders := New(t), &ledger{}
	erp := r.System("ERP", func(c Call) Reply {
		if c.Method == "POST" && c.Count == 1 {
			return Reply{Cut: true}
		}
		return orders.answer(c)
	})
	r.Start(oneStep(quick+", timeout: 1s, settle: 500ms", byLookup))
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	Equal(t, "orders", orders.count(), 1)
	Equal(t, "writes", len(erp.Calls("POST")), 2)
	Equal(t, "resends before the deadline and settle had passed", r.Count(`attempts first, attempts second
		WHERE first.purpose = 'send' AND second.purpose = 'send' AND first.id < second.id
		  AND second.started_at < first.deadline + interval '500 ms'`), 0)
}

func TestOnlyAnEmptyLookupMeansAbsent(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		lookup Reply
		absent bool
	}{
		"empty list":         {JSON(`{"items": []}`), true},
		"its own 404":        {Reply{Status: 404, Body: `{"error": "no such order"}`}, true},
		"bare 404":           {Reply{Status: 404}, false},
		"a fault in a 200":   {JSON(`{"Fault": {"Error": [{"Message": "try later"}]}}`), false},
		"a false flag":       {JSON(`{"success": false}`), false},
		"another shape":      {JSON(`{"message": "back soon"}`), false},
		"500":                {Reply{Status: 500}, false},
		"403":                {Reply{Status: 403}, false},
		"throttled in a 200": {JSON(`{"errors": [{"message": "Throttled"}]}`), false},
		"login page":         {JSON(`<!DOCTYPE html><html>Sign in</html>`), false},
		"no body":            {Reply{}, false},
		"two matches":        {JSON(`{"items": [{"id": 1}, {"id": 2}]}`), false},
	} {
		t.Run(name, func(t *testing.T) {
			r := New(t)
			erp := r.System("ERP", func(call Call) Reply {
				if call.Method == "GET" {
					return c.lookup
				}
				return InTurn(Reply{Cut: true}, JSON(`{"id": "SO-1"}`))(call)
			})
			r.Start(oneStep("timeout: 1s, settle: 0s, retry: {attempts: 3, first: 10ms}", byLookup))
			id := r.Send(Order("created", 1, 1))
			if c.absent {
				r.Ends(id, models.Done)
				return
			}
			r.Parks(id, models.OutcomeUnknown)
			Equal(t, "writes", len(erp.Calls("POST")), 1)
		})
	}
}

func TestDoubtOutlivesALaterRefusal(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", InTurn(Reply{Cut: true}, Reply{Status: 429}, Reply{Status: 409}, Reply{Status: 422}, Reply{}))
	r.Start(oneStep(keys, byKey+", on_failure: compensate"))
	id := r.Send(Order("created", 1, 1))
	letter := r.Parks(id, models.OutcomeUnknown)

	r.Reload(oneStep(keys, byKey+", json: '{other: true}'"))
	r.Replay(letter)
	r.Ends(id, models.Done)
	calls := erp.Calls("")
	Equal(t, "calls", len(calls), 5)
	Equal(t, "the replay's key and body", calls[4].Key()+calls[4].Text, calls[0].Key()+calls[0].Text)
}

func TestAKeyProtectsOnlyWhileItIsKept(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", Always(Reply{Cut: true}))
	r.Start(oneStep("retry: {attempts: 2, first: 10ms}, idempotency: {kept: 1h}", byKey))
	letter := r.Parks(r.Send(Order("created", 1, 1)), models.RetriesExhausted)
	r.Exec("UPDATE steps SET keyed_until = now()")
	r.Act(models.Support, letter, "replay", "", 409)
	Equal(t, "calls", len(erp.Calls("")), 2)
}

func TestKeysThatWereSwitchedOnLaterProtectNothing(t *testing.T) {
	r := New(t)
	r.System("ERP", Always(Reply{Cut: true}))
	r.Start(oneStep(quick, byPerson))
	letter := r.Parks(r.Send(Order("created", 1, 1)), models.OutcomeUnknown)
	r.Reload(oneStep(keys, byKey))
	r.Act(models.Support, letter, "replay", "", 409)
}

func TestGoNeverResendsOnAReusedConnection(t *testing.T) {
	t.Parallel()
	for name, step := range map[string]string{"with a body": byKey, "with none": `method: DELETE, path: /orders`} {
		t.Run(name, func(t *testing.T) {
			r := New(t)
			erp := r.System("ERP", InTurn(Reply{}, Reply{Cut: true}))
			r.Start(oneStep("retry: {attempts: 1}, idempotency: {kept: 1h}", step))
			r.Ends(r.Send(Order("created", 1, 1)), models.Done)
			r.Parks(r.Send(Order("created", 2, 1)), models.RetriesExhausted)
			Equal(t, "calls", len(erp.Calls("")), 2)
		})
	}
}

func TestOnceHoldsAcrossEventsFlowsAndEntities(t *testing.T) {
	r, orders := New(t), &ledger{}
	r.System("ERP", orders.answer)
	crm := r.System("CRM", nil)
	flow := `
    source: shop
    steps:
      - {name: customer, system: erp, path: /customers, json: '{email: .order.email}', repeatable: false, once: 'customer:\(.order.email)'}
      - {name: tell, system: crm, json: $steps.customer.id, repeatable: true}`
	cfg := flows("\n  one:" + flow + "\n  two:" + flow)
	r.Start(cfg)
	r.Start(cfg)
	for order := range 10 {
		r.Send(Order("created", order, 1))
	}
	r.Settle()
	Equal(t, "customers", orders.count(), 1)
	Equal(t, "calls that used its id", strings.Count(crm.Bodies(), `"SO-1"`), 20)
}

func TestOnceSaysWhenTheDataDiffers(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.Start(oneStep(quick, byPerson+once+", json: '{total: .order.total}'"))
	r.Ends(r.Send(Order("created", 1001, 1)), models.Done)
	same := r.Send(strings.Replace(Order("created", 1001, 2), `"id": 1001`, `"id": "1001"`, 1))
	other := r.Send(strings.Replace(Order("created", 1001, 3), "34.50", "40.00", 1))
	r.Settle()
	Equal(t, "calls", len(erp.Calls("")), 1)
	Equal(t, "the same data's reason", r.Delivery(same).Reason.Code, models.OnceReused)
	Equal(t, "the other data's reason", r.Delivery(other).Reason.Code, models.OnceDiffers)
}

func TestOnceSharesDoubtAndItsEnd(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", Always(Reply{Cut: true}))
	r.Start(oneStep(quick, byPerson+once))
	first, second := r.Send(Order("created", 1, 1)), r.Send(Order("created", 1, 2))
	letters := []models.DeadLetter{r.Parks(first, models.OutcomeUnknown), r.Parks(second, models.OutcomeUnknown)}

	r.Act(models.Support, letters[0], "discard", `{"reason": "discarding settles nothing"}`, 200)
	third := r.Send(Order("created", 1, 3))
	r.Act(models.Support, r.Parks(third, models.OutcomeUnknown), "resolve", `{"reason": "it is there"}`, 200)
	r.Ends(second, models.Skipped) // its letter has closed itself
	r.Act(models.Support, letters[1], "replay", "", 409)
	r.Ends(third, models.Done)
	Equal(t, "calls", len(erp.Calls("")), 1)
}

func TestARefusalFreesOnce(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", InTurn(Reply{Status: 422}, Reply{}))
	r.Start(oneStep(quick, byPerson+once))
	first := r.Send(Order("created", 1, 2))
	letter := r.Parks(first, models.Refused)
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	r.Replay(letter)
	r.Ends(first, models.Done)
	Equal(t, "calls", len(erp.Calls("")), 2)
}

func TestLookupFirstFindsOrCreates(t *testing.T) {
	r := New(t)
	var exists atomic.Bool
	erp := r.System("ERP", func(c Call) Reply {
		switch {
		case c.Method == "POST": // someone else made it in between
			exists.Store(true)
			return Reply{Status: 422, Body: `{"message": "already exists"}`}
		case exists.Load():
			return JSON(`[{"id": "C-7"}]`)
		}
		return JSON(`[]`)
	})
	r.Start(oneStep(quick, `path: /customers, reference: .id, lookup: {path: /customers, found: ., first: true}`))
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	r.Ends(r.Send(Order("created", 2, 1)), models.Done)
	Equal(t, "calls", erp.Routes(), "GET /customers, POST /customers, GET /customers, GET /customers")
	Equal(t, "references", r.Count("refs WHERE value = 'C-7'"), 2)
}

func TestAWorkerThatLostItsLeaseOnlyCompletesItsAttempt(t *testing.T) {
	r, release := New(t), make(chan struct{})
	erp := r.System("ERP", func(Call) Reply {
		<-release
		return JSON(`{"id": "SO-1"}`)
	})
	r.Lease = time.Hour // so that it is not renewed during the test
	r.Start(oneStep(quick, byPerson))
	id := r.Send(Order("created", 1, 1))
	erp.AwaitCalls(1)
	r.Start(oneStep(quick, byPerson))
	r.Exec("UPDATE lanes SET due_at = now()")
	r.Parks(id, models.OutcomeUnknown)

	close(release)
	r.Await("the late answer", func() bool { return r.Count("attempts WHERE status = 200") == 1 })
	Equal(t, "the delivery's state", r.Delivery(id).State, models.Dead)
	Equal(t, "calls", len(erp.Calls("")), 1)
}

func TestADeliveryThatKeepsKillingWorkersIsParked(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.Start(oneStep(quick, anyway))
	r.API(models.Admin, "POST /systems/erp/pause", "")
	id := r.Send(Order("created", 1, 1))
	r.Exec("UPDATE lanes SET fence = gen_random_uuid(), lapses = 4")
	r.API(models.Admin, "POST /systems/erp/resume", "")
	Equal(t, "the reason", r.Parks(id, models.RetriesExhausted).Reason.Code, models.WorkerCrashed)
	Equal(t, "calls", len(erp.Calls("")), 0)
}

func TestStoppingLetsTheCallInFlightFinish(t *testing.T) {
	r, release := New(t), make(chan struct{})
	erp := r.System("ERP", func(Call) Reply {
		<-release
		return Reply{}
	})
	node := r.Start(oneStep(quick, byPerson))
	id := r.Send(Order("created", 1, 1))
	erp.AwaitCalls(1)
	stopped := make(chan error)
	go func() { stopped <- node.Stop() }()
	r.Await("the node to stop listening", func() bool { return !Listening(node.Address) })
	close(release)
	r.Must(<-stopped)
	Equal(t, "the delivery's state", r.Delivery(id).State, models.Done)
}

func TestAnEventIsRunningWhileItsCallIsInFlight(t *testing.T) {
	r, release := New(t), make(chan struct{})
	defer close(release)
	erp := r.System("ERP", func(Call) Reply {
		<-release
		return Reply{}
	})
	r.Start(oneStep(quick, byPerson))
	running := r.Send(Order("created", 1, 1))
	erp.AwaitCalls(1)
	waiting := r.Send(Order("created", 1, 2))
	Equal(t, "a repeat's state", r.Post("shop", Order("created", 1, 1)).Events[0].State, "running")
	for state, id := range map[string]string{"running": running, "waiting": waiting} {
		list := r.API(models.Support, "GET /events?state="+state, "").Body
		Equal(t, "events that are "+state, strings.Count(list, `"id":"ev_`), 1)
		Contains(t, "the list", list, `"id":"`+id+`"`, `"state":"`+state+`"`)
		Contains(t, "the event", r.API(models.Support, "GET /events/"+id, "").Body, `"state":"`+state+`"`)
	}
}
