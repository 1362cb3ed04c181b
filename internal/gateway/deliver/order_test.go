package deliver_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
)

const putRevision = `method: PUT, path: '/orders/\(.order.id)', json: .order.revision`

func TestALaneRunsLowestSequenceFirst(t *testing.T) {
	r := New(t)
	var mu sync.Mutex
	got := map[string]string{}
	r.System("ERP", func(c Call) Reply {
		mu.Lock()
		defer mu.Unlock()
		if c.Count%3 == 0 { // a retry must not be overtaken
			return Reply{Status: 429}
		}
		got[c.URL.Path] += c.Text
		return Reply{}
	})
	r.Start(oneStep(quick, putRevision))
	r.Start(oneStep(quick, putRevision))
	r.API(models.Admin, "POST /systems/erp/pause", "")
	for _, n := range rand.New(rand.NewPCG(1, 2)).Perm(24) {
		r.Send(Order("updated", n/6, n%6))
	}
	r.API(models.Admin, "POST /systems/erp/resume", "")
	r.Settle()
	for order := range 4 {
		Equal(t, "the revisions of an order", got[fmt.Sprint("/orders/", order)], "012345")
	}
	Equal(t, "lanes left", r.Count("lanes"), 0)
}

func TestLateDecides(t *testing.T) {
	t.Parallel()
	for late, want := range map[string]struct {
		state  models.State
		bodies string
	}{"park": {models.Dead, "5 5"}, "skip": {models.Skipped, "5 5"}, "deliver": {models.Done, "5 5 4"}} {
		t.Run(late, func(t *testing.T) {
			r := New(t)
			erp := r.System("ERP", nil)
			r.Start(strings.Replace(oneStep(quick, putRevision), "    steps:", "    late: "+late+"\n    steps:", 1))
			r.Ends(r.Send(Order("updated", 1, 5)), models.Done)
			r.Ends(r.Send(Order("changed", 1, 5)), models.Done) // an equal one is not late
			r.Ends(r.Send(Order("updated", 1, 4)), want.state)
			Equal(t, "what was sent", erp.Bodies(), want.bodies)
		})
	}
}

func TestASupersededLetterNeedsForce(t *testing.T) {
	t.Parallel()
	for name, cfg := range map[string]string{
		"by sequence": oneStep(quick, putRevision),
		"by arrival":  strings.Replace(oneStep(quick, putRevision), "      sequence: .order.revision\n", "", 1),
	} {
		t.Run(name, func(t *testing.T) {
			r := New(t)
			erp := r.System("ERP", InTurn(Reply{Status: 422}, Reply{}))
			r.Start(cfg)
			old := r.Send(Order("updated", 1, 1))
			Equal(t, "superseded at first", r.Parks(old, models.Refused).Superseded, false)
			r.Ends(r.Send(Order("updated", 1, 2)), models.Done)

			letter := r.Parks(old, models.Refused)
			Equal(t, "superseded", letter.Superseded, true)
			r.Act(models.Support, letter, "replay", "", 409)
			r.Act(models.Support, letter, "replay", `{"force": true, "reason": "why not"}`, 403)
			r.Act(models.Manager, letter, "replay", `{"force": true, "reason": "the newer one was wrong"}`, 200)
			r.Ends(old, models.Done)
			Equal(t, "what was sent", erp.Bodies(), "1 2 1")
		})
	}
}

const createThenUpdate = `
  create:
    source: shop
    types: [created]
    group: data
    steps: [{name: create, system: erp, path: /orders, json: .order.revision, repeatable: false, once: 'create:\(.order.id)', reference: .id}]
  update:
    source: shop
    types: [updated]
    group: data
    after: {flow: create, within: 1h}
    steps: [{name: update, system: erp, method: PUT, path: '/orders/\($refs.erp)', json: .order.revision}]`

func TestAnUpdateThatComesFirstWaitsForTheCreation(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", Always(JSON(`{"id": "SO-1"}`)))
	r.System("CRM", nil)
	r.Start(flows(createThenUpdate))
	updated := r.Send(Order("updated", 1, 2))
	r.Await("the update to step aside", func() bool { return r.Delivery(updated).Wait == models.WaitAfter })
	r.Send(Order("created", 1, 1))
	r.Ends(updated, models.Done)
	Equal(t, "calls", erp.Routes(), "POST /orders, PUT /orders/SO-1")

	// The group's mark makes an update late that is older than the creation.
	r.Ends(r.Send(Order("created", 2, 7)), models.Done)
	r.Parks(r.Send(Order("updated", 2, 6)), models.OutOfOrder)
}

