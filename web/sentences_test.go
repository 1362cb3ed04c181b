package web_test

import (
	"strings"
	"testing"
	"time"

	"relevo/internal/gateway/queue"
	"relevo/models"
	"relevo/test/apptest"
	"relevo/test/apptest/browser"
)

var lifeConfig = strings.Replace(apptest.Shop, "      aliases:", "      milestones: {cancelled: '.type == \"cancelled\"'}\n      aliases:", 1) + `
systems:
  erp: {label: ERP, url: '${ERP}'}
flows:
  orders:
    source: shop
    types: [order.confirmed]
    steps: [{name: create, system: erp, path: /orders, once: 'order:\(.order.id)', repeatable: false, reference: .id}]
  shipments:
    label: Envío
    source: shop
    types: [shipped]
    after: {flow: orders}
    steps: [{name: ship, label: Albarán, system: erp, path: '/orders/\($refs.erp)/ship', once: 'ship:\(.order.id)', repeatable: false}]
  cancellations:
    label: Anulación
    source: shop
    types: [cancelled]
    after: {flow: orders}
    steps: [{name: cancel, system: erp, path: '/orders/\($refs.erp)/cancel', repeatable: true}]
`

func (d desk) inSpanish() *browser.Tab {
	b := d.signIn(d.open(), models.Support)
	b.Go("/?lang=es")
	return b
}

func hides(t *testing.T, b *browser.Tab, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if page := b.Text(); strings.Contains(page, text) {
			t.Errorf("the page shows %q: %s", text, page)
		}
	}
}

func TestBrowserATraceNamesTheChangeThatIsInTrouble(t *testing.T) {
	d := newDesk(t)
	d.Reload(lifeConfig)
	d.erp.Answer(accepting)
	d.Ends(d.Send(apptest.Order("order.confirmed", 1001, 1)), models.Done)
	b := d.inSpanish()

	d.erp.Answer(apptest.InTurn(apptest.JSON(`{"error": "Periodo cerrado"}`)))
	shipment := d.Parks(d.Send(apptest.Order("shipped", 1001, 2)), models.ContractDrift)
	b.Go("/trace?q=A-1001")
	b.Shows("El ERP respondió a «Envío»", "Periodo cerrado", "Busca en el ERP este cambio en concreto: «Envío» (Albarán)")
	hides(t, b, "probable", "expect:")
	b.Go("/dead-letters")
	hides(t, b, "expect:")
	b.Go("/dead-letters/1")
	hides(t, b, "expect:")
	apptest.Contains(t, "the technical fold", browser.Eval[string](b, "document.body.textContent"), "expect: {error: $failure}")
	d.Act(models.Support, shipment, "discard", `{"reason": "closed"}`, 200)

	d.erp.Answer(refusing)
	id := d.Send(apptest.Order("cancelled", 1001, 3))
	cancellation := d.Parks(id, models.Refused)
	b.Go("/trace?q=A-1001")
	b.Shows("La cancelación no ha llegado al ERP, así que allí sigue vigente", "El ERP rechazó «Anulación»")
	hides(t, b, "Ya está en el ERP")
	d.erp.Answer(accepting)
	d.Replay(cancellation)
	d.Ends(id, models.Done)
	b.Go("/trace?q=A-1001")
	hides(t, b, "sigue vigente")

	d.erp.Answer(refusing)
	d.refused(1002)
	b.Go("/trace?q=A-1002")
	b.Click("Se hizo a mano…")
	b.Type("#link-erp [name=reference]", "SO-17")
	b.Type("#link-erp [name=reason]", "A mano")
	b.Enter()
	b.Shows("ya es el id de otro registro: Pedido A-1001.")
}

