package pretend

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/beevik/etree"
)

// The CRM's operations, for Fault.Route and Requests.
const (
	RouteAddSale    = "AddSale"
	RouteFindSale   = "FindSale"
	RouteRemoveSale = "RemoveSale"
)

// CRMOptions sets up a CRM.
type CRMOptions struct {
	Seed        uint64
	FirstNumber int // of the first sale; defaults to 1
	User        string
	Password    string
}

// Sale is the CRM's record of an order.
type Sale struct {
	ID       string
	Order    string // the caller's name for it; not unique
	Customer string
	Email    string
	Amount   Cents
	Currency string
	SKUs     []string
}

// CRM is a SOAP 1.1 service that never removes duplicates. It takes a POST to
// any path, with the SOAPAction "urn:crm/OPERATION" and a WS-Security header
// (Security/UsernameToken with Username and a plain-text Password). Bodies are
// in the namespace urn:crm:
//
//	<AddSale><Order/><Amount/><Currency/><Customer/><Email/><Line><Sku/></Line>…</AddSale>
//	    <AddSaleResponse><SaleId>V-00001</SaleId></AddSaleResponse>; only Order and Amount are required
//	<FindSale><Order/></FindSale>
//	    <FindSaleResponse><Sale><SaleId/><Order/><Customer/><Amount/><Currency/></Sale>…</FindSaleResponse>
//	<RemoveSale><SaleId/></RemoveSale>
//	    <RemoveSaleResponse><Removed>true</Removed></RemoveSaleResponse>; false if it was not there
//
// A bad request or password is a Client fault. Down is a Server fault, unless
// it has a RetryAfter. Under ChangedContract answers have Codigo in place of
// SaleId.
type CRM struct {
	*System
	options  CRMOptions
	sales    []Sale
	nextSale int
}

// NewCRM returns a CRM with no sales.
func NewCRM(options CRMOptions) *CRM {
	crm := &CRM{System: newSystem(options.Seed), options: options, nextSale: cmp.Or(options.FirstNumber, 1)}
	crm.outage = new(soapFault("Server", "El servicio no está disponible. Inténtelo más tarde."))
	return crm
}

// Sales returns every sale, oldest first.
func (crm *CRM) Sales() []Sale {
	crm.mu.Lock()
	defer crm.mu.Unlock()
	sales := slices.Clone(crm.sales)
	for i := range sales {
		sales[i].SKUs = slices.Clone(sales[i].SKUs)
	}
	return sales
}

// SalesByOrder returns the sales of an order. More than one means that a write
// took effect twice.
func (crm *CRM) SalesByOrder(order string) []Sale {
	return slices.DeleteFunc(crm.Sales(), func(s Sale) bool { return s.Order != order })
}

func (crm *CRM) addSale(c *call, request *etree.Element) answer {
	amount, err := parseCents(childText(request, "Amount"))
	if err != nil || childText(request, "Order") == "" {
		return soapFault("Client", "La venta necesita un pedido (Order) y un importe (Amount).")
	}
	sale := Sale{
		ID: fmt.Sprintf("V-%05d", crm.nextSale), Order: childText(request, "Order"),
		Customer: childText(request, "Customer"), Email: childText(request, "Email"),
		Amount: amount, Currency: cmp.Or(childText(request, "Currency"), "EUR"),
	}
	for _, line := range request.SelectElements("Line") {
		sale.SKUs = append(sale.SKUs, childText(line, "Sku"))
	}
	crm.nextSale++
	c.apply(func() { crm.sales = append(crm.sales, sale) })

	response := responseTo(request)
	addSaleID(c, response, sale)
	return soapAnswer(response)
}

func (crm *CRM) findSale(c *call, request *etree.Element) answer {
	order := childText(request, "Order")
	if order == "" {
		return soapFault("Client", "Falta el pedido (Order).")
	}
	response := responseTo(request)
	for _, sale := range crm.sales {
		if sale.Order != order {
			continue
		}
		found := response.CreateElement("Sale")
		addSaleID(c, found, sale)
		found.CreateElement("Order").SetText(sale.Order)
		found.CreateElement("Customer").SetText(sale.Customer)
		found.CreateElement("Amount").SetText(sale.Amount.String())
		found.CreateElement("Currency").SetText(sale.Currency)
	}
	return soapAnswer(response)
}

func (crm *CRM) removeSale(c *call, request *etree.Element) answer {
	id := childText(request, "SaleId")
	if id == "" {
		return soapFault("Client", "Falta la venta (SaleId).")
	}
	i := slices.IndexFunc(crm.sales, func(s Sale) bool { return s.ID == id })
	if i >= 0 {
		c.apply(func() { crm.sales = slices.Delete(crm.sales, i, i+1) })
	}
	response := responseTo(request)
	response.CreateElement("Removed").SetText(strconv.FormatBool(i >= 0))
	return soapAnswer(response)
}

func addSaleID(c *call, parent *etree.Element, sale Sale) {
	name := "SaleId"
	if c.fault == ChangedContract {
		name = "Codigo"
	}
	parent.CreateElement(name).SetText(sale.ID)
}
