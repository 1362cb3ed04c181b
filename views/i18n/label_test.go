package i18n

import (
	"testing"

	"relevo/internal/config"
	"relevo/models"
)

const labelled = `
owner: ops@example.com
sources:
  shop: {provider: hmac, secrets: [{value: s}], was: web, label: {es: Tienda, en: Shop}}
systems:
  shop: {url: 'https://shop.example.com', label: eBay}
  books: {url: 'https://books.example.com', was: ledger, label: '{{.system}} <b>'}
flows:
  to-books:
    source: shop
    was: to-ledger
    label: {es: Asiento nuevo}
    steps:
      - {name: post, system: books, path: /a, repeatable: true, label: {es: Asiento, en: Entry}, undo: {method: DELETE, path: /a, label: Storno}}
      - {name: create-invoice, system: books, path: /b, repeatable: true}
`

func TestThingsAreCalledAsPeopleCallThem(t *testing.T) {
	t.Parallel()
	cfg, err := config.ParseWith("relevo.yaml", []byte(labelled), nil)
	if err != nil {
		t.Fatal(err)
	}
	es, en := Reader(cfg, "es"), Reader(cfg, "en")
	waited := models.Because(models.FlowNeverDone, "flow", "to-ledger", "within", "24h0m0s")
	missing := func(rule string) string { return es.Reason(models.Because(models.ValueMissing, "expression", rule)) }
	for _, c := range [][2]string{
		{es.About([]string{es.Source("web")}, "entry.received"), "Recibido de la tienda."},
		{en.About([]string{en.System("shop")}, "attempt.done", "step", en.Step("to-ledger", "post")), "eBay accepted “Entry”."},
		{en.About([]string{en.System("ledger")}, "name.reference"), "Id in {{.system}} <b>"},
		{en.Flow("to-books"), "Asiento nuevo"},
		{es.Flow("gone-for-good"), "Gone for good"},
		{es.Step("to-books", "create-invoice"), "Crear factura"},
		{es.Undo("to-books", "post"), "Storno"},
		{en.System("erp-eu"), "ERP EU"},
		{es.Name("SaleId"), "Id de venta"},
		{es.Name("order_weight_class"), "Order weight class"},
		{es.Path(".line_items[3].sku"), "Línea 4 › SKU"},
		{es.Path(`.lines[0]."a.b"`), "Línea 1 › A b"},
		{es.EventType("orders/create"), "Pedido nuevo"},
		{es.EventType("order.updated"), "Pedido modificado"},
		{es.EventType("orders/risk_changed"), "orders/risk_changed"},
		{es.Decimals("1095.50"), "1095,50"},
		{missing(".customer.id | tostring"), "Falta un dato necesario: «Cliente › Id»."},
		{missing("$steps.post.id"), "Falta un dato necesario: «Asiento › Id»."},
		{missing(".a // .b"), "Falta un dato necesario."},
		{en.Reason(waited), "The flow “Asiento nuevo” had to finish first, and did not within 24 hours."},
		{en.Technical().Reason(waited), "The flow “to-ledger” had to finish first, and did not within 24h0m0s."},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
