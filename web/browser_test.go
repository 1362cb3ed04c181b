package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"relevo/internal/access/auth"
	"relevo/models"
	"relevo/test/apptest"
	"relevo/test/apptest/browser"
)

const (
	deskPassword = "a long enough password"
	markup       = `<img src=x onerror="document.title='run'">`
	deskConfig   = apptest.Shop + `
systems:
  erp: {url: '${ERP}', expect: {error: .error}}
  crm: {url: '${CRM}'}
flows:
  orders:
    source: shop
    steps:
      - {name: create, system: erp, path: /orders, repeatable: false, reference: .id}
      - {name: sale, system: crm, path: /sales, json: '{order: $steps.create.id}', repeatable: false}
`
)

var (
	refusing  = apptest.Always(apptest.Reply{Status: http.StatusUnprocessableEntity, Body: fmt.Sprintf(`{"error": %q}`, "no article B "+markup)})
	accepting = apptest.Always(apptest.JSON(`{"id": "SO-17"}`))
)

// desk is a whole node, whose ERP starts by refusing every order.
type desk struct {
	*apptest.Rig
	erp, crm *apptest.System
}

func newDesk(t *testing.T) desk {
	r := apptest.New(t)
	d := desk{r, r.System("ERP", refusing), r.System("CRM", nil)}
	r.Start(deskConfig)
	return d
}

func (d desk) refused(order int) string {
	d.T.Helper()
	id := d.Send(apptest.Order("order.confirmed", order, 1))
	d.Parks(id, models.Refused)
	return id
}

func (d desk) open() *browser.Tab { return browser.Open(d.T, d.Node.Address) }

func (d desk) signIn(b *browser.Tab, role models.Role) *browser.Tab {
	d.T.Helper()
	email := string(role) + "@example.org"
	d.Must(auth.AddUser(d.T.Context(), d.DB, models.Actor{Name: "test", Role: models.Admin}, email, deskPassword, role))
	b.SignIn(email, deskPassword)
	return b
}

func TestBrowserSupportFindsAnOrderAndReplaysItByKeyboardAlone(t *testing.T) {
	d := newDesk(t)
	d.refused(1001)
	b := d.signIn(d.open(), models.Support)

	b.Keys("/\b#a-1001") // unlike a keyboard, the driver types a key that the page has cancelled
	b.Enter()
	b.Shows("The ERP refused “", "no article B "+markup, "Ana Muñoz")
	apptest.Equal(t, "images on the page", browser.Eval[int](b, `document.querySelectorAll("main img").length`), 0)

	release := make(chan struct{})
	d.erp.Answer(func(c apptest.Call) apptest.Reply {
		select {
		case <-release:
		case <-t.Context().Done():
		}
		return accepting(c)
	})
	b.TabTo("Replay")
	b.Enter()
	b.Shows("support@example.org replayed it")
	b.TabTo("Details")
	close(release)
	b.Awaits("It has reached the ERP and the CRM")
	apptest.Equal(t, "the focus after a refresh", browser.Eval[string](b, `document.activeElement.innerText`), "Details")
	apptest.Equal(t, "calls to the CRM", d.crm.Bodies(), `{"order":"SO-17"}`)
}

func TestBrowserSupportDiscardsAndRestoresWithoutJavaScript(t *testing.T) {
	d := newDesk(t)
	id := d.refused(1001)
	b := d.open()
	b.NoScripts()
	d.signIn(b, models.Support).Go("/dead-letters")
	apptest.Equal(t, "the script's box", browser.Eval[bool](b, `document.querySelector("[data-tick-all]").hidden`), true)

	b.Follow("A-1001")
	b.Follow("Assign to me")
	b.Type("[name=text]", "Called the customer")
	b.Enter()
	b.Click("Discard…")
	b.Type("[action$=discard] [name=reason]", "Refunded")
	b.Follow("Discard")
	b.Shows("It was discarded", "assigned it to support@example.org", "“Called the customer”", "Reason: “Refunded”")
	d.Ends(id, models.Discarded)

	b.Follow("Restore")
	b.Shows("The ERP refused “", "opened it again")
	b.Go("/dead-letters?owner=me")
	b.Shows("1 dead letter", "A-1001")
	apptest.Equal(t, "calls to the ERP", d.erp.Routes(), "POST /orders")
}

