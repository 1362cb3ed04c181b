package reconcile_test

import (
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestComparedFieldsAndTheirRepairsReadTables(t *testing.T) {
	w := newWorld(t, 2,
		"systems:", "tables: {currencies: {columns: [shop, erp]}}\nsystems:",
		"currency: .currency, name: .name}", `currency: '.currency | table("currencies").erp', name: .name}`,
		"<<: *side", "<<: *side\n      fields: {total: .total, currency: .currency, name: .name}",
		`path: '/orders/\(.order.id)', json: .order}`, `path: '/orders/\(.order.id)', json: '.order | .currency |= table("currencies").erp'}`)
	w.shop.edit("2", func(o *order) { o.Currency = "dollars" })
	w.API(models.Manager, "PUT /tables/currencies/rows/EUR", `{"erp": "EUR"}`)
	Contains(t, "why the run stopped", w.runWith("", models.RunInconclusive).Reason.Error(), "no_row", "dollars")

	w.API(models.Manager, "PUT /tables/currencies/rows/dollars", `{"erp": "USD"}`)
	w.run()
	c := w.pending("different 2")[0]
	proposal, err := w.Node.Reconcile(w.DB).Corrections.Proposal(t.Context(), models.Actor{Role: models.Manager}, c.ID, nil)
	w.Must(err)
	Contains(t, "the preview", proposal.Calls[0].Body, `"USD"`)
	w.approve(c, models.Applied)
	Equal(t, "the copy's currency", w.erp.byID("2")[0].Currency, "USD")
}
