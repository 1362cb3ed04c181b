package deliver_test

import (
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

// renamed gives createThenUpdate with a source, a system or a flow under a new name, and says so with `was` if told to.
func renamed(kind string, was bool) string {
	said := func(line string) string {
		if was {
			return line
		}
		return ""
	}
	return map[string]*strings.Replacer{
		"source": strings.NewReplacer("  shop:\n", "  store:\n"+said("    was: shop\n"), "source: shop", "source: store"),
		"system": strings.NewReplacer("  erp: {", "  books: {"+said("was: erp, "), "system: erp", "system: books", "$refs.erp", "$refs.books"),
		"flow": strings.NewReplacer("  create:\n", "  make:\n"+said("    was: [create]\n"), "flow: create", "flow: make",
			"  update:\n", "  change:\n"+said("    was: update\n"), "    group: data\n", ""),
	}[kind].Replace(flows(createThenUpdate))
}

// before makes order 1 and brings it to revision 5, under the first names.
func before(t *testing.T) (*Rig, *books) {
	r, erp := New(t), newBooks()
	r.System("ERP", erp.answer)
	r.System("CRM", nil)
	r.Start(flows(createThenUpdate))
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	r.Ends(r.Send(Order("updated", 1, 5)), models.Done)
	return r, erp
}

func post(r *Rig, kind, body string) Response {
	if kind == "source" {
		return r.Post("store", body)
	}
	return r.Post("shop", body)
}

func TestWasCarriesWhatANameRemembers(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"source", "system", "flow"} {
		t.Run(kind, func(t *testing.T) {
			r, erp := before(t)
			send := func(body string) string { return r.Outcome(post(r, kind, body), 200, "accepted") }
			r.Reload(renamed(kind, true))
			r.Outcome(post(r, kind, Order("updated", 1, 5)), 200, "duplicate")
			r.Ends(send(Order("created", 1, 2)), models.Done)

			r.Reload(renamed(kind, false)) // the line has done its work, and may go
			r.Parks(send(Order("updated", 1, 4)), models.OutOfOrder)
			r.Ends(send(Order("updated", 1, 6)), models.Done)
			Equal(t, "orders made, and the last revision", erp.holds("/orders")+" "+erp.holds("/orders/SO-1"), "1 6")
		})
	}
}

func TestANewNameWaitsWhileAnOldOneIsUnaccountedFor(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"source", "system", "flow"} {
		t.Run(kind, func(t *testing.T) {
			r, erp := before(t)
			r.Reload(renamed(kind, false))
			again := post(r, kind, Order("created", 1, 2)).Events[0].ID
			repeat := post(r, kind, Order("updated", 1, 5)).Events[0].ID
			Contains(t, "the alert", awaitAlert(r, "name_missing", true), "was: ")
			Contains(t, "the event", r.API(models.Support, "GET /events/"+again, "").Body, "name_missing")

			erp.refuse("PUT") // so that a repeat that is sent is seen
			r.Reload(renamed(kind, true))
			r.Ends(again, models.Done)
			r.Settle()
			awaitAlert(r, "name_missing", false)
			Equal(t, "orders made", erp.holds("/orders"), "1")
			Equal(t, "the repeat is a dead letter", strings.Contains(r.API(models.Support, "GET /dead-letters", "").Body, repeat), false)
		})
	}
}

func TestARetiredNameHoldsNothingBack(t *testing.T) {
	r, erp := before(t)
	r.Reload(renamed("system", false) + "\nretired: {systems: [erp]}")
	r.Ends(r.Send(Order("created", 1, 2)), models.Done)
	r.Reload(renamed("system", false))
	r.Ends(r.Send(Order("created", 2, 3)), models.Done)
	Equal(t, "orders made", erp.holds("/orders"), "1 2 3")
}

func TestANameThatOwnsNothingMayGo(t *testing.T) {
	r, _ := before(t)
	r.Reload(strings.NewReplacer("  crm: {", "  hub: {").Replace(flows(createThenUpdate + `
  tell: {source: shop, types: [told], steps: [{name: tell, system: hub, repeatable: true}]}`)))
	r.Ends(r.Send(Order("told", 1, 6)), models.Done)
}

func TestWorkUnderWayFollowsARenamedSystem(t *testing.T) {
	r, orders := New(t), &ledger{}
	erp := r.System("ERP", func(c Call) Reply {
		if c.Method == "POST" {
			orders.answer(c)
		}
		return Reply{Status: 502}
	})
	cfg := oneStep(quick+", settle: 0s, timeout: 1s", byLookup+once)
	r.Start(cfg)
	first := r.Send(Order("created", 1, 1))
	erp.AwaitCalls(2)
	r.API(models.Admin, "POST /systems/erp/pause", "")
	second := r.Send(Order("created", 1, 2))

	r.Reload(strings.NewReplacer("  erp: {", "  books: {was: erp, ", "system: erp", "system: books").Replace(cfg))
	erp.Answer(orders.answer)
	Equal(t, "a pause carried over", r.API(models.Admin, "POST /systems/books/resume", "").Status, 200)
	r.Ends(first, models.Done)
	r.Ends(second, models.Done)
	Equal(t, "orders", orders.count(), 1)
}
