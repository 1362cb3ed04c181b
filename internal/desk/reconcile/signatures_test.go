package reconcile_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"relevo/internal/access/auth"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/apptest/browser"
)

// newCautiousWorld asks for two managers above 1,000 euros.
func newCautiousWorld(t *testing.T, n int, changes ...string) *world {
	t.Helper()
	return newWorld(t, n, append(changes, "timezone:", "approvals: [{over: 1000 EUR, managers: 2}]\ntimezone:")...)
}

func (w *world) read(c models.Correction) string {
	return w.API(models.Support, fmt.Sprint("GET /corrections/", c.ID), "").Body
}

func TestALargeAmountIsSentOnlyAfterTwoDifferentManagers(t *testing.T) {
	w := newCautiousWorld(t, 2)
	w.shop.setTotal("1", "1010.00")
	w.shop.setTotal("2", "1010.01")
	w.run()
	both := w.pending("different 1, different 2")
	w.approve(both[0], models.Applied)

	w.decide(models.Admin, both[1], "approve", 200)
	w.decide(models.Admin, both[1], "approve", 409)
	w.Token(models.Manager)
	token, err := auth.CreateToken(t.Context(), w.DB, models.User{Email: "admin@example.com", Role: models.Admin}.Actor(), "manager@example.com")
	w.Must(err)
	address := fmt.Sprintf("%s/api/v1/corrections/%d/approve", w.Node.Address, both[1].ID)
	Equal(t, "with a token that the first made", w.Do("POST", address, map[string]string{"Authorization": "Bearer " + token}, nil).Status, 403)
	w.run()
	Contains(t, "after a run that found the same", w.read(both[1]), `"state":"pending"`, `"approved_by":["admin@example.com"]`, `"approvals_needed":1`)
	Equal(t, "the ERP's total", w.erp.byID("2")[0].Total, "10.00")

	w.approve(both[1], models.Applied)
	Contains(t, "at the end", w.read(both[1]), `"approved_by":["admin@example.com","manager@example.com"]`)
	Equal(t, "the ERP's total", w.erp.byID("2")[0].Total, "1010.01")
}

func TestOneManagerRacingThemselvesIsStillOne(t *testing.T) {
	w := newCautiousWorld(t, 1)
	w.shop.setTotal("1", "5000.00")
	w.run()
	c := w.pending("different 1")[0]
	w.Token(models.Manager)
	var racing sync.WaitGroup
	for range 8 {
		racing.Go(func() { w.API(models.Manager, fmt.Sprintf("POST /corrections/%d/approve", c.ID), "") })
	}
	racing.Wait()
	Contains(t, "the correction", w.read(c), `"state":"pending"`, `"approved_by":["manager@example.com"]`)
}

func TestAChangeOfTheDataVoidsASignatureForGood(t *testing.T) {
	w := newCautiousWorld(t, 1)
	w.shop.setTotal("1", "5000.00")
	w.run()
	c := w.pending("different 1")[0]
	w.decide(models.Manager, c, "approve", 200)
	for _, total := range []string{"6000.00", "5000.00"} {
		w.shop.setTotal("1", total)
		w.run()
		Contains(t, "at "+total, w.read(c), `"state":"pending"`, `"approved_by":[]`, `"approvals_needed":2`)
		if total == "6000.00" {
			Contains(t, "what it says of that", w.read(c), "signatures_void")
		}
	}
	Equal(t, "writes", w.erp.writes(), 0)
}

func TestNoRuleApprovesALargeAmountOrAnotherCurrency(t *testing.T) {
	w := newCautiousWorld(t, 3, "different: {flow: update,", "different: {approval: auto, flow: update,")
	w.shop.setTotal("1", "20.00")
	w.shop.setTotal("2", "5000.00")
	w.shop.edit("3", func(o *order) { o.Total, o.Currency = "20.00", "USD" })
	w.erp.edit("3", func(o *order) { o.Currency = "USD" })
	w.run()
	for _, c := range w.pending("different 2, different 3") {
		Contains(t, c.Key, w.read(c), `"approved_by":[]`, `"approvals_needed":2`)
	}
	w.Await("the small one", func() bool { return w.erp.byID("1")[0].Total == "20.00" })
}