func TestADeliveryThatAfterParkedGoesOnWhenItsFlowFinishes(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", Always(JSON(`{"id": "SO-1"}`)))
	r.System("CRM", nil)
	r.Start(flows(strings.Replace(createThenUpdate, "1h", "50ms", 1)))
	updated := r.Send(Order("updated", 1, 2))
	letter := r.Parks(updated, models.OutOfOrder)
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	r.Ends(updated, models.Done)
	Equal(t, "what was sent", erp.Bodies(), "1 2")
	Equal(t, "its letter", readLetter(r, letter).State, "replayed")
}

func TestAWriteThatMayStillLandHoldsBackNewerOnes(t *testing.T) {
	t.Parallel()
	for name, lost := range map[string]Reply{"502": {Status: 502}, "bare 503": {Status: 503}, "cut": {Cut: true}} {
		t.Run(name, func(t *testing.T) {
			r, books := New(t), newBooks()
			erp := r.System("ERP", func(c Call) Reply {
				if c.Route() == "PUT /orders/1" && c.Count == 1 {
					return lost
				}
				return books.answer(c)
			})
			r.Start(oneStep(quick+", timeout: 1s, settle: 2s", putRevision))
			r.Ends(r.Send(Order("updated", 1, 1)), models.Done) // by its retry, while the first copy is on its way
			newer := r.Send(Order("updated", 1, 2))
			r.Ends(r.Send(Order("updated", 2, 1)), models.Done)
			books.answer(erp.Calls("")[0]) // it lands

			r.Ends(newer, models.Done)
			Equal(t, "the order", books.holds("/orders/1"), "2")
			calls := erp.Calls("PUT /orders/1")
			Equal(t, "the newer one waited out the deadline and settle", calls[2].At.Sub(calls[0].At) > 2*time.Second, true)
		})
	}
}

func TestNothingIsHeldBackByAWriteThatIsOver(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		system string
		lost   Reply
	}{"the application's 500": {quick, Reply{Status: 500}}, "a cut under a key": {keys, Reply{Cut: true}}} {
		t.Run(name, func(t *testing.T) {
			r := New(t)
			erp := r.System("ERP", InTurn(c.lost, Reply{}))
			r.Start(oneStep(c.system+", settle: 1h", putRevision))
			r.Send(Order("updated", 1, 1))
			r.Ends(r.Send(Order("updated", 1, 2)), models.Done)
			Equal(t, "what was sent", erp.Bodies(), "1 1 2")
		})
	}
}

func TestSequencesThatCannotBeComparedGoByArrival(t *testing.T) {
	t.Parallel()
	for want, sequences := range map[string][]string{
		"a b":     {"null", "1"},
		"b a c":   {"2", "1", `"2027-01-01T00:00:00Z"`},
		"c a b":   {"2", "null", "1"},
		"c a d b": {"1800000002", "7", "1800000001", "6"},
	} {
		t.Run(want, func(t *testing.T) {
			r := New(t)
			erp := r.System("ERP", nil)
			r.Start(oneStep(quick, `method: PUT, path: /order, json: .id`))
			r.API(models.Admin, "POST /systems/erp/pause", "")
			for i, sequence := range sequences {
				r.Send(fmt.Sprintf(`{"id": "%c", "order": {"id": 1, "revision": %s}}`, 'a'+i, sequence))
			}
			r.API(models.Admin, "POST /systems/erp/resume", "")
			r.Settle()
			Equal(t, "what was sent", strings.ReplaceAll(erp.Bodies(), `"`, ""), want)
		})
	}
}

func TestTieBreaksOrderTheLaneAndTheMark(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.Start(strings.Replace(oneStep(quick, `method: PUT, path: /order, json: .tie`), "sequence: .order.revision", "sequence: [.order.revision, .tie]", 1))
	send := func(tie int) string {
		return r.Send(fmt.Sprintf(`{"id": "e%d", "tie": %[1]d, "order": {"id": 1, "revision": 5}}`, tie))
	}
	r.API(models.Admin, "POST /systems/erp/pause", "")
	send(3)
	send(2)
	r.API(models.Admin, "POST /systems/erp/resume", "")
	r.Settle()
	r.Parks(send(1), models.OutOfOrder)
	Equal(t, "what was sent", erp.Bodies(), "2 3")
}