func TestBrowserARefusalNamesItsStepAndWhoWordedIt(t *testing.T) {
	d := newDesk(t)
	d.Reload(apptest.Shop + `
systems:
  erp: {label: ERP, url: '${ERP}', expect: {error: '.fault // (select(.state == "open") | "ciérralo a mano")'}}
  crm: {label: CRM, url: '${CRM}'}
flows:
  orders:
    label: Pedido
    source: shop
    steps:
      - {name: customer, label: Cliente, system: erp, path: /customers, repeatable: true}
      - {name: create, label: Venta, system: erp, path: /orders, repeatable: true}
      - {name: tell, system: crm, path: /deals, repeatable: true}
`)
	b := d.inSpanish()
	d.erp.Answer(apptest.Always(apptest.JSON(`{"fault": "Falta el \"NIF\""}`)))
	d.Parks(d.Send(apptest.Order("created", 1001, 1)), models.Refused)
	b.Go("/trace?q=A-1001")
	b.Shows(`El ERP rechazó «Pedido». Fue en el paso «Cliente».`, `El sistema dijo: «Falta el "NIF"».`)

	d.erp.Answer(func(c apptest.Call) apptest.Reply {
		return apptest.JSON(map[string]string{"POST /customers": `{}`, "POST /orders": `{"state": "open"}`}[c.Route()])
	})
	letter := d.Parks(d.Send(apptest.Order("created", 1002, 1)), models.Refused)
	b.Go("/trace?q=A-1002")
	b.Shows("Fue en el paso «Venta».", "Motivo: «ciérralo a mano».", "Corrige lo que indica el motivo")
	hides(t, b, "El sistema dijo", "antes de pasar")

	d.Act(models.Support, letter, "discard", `{"reason": "closed"}`, 200)
	b.Go("/trace?q=A-1002")
	b.Shows("Se descartó antes de pasar al CRM.", "Alguien descartó su último evento. El ERP rechazó «Pedido». Fue en el paso «Venta».")
	b.Go("/dead-letters/2")
	b.Shows("No se enviará nada más de «Pedido».")
}

func TestBrowserListsTakeAFormerNameForThePresentOne(t *testing.T) {
	d := newDesk(t)
	d.Reload(lifeConfig)
	first := d.refused(1001)
	d.Reload(strings.NewReplacer("erp: {", "sage: {was: erp, ", "system: erp", "system: sage", "$refs.erp", "$refs.sage",
		"  shop:\n", "  store:\n    was: shop\n", "source: shop", "source: store").Replace(lifeConfig))
	second := d.Outcome(d.Post("store", apptest.Order("order.confirmed", 1002, 1)), 200, "accepted")
	d.Parks(second, models.Refused)

	for _, list := range []string{"dead-letters?system=sage", "dead-letters?system=erp", "dead-letters?source=store", "events?source=store"} {
		apptest.Contains(t, list, d.API(models.Support, "GET /"+list, "").Body, `"`+first+`"`, `"`+second+`"`)
	}
	_, err := queue.OpenGap(d.DB, queue.Itself, nil, time.Now(), time.Now().UTC().Format(models.PausedByRestore))
	d.Must(err)
	b := d.inSpanish()
	for _, page := range []string{"/dead-letters?system=sage", "/"} {
		b.Go(page)
		apptest.Equal(t, "groups at "+page, browser.Eval[int](b, `document.querySelectorAll("main a[href^='/dead-letters?'][href*='cause=refused']").length`), 1)
	}
	b.Shows("Relevo pausó los envíos al restaurar la copia de seguridad")
	b.Go("/systems")
	b.Shows("A-1001", "A-1002")
	hides(t, b, "«ERP» ya no está en la configuración", "Restored")
	b.Go("/impact?system=sage")
	b.Shows("A-1001", "A-1002")
	b.Go("/dead-letters/1")
	b.Shows("Se hizo a mano…")

	d.API(models.Support, "POST /bulk-actions", `{"action": "discard", "reason": "a test", "filter": {"system": "sage"}}`)
	d.Await("both to be discarded", func() bool { return d.Count("dead_letters WHERE state = 'discarded'") == 2 })
}
