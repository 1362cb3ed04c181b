package web_test

import (
	"fmt"
	"strings"
	"testing"

	"relevo/models"
	"relevo/test/apptest"
	"relevo/test/apptest/browser"
)

func TestBrowserSupportLinksAnOrderAndUndoesIt(t *testing.T) {
	d := newDesk(t)
	id := d.refused(1001)
	b := d.signIn(d.open(), models.Support)
	b.Resize(390, 1500)
	b.Go("/dead-letters/1")
	b.Click("Discard…")
	b.Shows("choose “It was done by hand” instead")
	b.Click("It was done by hand…")
	b.Type("[action$=link] [name=reference]", "no lo sé")
	b.Type("[action$=link] [name=reason]", "Typed in by sales")
	b.Enter()
	b.Shows("does not look like an id")
	apptest.Equal(t, "the reason that was typed", browser.Eval[string](b, `document.querySelector("[action$=link] [name=reason]").value`), "Typed in by sales")

	b.Go("/trace?q=A-1001")
	b.Click("It was done by hand…")
	b.Type("#link-erp [name=reference]", "SO-9")
	b.Type("#link-erp [name=reason]", "Typed in by sales")
	b.Enter()
	b.Awaits("It has reached the ERP and the CRM")
	b.Shows("is linked to SO-9", "support@example.org linked it to SO-9 in the ERP", "Typed in by sales", "Not checked")
	d.Ends(id, models.Done)
	apptest.Equal(t, "calls to the CRM", d.crm.Bodies(), `{"order":"SO-9"}`)

	b.Click("Undo the link…")
	b.Shows("Undoing does not take it back")
	apptest.Equal(t, "scrolling sideways", b.ScrollsSideways(), false)
	b.Type("[action$=undo] [name=reason]", "Another customer's")
	b.Enter()
	b.Shows("Its link to the ERP was undone", "A person had said that the ERP holds it", "CRM: Sale")
	apptest.Equal(t, "calls to the ERP", d.erp.Routes(), "POST /orders")
}

func TestAReplayDropsNoEdit(t *testing.T) {
	d := newDesk(t)
	id := d.refused(1001)
	letter := d.Parks(id, models.Refused)
	d.Act(models.Support, letter, "edit", `{"changes": {".order.total": 1}, "reason": "a slip"}`, 200)
	d.erp.Answer(accepting)

	apptest.Contains(t, "the refusal", d.Act(models.Support, letter, "replay", "", 409).Body, "a replay would drop that")
	d.API(models.Support, "POST /bulk-actions", `{"action": "replay", "filter": {}}`)
	d.Await("the bulk action", func() bool { return d.Count("bulk_actions WHERE state = 'done' AND skipped = 1") == 1 })
	b := d.signIn(d.open(), models.Support)
	b.Go("/bulk-actions/new?action=replay")
	b.Shows("An edit is waiting for a manager: 1")
	b.Go(fmt.Sprint("/dead-letters/", letter.ID))
	b.Shows("a replay would drop that")

	d.API(models.Manager, "POST /corrections/1/approve", "")
	d.Ends(id, models.Done)
	apptest.Equal(t, "calls to the ERP", len(d.erp.Calls("")), 2)
	apptest.Contains(t, "the last of them", d.erp.Calls("")[1].Text, `"total":1}`)
}

func TestBrowserAnUndoThatSucceedsOnReplayIsToldAsUndone(t *testing.T) {
	d := newDesk(t)
	d.Reload(strings.NewReplacer("reference: .id}", `reference: .id, undo: {method: DELETE, path: /undo}}`,
		"path: /sales,", "path: /sales, on_failure: compensate,").Replace(deskConfig))
	d.crm.Answer(refusing)
	d.erp.Answer(func(c apptest.Call) apptest.Reply {
		if c.Route() == "DELETE /undo" && c.Count == 1 {
			return refusing(c)
		}
		return accepting(c)
	})
	id := d.Send(apptest.Order("order.confirmed", 1001, 1))
	d.Replay(d.Parks(id, models.UndoFailed))
	d.Ends(id, models.Compensated)

	b := d.signIn(d.open(), models.Support)
	b.Go("/dead-letters/1")
	b.Shows("The change in the ERP has now been undone", "has a dead letter of its own")
	apptest.Equal(t, "the page saying that it could not be", strings.Contains(b.Text(), "and could not be"), false)
}

func TestBrowserATrialGoesByWhatRelevoKnows(t *testing.T) {
	d := newDesk(t)
	d.erp.Answer(accepting)
	d.Reload(apptest.Shop + `
systems: {erp: {url: '${ERP}'}}
flows:
  orders: {source: shop, types: [new], steps: [{name: create, system: erp, path: /orders, once: 'order:\(.order.id)', repeatable: false, reference: .id}]}
  changes: {source: shop, types: [changed], after: {flow: orders}, steps: [{name: update, system: erp, method: PUT, path: '/orders/\($refs.erp)'}]}
  notes: {source: shop, types: [noted], steps: [{name: note, system: erp, method: PUT, path: '/notes/\($refs.erp)'}]}
`)
	d.Ends(d.Send(apptest.Order("new", 1, 1)), models.Done)
	d.Ends(d.Send(apptest.Order("changed", 1, 5)), models.Done)
	b := d.signIn(d.open(), models.Support)
	for event, want := range map[string][]string{
		apptest.Order("new", 1, 2):     {"cause no call", "had already done this"},
		apptest.Order("changed", 1, 6): {"cause these calls", "PUT /orders/SO-17"},
		apptest.Order("changed", 1, 4): {"fail at “Update”", "Newer data has already gone"},
		apptest.Order("changed", 2, 1): {"and wait", "has to finish first"},
		apptest.Order("noted", 2, 1):   {"fail at “Note”"},
	} {
		b.Go("/receiver/shop/try")
		browser.Eval[string](b, fmt.Sprintf(`document.querySelector("[name=body]").value = %q`, event))
		b.Type("[name=type]", "")
		b.Enter()
		b.Shows(want...)
	}
	apptest.Equal(t, "calls to the ERP", d.erp.Routes(), "POST /orders, PUT /orders/SO-17")
}