func TestMarksOutliveAChangeOfGroup(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.System("CRM", nil)
	twoFlows := func(group string) string {
		flow := `{source: shop, types: [%s], ` + group + `steps: [{name: put, system: erp, ` + putRevision + `}]}`
		return flows("\n  a: " + fmt.Sprintf(flow, "a") + "\n  b: " + fmt.Sprintf(flow, "b"))
	}
	r.Start(twoFlows(""))
	r.Ends(r.Send(Order("a", 1, 5)), models.Done)
	r.Reload(twoFlows("group: data, "))
	r.Parks(r.Send(Order("a", 1, 4)), models.OutOfOrder)
	r.Parks(r.Send(Order("b", 1, 4)), models.OutOfOrder)
	r.Ends(r.Send(Order("b", 1, 7)), models.Done)
	r.Reload(twoFlows(""))
	r.Parks(r.Send(Order("b", 1, 6)), models.OutOfOrder)
	Equal(t, "what was sent", erp.Bodies(), "5 7")
}

func TestSkipUnchangedEndsAnEcho(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.Start(oneStep(quick, `method: PUT, path: /order, json: .order.total, skip_unchanged: true`))
	for revision, c := range []struct {
		total string
		state models.State
	}{{"1", models.Done}, {"1", models.Skipped}, {"1", models.Skipped}, {"2", models.Done}, {"1", models.Done}} {
		r.Ends(r.Send(strings.Replace(Order("updated", 1, revision), "34.50", c.total, 1)), c.state)
	}
	Equal(t, "what was sent", erp.Bodies(), "1 2 1")
}

func TestAPausedFlowKeepsItsPlace(t *testing.T) {
	t.Parallel()
	for _, what := range []string{"/flows/orders", "/sources/shop"} {
		t.Run(what, func(t *testing.T) {
			r := New(t)
			erp := r.System("ERP", nil)
			r.Start(oneStep(quick, putRevision))
			Equal(t, "a manager's pause", r.API(models.Manager, "POST "+what+"/pause", "").Status, 403)
			Equal(t, "an admin's pause", r.API(models.Admin, "POST "+what+"/pause", `{"reason": "upgrade"}`).Status, 200)
			r.Send(Order("updated", 1, 2))
			r.Send(Order("updated", 1, 1))
			r.Await("the lane to be shelved", func() bool { return r.Count("lanes WHERE due_at > now() + interval '1 year'") == 1 })
			Equal(t, "calls while paused", len(erp.Calls("")), 0)
			r.API(models.Admin, "POST "+what+"/resume", "")
			r.Settle()
			Equal(t, "what was sent", erp.Bodies(), "1 2")
		})
	}
}

func TestSkipUnchangedGoesByTheLastWriteToTheAddress(t *testing.T) {
	r := New(t)
	r.System("CRM", nil)
	erp := r.System("ERP", nil)
	r.Start(flows(`
  orders:
    source: shop
    steps:
      - {name: draft, system: erp, method: PUT, path: /order, json: '0'}
      - {name: confirm, system: erp, method: PUT, path: /order, json: '1', skip_unchanged: true}`))
	r.Ends(r.Send(Order("updated", 1, 1)), models.Done)
	r.Ends(r.Send(Order("updated", 1, 2)), models.Done)
	Equal(t, "what was sent", erp.Bodies(), "0 1 0 1")
}

func TestSkipUnchangedAfterEventsThatCameOutOfOrder(t *testing.T) {
	r := New(t)
	r.System("CRM", nil)
	erp := r.System("ERP", nil)
	r.Start(flows(`
  orders:
    source: shop
    steps:
      - {name: note, system: erp, method: PUT, path: /note, json: '0'}
      - {name: total, system: erp, method: PUT, path: /order, json: .order.total, skip_unchanged: true}`))
	send := func(revision int, total string) string {
		return r.Send(strings.Replace(Order("updated", 1, revision), "34.50", total, 1))
	}
	r.API(models.Admin, "POST /systems/erp/pause", "")
	send(2, "2")
	send(1, "1")
	r.API(models.Admin, "POST /systems/erp/resume", "")
	r.Settle()
	r.Ends(send(3, "1"), models.Done)
	Equal(t, "what was sent", erp.Bodies(), "0 1 0 2 0 1")
}