func TestBrowserSupportReplaysATickedFewAndThenAGroup(t *testing.T) {
	d := newDesk(t)
	for order := range 5 {
		d.refused(1001 + order)
	}
	b := d.signIn(d.open(), models.Support)
	b.Go("/dead-letters")
	b.TabTo("Discard…")
	b.Keys("\t\t ") // past the box for all, to the first row's
	d.refused(1006)
	d.erp.Answer(accepting)
	b.Awaits("6 dead letters")
	b.Shows("For those ticked")
	b.Follow("Replay…")
	b.Follow("Replay 1 dead letter")
	b.Awaits("Finished: 1 of 1")

	b.Follow("Back to the list")
	b.Follow("Replay all")
	b.Shows("Refused by the ERP")
	browser.Eval[string](b, `document.querySelector("[name=rate]").value = "1"`)
	b.Follow("Replay 5 dead letters")
	b.Shows("of 5 so far")
	b.Awaits("Finished: 5 of 5")
	apptest.Equal(t, "the bar", browser.Eval[float64](b, `document.querySelector("progress").position`), 1)
	d.Settle()
	apptest.Equal(t, "orders in the CRM", len(d.crm.Calls("")), 6)
}

func TestBrowserSupportEditsAndAManagerApproves(t *testing.T) {
	d := newDesk(t)
	id := d.refused(1001)
	d.erp.Answer(accepting)
	b := d.signIn(d.open(), models.Support)
	b.Go("/dead-letters/1")
	b.Follow("Edit the data")
	if page := browser.Eval[string](b, `document.documentElement.outerHTML`); strings.Contains(page, "ana@example.com") {
		t.Error("the form holds the customer's e-mail address")
	}
	b.Click("Order › Lines")
	b.Type(`[name=".order.lines[1].sku"]`, "B-2")
	b.Type("[name=reason]", "B was renamed")
	b.Follow("Ask for approval")
	b.Shows("B-2", "This needs the manager role")
	correction := browser.Eval[string](b, `location.pathname`)
	apptest.Equal(t, "calls before the approval", len(d.erp.Calls("")), 1)

	d.signIn(b, models.Manager).Go(correction)
	b.Follow("Approve")
	d.erp.AwaitCalls(2)
	d.Ends(id, models.Done)
	apptest.Contains(t, "the second order", d.erp.Calls("")[1].Text, `"B-2"`, `"ana@example.com"`, `34.50`)
	apptest.Equal(t, "stored events with the edit", d.Count("event_bodies WHERE position('B-2' IN body) > 0"), 0)
}

func TestBrowserDoubtIsSettledByWhatAPersonSees(t *testing.T) {
	d := newDesk(t)
	d.erp.Answer(apptest.Always(apptest.Reply{Cut: true}))
	found, absent := d.Send(apptest.Order("order.confirmed", 1001, 1)), d.Send(apptest.Order("order.confirmed", 1002, 1))
	foundLetter, absentLetter := d.Parks(found, models.OutcomeUnknown), d.Parks(absent, models.OutcomeUnknown)
	d.erp.Answer(accepting)

	b := d.signIn(d.open(), models.Support)
	b.Go(fmt.Sprint("/dead-letters/", foundLetter.ID))
	b.Shows("Did it reach the ERP?", "A-1001", "This needs the manager role")
	b.Click("It did happen…")
	b.Type(`[name=".id"]`, "SO-9")
	b.Type("[action$=resolve] [name=reason]", "It is in the ERP")
	b.Enter()
	d.Ends(found, models.Done)
	apptest.Equal(t, "calls to the CRM", d.crm.Bodies(), `{"order":"SO-9"}`)

	d.signIn(b, models.Manager).Go(fmt.Sprint("/dead-letters/", absentLetter.ID))
	b.Click("It did not happen…")
	b.Type("[action$=replay] [name=reason]", "It is not in the ERP")
	b.Enter()
	d.Ends(absent, models.Done)
	apptest.Equal(t, "calls to the ERP", len(d.erp.Calls("")), 3)
}

func TestBrowserLongValuesNeverWidenAPage(t *testing.T) {
	d := newDesk(t)
	long := strings.Repeat("W", 300)
	d.Parks(d.Send(fmt.Sprintf(`{"id": %q, "type": %[1]q, %[1]q: {%[1]q: 1}, "order": {"id": %[1]q, "number": %[1]q, "name": %[1]q}}`, long)), models.Refused)
	b := d.signIn(d.open(), models.Support)
	for _, path := range []string{"/?lang=es", "/trace?q=" + long, "/events", "/events/ev_1", "/dead-letters", "/dead-letters/1", "/dead-letters/1/edit"} {
		apptest.Equal(t, path, b.Go(path), http.StatusOK)
		for _, width := range []int64{390, 1100} {
			if b.Resize(width, 800); b.ScrollsSideways() {
				t.Errorf("%.30s is wider than %d px", path, width)
			}
		}
	}
}
