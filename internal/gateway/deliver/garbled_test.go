package deliver_test

import (
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestTextInAnUndeclaredCharsetIsNotSentOn(t *testing.T) {
	t.Parallel()
	const customer = "{\"id\": \"C-1\", \"name\": \"Mu\xf1oz\"}"
	for name, first := range map[string]string{
		"write":  `{name: customer, system: erp, repeatable: false}`,
		"lookup": `{name: customer, system: erp, lookup: {found: ., first: true}}`,
	} {
		t.Run(name, func(t *testing.T) {
			r := New(t)
			r.System("ERP", Always(JSON(customer)))
			crm := r.System("CRM", nil)
			r.Start(flows(`
  by-id: {source: shop, types: [created], steps: [` + first + `, {name: tell, system: crm, repeatable: false, json: $steps.customer.id}]}
  by-name: {source: shop, types: [updated], steps: [` + first + `, {name: tell, system: crm, repeatable: false, json: $steps.customer.name}]}`))
			r.Ends(r.Send(Order("created", 1, 1)), models.Done)
			r.Parks(r.Send(Order("updated", 2, 1)), models.ContractDrift)
			Equal(t, "what the CRM got", crm.Bodies(), `"C-1"`)
		})
	}
}
