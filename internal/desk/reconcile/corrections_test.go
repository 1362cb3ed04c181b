package reconcile_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"relevo/internal/ops/jobs"
	"relevo/models"
	. "relevo/test/apptest"
)

func TestTwoManagersAtOnceCauseOneWrite(t *testing.T) {
	w := newWorld(t, 3)
	w.erp.remove("2")
	w.run()
	c := w.pending("missing 2")[0]
	w.decide(models.Support, c, "approve", 403)

	var approved atomic.Int64
	var clicks sync.WaitGroup
	for _, role := range slices.Repeat([]models.Role{models.Manager, models.Admin}, 4) {
		w.Token(role)
		clicks.Go(func() {
			if w.API(role, fmt.Sprintf("POST /corrections/%d/approve", c.ID), "").Status == 200 {
				approved.Add(1)
			}
		})
	}
	clicks.Wait()
	w.becomes(c, models.Applied)
	Equal(t, "approvals and writes", [2]int{int(approved.Load()), w.erp.writes()}, [2]int{1, 1})
	Equal(t, "audit records", w.Count("audit_records WHERE action = 'correction.approve'"), 1)
}

func TestACorrectionCreatesNothingThatIsLinked(t *testing.T) {
	w := newWorld(t, 3)
	w.erp.remove("2")
	w.run()
	c := w.pending("missing 2")[0]
	made := w.API(models.Support, "POST /links", `{"entity": "order:2", "flow": "create", "system": "erp", "reference": "H-2", "reason": "typed in"}`)
	Equal(t, made.Body, made.Status, 200)
	w.decide(models.Manager, c, "approve", 200)
	w.Settle()
	Equal(t, "its deliveries that have ended", w.Count("deliveries WHERE correction_id = ? AND state = 'done'", c.ID), 1)
	Equal(t, "writes", w.erp.writes(), 0)
}

func TestAChangeBeforeItsTurnMakesACorrectionStale(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*world){
		"the truth changes":        func(w *world) { w.shop.setTotal("1", "20.00") },
		"what would be sent does":  func(w *world) { w.shop.edit("1", func(o *order) { o.UpdatedAt = ago(0) }) },
		"the copy changes":         func(w *world) { w.erp.setTotal("1", "7.00") },
		"someone has put it right": func(w *world) { w.erp.setTotal("1", "10.00") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 2)
			w.erp.setTotal("1", "5.00")
			w.run()
			c := w.pending("different 1")[0]
			w.API(models.Admin, "POST /flows/update/pause", "")
			w.decide(models.Manager, c, "approve", 200)
			change(w) // after the approval, and before its turn
			w.API(models.Admin, "POST /flows/update/resume", "")
			w.Ends(w.becomes(c, models.Stale).EventID.String(), models.Skipped)
			Equal(t, "writes", w.erp.writes(), 0)
		})
	}
}

func TestALostWebhookThatArrivesAfterItsCorrection(t *testing.T) {
	w := newWorld(t, 2)
	w.shop.add(newOrder(1001))
	w.run()
	w.approve(w.pending("missing 1001")[0], models.Applied)

	w.shop.setTotal("1001", "12.00")
	late := w.Send(`{"id": "late", "type": "created", "order": {"id": 1001, "total": "12.00"}}`)
	w.Ends(late, models.Done)
	Equal(t, "orders", len(w.erp.byID("1001")), 1)
	Equal(t, "what the trace says", w.Delivery(late).Reason.Code, models.OnceDiffers)
	w.run()
	w.pending("different 1001")
}

