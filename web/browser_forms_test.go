package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"

	"relevo/models"
	"relevo/test/apptest"
	"relevo/test/apptest/browser"
)

func TestBrowserNothingTypedIsLost(t *testing.T) {
	d := newDesk(t)
	d.refused(1001)
	b := d.signIn(d.open(), models.Support)

	b.Go("/receiver/shop/try")
	browser.Eval[string](b, `document.querySelector("[name=body]").value = '{"id": "pasted"}'`)
	switchLanguage(b)
	apptest.Equal(t, "the pasted event", browser.Eval[string](b, `document.documentElement.lang + document.querySelector("[name=body]").value`), `es{"id": "pasted"}`)

	b.Go("/dead-letters/1")
	b.Type("[name=text]", "Called the customer")
	switchLanguage(b)
	d.Exec(`DELETE FROM sessions`)
	b.Follow("Add note")
	b.Shows("Your session has ended", "Called the customer")
	b.Type("[name=email]", "support@example.org")
	b.Type("[name=password]", deskPassword)
	b.Enter()
	apptest.Equal(t, "notes before it is sent again", d.Count("audit_records WHERE action = 'dead_letter.note'"), 0)
	b.Follow("Send it now")
	b.Shows("“Called the customer”", "The ERP refused “")
}

func TestBrowserATickThatIsGoneDoesNotBecomeTheWholeList(t *testing.T) {
	d := newDesk(t)
	for order := range 3 {
		d.refused(1001 + order)
	}
	b := d.signIn(d.open(), models.Support)
	b.Go("/dead-letters")
	browser.Eval[bool](b, `document.querySelector("#letter-2 input").checked = true`)
	d.Act(models.Support, models.DeadLetter{ID: 2}, "discard", `{"reason": "a colleague"}`, http.StatusOK)
	b.Awaits("2 dead letters")
	b.Follow("Discard…")
	b.Shows("its tick is gone")
	apptest.Equal(t, "the button is disabled", browser.Eval[bool](b, `document.querySelector("main .primary").disabled`), true)
}

func TestBrowserWhatCannotBeUndoneIsAskedFirst(t *testing.T) {
	d := newDesk(t)
	d.erp.Answer(accepting)
	d.Ends(d.Send(apptest.Order("order.confirmed", 1, 1)), models.Done)
	b := d.signIn(d.open(), models.Admin)
	done := func() string { return fmt.Sprint(d.Count("event_bodies"), d.Count("users WHERE disabled")) }

	b.Go("/settings")
	b.Type("[name=entity]", "order:1")
	b.Type("[name=reason]", "asked for\r")
	b.Click("Erase for good…")
	b.Shows("This can’t be undone")
	apptest.Equal(t, "bodies, and disabled users", done(), "1 0")
	b.Follow("Erase for good")

	d.Token(models.Support)
	b.Go("/users/2")
	b.Click("Disable…")
	b.Shows("Their API tokens go for good")
	apptest.Equal(t, "bodies, and disabled users", done(), "0 0")
	b.Follow("Disable")
	apptest.Equal(t, "bodies, and disabled users", done(), "0 1")
}

func switchLanguage(b *browser.Tab) { b.Load(chromedp.Click(chromedp.CSS(".account [lang]"))) }
