package deliver_test

import (
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestANodeNoticesThatTheDatabaseHasGoneBack(t *testing.T) {
	r, orders := New(t), &ledger{}
	r.System("ERP", func(c Call) Reply {
		if c.Method == "GET" && c.URL.Query().Get("ref") != "1" {
			return JSON(`{"items": []}`)
		}
		return orders.answer(c)
	})
	r.Start(oneStep(quick+", timeout: 300ms, settle: 0s", byLookup+once))
	r.API(models.Admin, "POST /systems/erp/pause", "")
	r.Token(models.Support)
	rewind := r.Snapshot()
	r.API(models.Admin, "POST /systems/erp/resume", "")
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)

	rewind()
	awaitAlert(r, "database_behind", true)
	r.API(models.Admin, "POST /systems/erp/resume", "")
	// Neither is a repeat, but the first has a `once` that was spent in the lost time.
	r.Ends(r.Send(Order("created", 1, 2)), models.Done)
	r.Ends(r.Send(Order("created", 2, 1)), models.Done)
	Equal(t, "orders", orders.count(), 2)
	awaitAlert(r, "database_behind", false)
}

func TestAWriteFromTheLostTimeIsNotSentAgain(t *testing.T) {
	r, orders := New(t), &ledger{}
	erp := r.System("ERP", Always(Reply{Status: 429}))
	r.Start(oneStep("retry: {first: 100ms, max: 100ms, attempts: 1000}, breaker: {failures: 1000}", byPerson))
	id := r.Send(Order("created", 1, 1))
	erp.AwaitCalls(1)
	r.Token(models.Admin)
	r.Token(models.Support)
	r.API(models.Admin, "POST /systems/erp/pause", "")
	r.Await("the call to end", func() bool { return r.Delivery(id).State == models.Waiting })
	rewind := r.Snapshot()
	erp.Answer(orders.answer)
	r.API(models.Admin, "POST /systems/erp/resume", "")
	r.Ends(id, models.Done)

	r.Exec("DELETE FROM past.pauses") // the replica has it waiting, and due
	rewind()
	awaitAlert(r, "database_behind", true)
	r.API(models.Admin, "POST /systems/erp/resume", "")
	r.Parks(id, models.OutcomeUnknown)
	Equal(t, "orders", orders.count(), 1)
}

func TestAPromotionThatLostNothingStopsNothing(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.Start(oneStep(quick, byPerson))
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	r.Snapshot()()
	r.Exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()")
	r.Await("the next order to be accepted", func() bool { return r.Post("shop", Order("created", 2, 1)).Status == 200 })
	erp.AwaitCalls(2)
	Equal(t, "it went back, says the log", strings.Contains(r.Logs(), "database_behind"), false)
}

func TestAKeyThatWasReplacedInTheLostTimeIsNotUsedAgain(t *testing.T) {
	r, orders := New(t), &ledger{}
	erp := r.System("ERP", Always(Reply{Status: 429}))
	r.Start(oneStep("idempotency: {kept: 1h}, retry: {first: 100ms, max: 100ms, attempts: 1000}, breaker: {failures: 1000}", byPerson))
	id := r.Send(Order("created", 1, 1))
	erp.AwaitCalls(1)
	r.Token(models.Support)
	r.API(models.Admin, "POST /systems/erp/pause", "")
	r.Await("the call to end", func() bool { return r.Delivery(id).State == models.Waiting })
	rewind := r.Snapshot()
	erp.Answer(Always(Reply{Status: 422}))
	r.API(models.Admin, "POST /systems/erp/resume", "")
	refused := r.Parks(id, models.Refused)
	erp.Answer(orders.answer)
	r.Act(models.Support, refused, "replay", "", 200)
	r.Ends(id, models.Done)

	rewind()
	awaitAlert(r, "database_behind", true)
	r.API(models.Admin, "POST /systems/erp/resume", "")
	r.Parks(id, models.OutcomeUnknown)
	Equal(t, "orders", orders.count(), 1)
	r.Act(models.Manager, refused, "replay", `{"not_applied": true, "reason": "from a page that was left open"}`, 404)
}