func TestARecordThatWasDeletedIsMadeAgainAndItsCustomerIsNot(t *testing.T) {
	w := newWorld(t, 2, "    types: [created]\n    steps:\n", `    types: [created]
    steps:
      - {name: customer, system: erp, path: /customers, json: '1', repeatable: false, once: 'customer:\(.order.id | tostring)'}
`, "settle: 0s", "settle: 1h")
	w.shop.add(newOrder(7))
	w.Ends(w.webhook("7"), models.Done)
	w.erp.remove("7")
	w.run()
	c := w.pending("missing 7")[0]
	w.decide(models.Manager, c, "approve", 200)

	// The first write may yet show, so absence does not count until it has had its time.
	w.Await("the correction to wait", func() bool {
		return w.Count("river_job WHERE kind = 'corrections' AND scheduled_at > now() + interval '50 minutes'") == 1
	})
	Equal(t, "writes before then", w.erp.writes(), 2)
	w.Exec("UPDATE steps SET finished_at = finished_at - interval '1 hour'")
	w.Must(jobs.InsertAlone(w.DB, jobs.Correction{ID: c.ID, Reconciliation: "orders"}))
	w.becomes(c, models.Applied)
	Equal(t, "customers and orders made", [2]int{len(w.erp.Calls("POST /customers")), len(w.erp.Calls("POST /orders"))}, [2]int{1, 2})
}

func TestACorrectionIsAppliedOnlyOnceItIsReadBack(t *testing.T) {
	w := newWorld(t, 2, "event: '{order: .}'}", "event: '{order: .}', approval: auto}")
	w.erp.remove("1")
	w.erp.Answer(func(c Call) Reply {
		if c.Method == "POST" {
			return Reply{} // and keeps nothing
		}
		return w.erp.serve(c)
	})
	w.run()
	Equal(t, "why it failed", w.becomes(models.Correction{ID: 1}, models.Failed).Outcome.Code, models.NotReadBack)
	w.run()
	w.pending("missing 1") // which no rule tries a second time
	Equal(t, "writes", w.erp.writes(), 1)
}

func TestAFailedCorrectionIsCheckedAgainWhenItsLetterIsReplayed(t *testing.T) {
	w := newWorld(t, 2)
	w.erp.setTotal("1", "5.00")
	w.erp.Answer(func(c Call) Reply {
		if c.Method == "PUT" && c.Count == 1 {
			return Reply{Status: 422}
		}
		return w.erp.serve(c)
	})
	w.run()
	c := w.approve(w.pending("different 1")[0], models.Failed)
	w.Exec("UPDATE deliveries SET checked_until = now()")
	reads := len(w.shop.Calls(""))
	w.Replay(w.Parks(c.EventID.String(), models.Refused))
	w.becomes(c, models.Applied)
	Equal(t, "fresh reads of the truth", len(w.shop.Calls(""))-reads, 1)
}

func TestARuleApprovesWithinItsBounds(t *testing.T) {
	w := newWorld(t, 8, "{flow: update, event: '{order: .}'}",
		`{flow: update, event: '{order: .}', approval: auto, auto_when: '$copy.total == "9.99"', auto_limit: 2}`)
	for id, total := range map[string]string{"1": "9.99", "2": "9.99", "3": "1.00"} {
		w.erp.setTotal(id, total)
	}
	w.run()
	w.Await("two to be applied", func() bool {
		return w.Count("corrections WHERE state = 'applied' AND decided_by = 'rule orders.fix.different'") == 2
	})
	for _, id := range []string{"4", "5", "6"} {
		w.erp.setTotal(id, "9.99")
	}
	w.run()
	w.pending("different 3, different 4, different 5, different 6")
}

