//go:build interop

package interop

import (
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

type soapSale struct {
	SaleID, Order, Customer string
	Line                    []struct{ Sku string }
}

func TestSOAP(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"1.1", "1.2"} {
		t.Run(version, func(t *testing.T) {
			const customer, password = `Muñoz & Peña <hijos> "S.L."`, "contraseña <&> 1"
			x := newTrial(t, "soap")
			x.Env["CRM_URL"], x.Env["CRM_USER"], x.Env["CRM_PASSWORD"] = x.address+"/crm", "relevo", password
			x.serve(version)
			config := x.recipe(`"1.1"`, `"`+version+`"`, "settle: 2m", "settle: 0s\n    timeout: 3s\n    retry: {first: 100ms}")
			x.Start(config)
			sales := func() []soapSale { return read[[]soapSale](x, "/sales") }

			x.Ends(x.Send(smallOrder(1, customer, "A", "B&B")), models.Done)
			Equal(t, "the sale", toJSON(sales()), toJSON([]soapSale{{"V-1", "1", customer, []struct{ Sku string }{{"A"}, {"B&B"}}}}))
			Equal(t, "results that hold the name as it was", x.Count("steps WHERE convert_from(result, 'UTF8')::json->>'Customer' = ?", customer), 1)

			refused := x.Parks(x.Send(smallOrder(2, customer, "UNKNOWN")), models.Refused)
			Equal(t, "the client fault", refused.Reason.Args["detail"], "No existe el artículo <UNKNOWN>")

			x.Ends(x.Send(smallOrder(3, customer, "CRASH")), models.Done)
			Equal(t, "sales after a server fault that followed the write", len(sales()), 2)
			Equal(t, "its reference", x.Count("refs WHERE value = 'V-2'"), 1)

			x.Ends(x.Send(smallOrder(4, customer, "BUSY")), models.Done)
			Equal(t, "sales after a server fault that came before it", len(sales()), 3)

			x.Env["CRM_PASSWORD"] = "another password"
			x.Reload(config)
			barred := x.Parks(x.Send(smallOrder(5, customer, "A")), models.Unauthorized)
			x.Env["CRM_PASSWORD"] = password
			x.Reload(config)
			x.Replay(barred)
			x.Ends(barred.EventID.String(), models.Done)
			Equal(t, "sales in the end", len(sales()), 4)
			Equal(t, "stored passwords", x.Count("steps WHERE position('contrase' IN body) > 0"), 0)
		})
	}
}