func TestAnEditCannotLowerTheApprovalThatItNeeds(t *testing.T) {
	w := newCautiousWorld(t, 0, "customer: .order.name", "amount: .order.total, currency: .order.currency")
	w.shop.add(newOrder(1))
	w.shop.setTotal("1", "5000.00")
	w.erp.Answer(Always(Reply{Status: 422}))
	letter := w.Parks(w.webhook("1"), models.Refused)
	w.erp.Answer(w.erp.serve)
	w.API(models.Support, fmt.Sprintf("POST /dead-letters/%d/edit", letter.ID), `{"changes": {".order.total": "5.00"}}`)
	edit := w.corrections(models.Pending)[0]
	w.decide(models.Manager, edit, "approve", 200)
	Contains(t, "the edit", w.read(edit), `"state":"pending"`, `"stake":"5000`)
	w.decide(models.Admin, edit, "approve", 200)
	w.becomes(edit, models.Applied)
	Equal(t, "the ERP's total", w.erp.byID("1")[0].Total, "5.00")
}

func TestTheQueueSaysWhatCameOfEachTickAndWhoIsAwaited(t *testing.T) {
	w := newCautiousWorld(t, 3)
	w.Token(models.Admin)
	w.shop.setTotal("1", "11.00")
	w.shop.setTotal("2", "5000.00")
	w.erp.add(newOrder(3))
	w.run()
	large := w.pending("different 1, different 2, duplicate 3")[1]
	b := w.signIn()
	b.Go("/corrections")
	text := b.Text()
	Equal(t, "the largest is first", strings.LastIndex(text, "4990,00") < strings.LastIndex(text, "2 veces"), true)
	b.Shows("0 de 2 aprobaciones")
	b.Do(chromedp.Click(chromedp.CSS("[data-tick-all]")))
	b.Follow("Rechazar las marcadas")
	Equal(t, "ticks kept with no reason given", browser.Eval[int](b, `document.querySelectorAll("[name=correction]:checked").length`), 3)
	b.Follow("Aprobar las marcadas")
	b.Shows("1 corrección decidida", "1 tiene tu aprobación", "1 quedó como estaba", "3: Relevo no tiene un arreglo", "1 de 2 aprobaciones")
	isSound(t, b)
	b.Go(fmt.Sprint("/corrections/", large.ID))
	b.Shows("Aprobada por manager-in-browser@example.com", "Pueden aprobarla: admin@example.com", "Ya la has aprobado")

	w.decide(models.Admin, large, "approve", 200)
	w.Exec(`UPDATE corrections SET created_at = '2020-01-31'`)
	download := func(path string) string {
		return browser.Eval[string](b, `fetch("`+path+`&from=2020-02-01&format=csv").then(answer => answer.text())`)
	}
	Contains(t, "the month's decisions", download("/corrections?state=decided"), ";4990", ";manager-in-browser@example.com, admin@example.com")
	Contains(t, "the month's audit", download("/audit?action=correction.approve"), ";checked;2;4990", ";1;1")
}

func TestManyCorrectionsWithNoAmountBuryNoneThatHasOne(t *testing.T) {
	w := newWorld(t, 1)
	w.shop.setTotal("1", "11.00")
	w.run()
	w.Exec(`INSERT INTO corrections OVERRIDING SYSTEM VALUE SELECT (jsonb_populate_record(c, jsonb_build_object(
			'id', id + n, 'reconciliation', 'a-stock', 'key', 'sku' || n, 'key_hash', '\x' || lpad(n::text, 4, '0'), 'labels', null, 'stake', null))).*
		FROM corrections c, generate_series(1, 70) n`)
	b := w.signIn()
	rows := func() string {
		return browser.Eval[string](b, `[...document.querySelectorAll("#decisions tbody")].map(rows => rows.children.length).join()`)
	}
	b.Go("/corrections")
	Equal(t, "rows of each group", rows(), "1,20")
	b.Follow("Ver las 70")
	Equal(t, "rows of the first page", rows(), "50")
	b.Go(browser.Eval[string](b, `document.querySelector("[rel=next]").getAttribute("href")`))
	Equal(t, "rows of the second", rows(), "20")
}