func TestApprovingEverythingRepairsRandomDamage(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, w := rand.New(rand.NewPCG(seed, 0)), newWorld(t, 40)
			damaged, duplicates := map[string]bool{}, 0
			for _, n := range random.Perm(40)[:5+random.IntN(15)] {
				id := strconv.Itoa(n + 1)
				switch damaged[id] = true; random.IntN(5) {
				case 0:
					w.erp.remove(id)
				case 1:
					w.erp.setTotal(id, fmt.Sprint(11+random.IntN(100)))
				case 2:
					w.erp.edit(id, func(o *order) { o.Name = "Other" })
				case 3:
					w.shop.remove(id)
				default:
					w.erp.add(newOrder(n + 1))
					duplicates++
				}
			}
			w.erp.change(func(all []order) []order {
				random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
				return all
			})

			Equal(t, "proposed", w.run().Proposed, int64(len(damaged)))
			for _, c := range w.corrections(models.Pending) {
				if c.Kind != models.Duplicate {
					w.decide(models.Manager, c, "approve", 200)
				}
			}
			w.Await("all to be applied", func() bool { return w.Count("corrections WHERE state = 'applied'") == len(damaged)-duplicates })
			Equal(t, "writes", w.erp.writes(), len(damaged)-duplicates)
			for n := range 40 {
				id := strconv.Itoa(n + 1)
				if copies := w.erp.byID(id); len(copies) < 2 && !slices.Equal(copies, w.shop.byID(id)) {
					t.Errorf("order %s is %v, want %v", id, copies, w.shop.byID(id))
				}
				if !damaged[id] && strings.Contains(w.erp.Bodies(), `"id":"`+id+`"`) {
					t.Errorf("order %s was written, though undamaged", id)
				}
			}
			again := w.run()
			Equal(t, "proposed and differing in a second run", [2]int64{again.Proposed, again.Differing}, [2]int64{0, int64(duplicates)})
		})
	}
}

func TestAnEditGoesOnInPlaceOfItsEventOnceAnotherManagerApproves(t *testing.T) {
	w := newWorld(t, 0)
	w.erp.Answer(func(c Call) Reply {
		if strings.Contains(c.Text, "XXX") {
			return Reply{Status: 422}
		}
		return w.erp.serve(c)
	})
	const sent = `{"id": "e1", "type": "created", "order": {"id": "7", "currency": "XXX", "name": "Ana Muñoz", "lines": [{"n": 1.50}]}}`
	id := w.Send(sent)
	letter := w.Parks(id, models.Refused)
	edit := func(changes string) int {
		return w.API(models.Manager, fmt.Sprintf("POST /dead-letters/%d/edit", letter.ID), `{"reason": "wrong code", "changes": `+changes+`}`).Status
	}
	Equal(t, "edits of nothing", [2]int{edit(`{".order.currency": "XXX"}`), edit(`{".order.lines[3].n": 1}`)}, [2]int{422, 422})
	Equal(t, "an edit", edit(`{"order": {"currency": "EUR", "name": "••••"}, "order.lines[0].n": 2.50}`)/100, 2)
	Equal(t, "a second edit", edit(`{".order.currency": "USD"}`), 409)

	c := w.pending(fmt.Sprint("edit ", letter.ID))[0]
	w.decide(models.Manager, c, "approve", 403)
	w.decide(models.Admin, c, "approve", 200)
	w.becomes(c, models.Applied)
	w.Ends(id, models.Done)
	Equal(t, "what was sent", w.erp.Calls("")[1].Text, `{"currency":"EUR","id":"7","lines":[{"n":2.50}],"name":"Ana Muñoz"}`)
	Equal(t, "events as they came", w.Count("event_bodies WHERE body = ?", []byte(sent)), 1)
}

func TestAnEditOfAnInvalidEvent(t *testing.T) {
	w := newWorld(t, 0)
	id := w.Outcome(w.Post("shop", `{"id": "e1", "type": "created", "order": {"number": "7"}}`), 422, "invalid")
	letter := w.Parks(id, models.InvalidEvent)
	w.Act(models.Support, letter, "edit", `{"reason": "x", "changes": {".order.number": "8"}}`, 422) // it would still be invalid
	w.API(models.Support, fmt.Sprintf("POST /dead-letters/%d/edit", letter.ID), `{"reason": "x", "changes": {".order.id": "7"}}`)
	w.approve(w.pending(fmt.Sprint("edit ", letter.ID))[0], models.Applied)
	w.Ends(id, models.Skipped)
	Equal(t, "orders", len(w.erp.byID("7")), 1)
}
