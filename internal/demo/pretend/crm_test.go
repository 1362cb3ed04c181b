package pretend_test

import (
	"fmt"
	"testing"

	"relevo/internal/demo/pretend"
)

const aSale = `<Order>1001</Order><Amount>34.50</Amount><Customer>Muñoz &amp; Peña</Customer><Line><Sku>A</Sku></Line>`

func (c *client) soap(password, operation, content string, status int, texts ...string) {
	c.t.Helper()
	c.header.Set("SOAPAction", `"urn:crm/`+operation+`"`)
	c.call("POST", "/soap", fmt.Sprintf(`<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Header>
		<w:Security xmlns:w="http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-secext-1.0.xsd">
		<w:UsernameToken><w:Username>relevo</w:Username><w:Password>%s</w:Password></w:UsernameToken></w:Security>
		</s:Header><s:Body><%[2]s xmlns="urn:crm">%[3]s</%[2]s></s:Body></s:Envelope>`, password, operation, content), status, texts...)
}

func TestCRMSales(t *testing.T) {
	t.Parallel()
	crm := pretend.NewCRM(pretend.CRMOptions{User: "relevo", Password: "pw"})
	c := serve(t, crm)
	c.soap("pw", "FindSale", "<Order>1001</Order>", 200, `<FindSaleResponse xmlns="urn:crm"/>`)
	c.soap("pw", "AddSale", aSale, 200, "<SaleId>V-00001</SaleId>")
	c.soap("pw", "AddSale", aSale, 200, "<SaleId>V-00002</SaleId>")
	c.soap("pw", "FindSale", "<Order>1001</Order>", 200, "V-00001", "V-00002", "Muñoz &amp; Peña")
	c.soap("pw", "RemoveSale", "<SaleId>V-00001</SaleId>", 200, "<Removed>true</Removed>")
	c.soap("pw", "RemoveSale", "<SaleId>V-00001</SaleId>", 200, "<Removed>false</Removed>")
	equal(t, "sales", fmt.Sprint(crm.SalesByOrder("1001")), "[{V-00002 1001 Muñoz & Peña  34.50 EUR [A]}]")

	crm.SetFault(pretend.Fault{Kind: pretend.ChangedContract})
	c.soap("pw", "AddSale", aSale, 200, "<Codigo>V-00003</Codigo>")
}

func TestCRMFaults(t *testing.T) {
	t.Parallel()
	crm := pretend.NewCRM(pretend.CRMOptions{User: "relevo", Password: "pw"})
	c := serve(t, crm)
	c.soap("wrong", "AddSale", aSale, 500, "soap:Client.Authentication")
	c.soap("pw", "AddSale", "<Order>1001</Order>", 500, "soap:Client")
	c.soap("pw", "AddSale", aSale+"<Email>A&B</Email>", 500, "bien formado")
	c.soap("pw", "Explode", "", 500, "no existe")
	crm.SetFault(pretend.Fault{Kind: pretend.Down})
	c.soap("pw", "AddSale", aSale, 500, "soap:Server")
	equal(t, "sales", len(crm.Sales()), 0)
}
