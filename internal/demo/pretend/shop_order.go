package pretend

import (
	"slices"
	"time"
)

// Order is a shop order, in the shape of Shopify's REST API and webhooks.
type Order struct {
	ID                  int64          `json:"id"`
	GraphQLID           string         `json:"admin_graphql_api_id"`
	Name                string         `json:"name"`
	OrderNumber         int            `json:"order_number"`
	Email               string         `json:"email"`
	ContactEmail        string         `json:"contact_email"`
	CustomerLocale      string         `json:"customer_locale"`
	CreatedAt           time.Time      `json:"created_at"`
	ProcessedAt         time.Time      `json:"processed_at"`
	UpdatedAt           time.Time      `json:"updated_at"`
	CancelledAt         *time.Time     `json:"cancelled_at"`
	CancelReason        *string        `json:"cancel_reason"`
	Confirmed           bool           `json:"confirmed"`
	Test                bool           `json:"test"`
	SourceName          string         `json:"source_name"`
	FinancialStatus     string         `json:"financial_status"`
	FulfillmentStatus   *string        `json:"fulfillment_status"`
	PaymentGatewayNames []string       `json:"payment_gateway_names"`
	Note                *string        `json:"note"`
	Tags                string         `json:"tags"`
	Currency            string         `json:"currency"`
	PresentmentCurrency string         `json:"presentment_currency"`
	TaxesIncluded       bool           `json:"taxes_included"`
	SubtotalPrice       Cents          `json:"subtotal_price"`
	TotalDiscounts      Cents          `json:"total_discounts"`
	TotalTax            Cents          `json:"total_tax"`
	TotalPrice          Cents          `json:"total_price"`
	TotalWeight         int            `json:"total_weight"`
	Customer            Buyer          `json:"customer"`
	BillingAddress      Address        `json:"billing_address"`
	ShippingAddress     Address        `json:"shipping_address"`
	LineItems           []LineItem     `json:"line_items"`
	ShippingLines       []ShippingLine `json:"shipping_lines"`
}

// Buyer is the shop's record of a customer.
type Buyer struct {
	ID            int64  `json:"id"`
	Email         string `json:"email"`
	FirstName     string `json:"first_name"`
	LastName      string `json:"last_name"`
	Phone         string `json:"phone"`
	State         string `json:"state"`
	VerifiedEmail bool   `json:"verified_email"`
}

// Address is where an order is billed or shipped.
type Address struct {
	Name         string  `json:"name"`
	FirstName    string  `json:"first_name"`
	LastName     string  `json:"last_name"`
	Company      *string `json:"company"`
	Address1     string  `json:"address1"`
	Address2     string  `json:"address2"`
	Zip          string  `json:"zip"`
	City         string  `json:"city"`
	Province     string  `json:"province"`
	ProvinceCode string  `json:"province_code"`
	Country      string  `json:"country"`
	CountryCode  string  `json:"country_code"`
	Phone        string  `json:"phone"`
}

// LineItem is one product of an order.
type LineItem struct {
	ID               int64      `json:"id"`
	ProductID        int64      `json:"product_id"`
	SKU              string     `json:"sku"`
	Title            string     `json:"title"`
	Vendor           string     `json:"vendor"`
	Quantity         int        `json:"quantity"`
	Price            Cents      `json:"price"`
	Grams            int        `json:"grams"`
	Taxable          bool       `json:"taxable"`
	RequiresShipping bool       `json:"requires_shipping"`
	TaxLines         [1]TaxLine `json:"tax_lines"`
}

// ShippingLine is the carriage of an order.
type ShippingLine struct {
	Title    string     `json:"title"`
	Code     string     `json:"code"`
	Price    Cents      `json:"price"`
	TaxLines [1]TaxLine `json:"tax_lines"`
}

// TaxLine is the IVA that a price includes.
type TaxLine struct {
	Title string  `json:"title"`
	Rate  float64 `json:"rate"`
	Price Cents   `json:"price"`
}

func iva(percent int) [1]TaxLine {
	return [1]TaxLine{{Title: "IVA", Rate: float64(percent) / 100}}
}

// charge works out the tax within a gross amount.
func (t *TaxLine) charge(gross Cents) Cents {
	percent := Cents(t.Rate*100 + 0.5)
	t.Price = (gross*percent + (100+percent)/2) / (100 + percent)
	return t.Price
}

func (o *Order) addUp() {
	o.SubtotalPrice, o.TotalTax, o.TotalWeight = 0, 0, 0
	for i := range o.LineItems {
		line := &o.LineItems[i]
		gross := line.Price * Cents(line.Quantity)
		o.SubtotalPrice += gross
		o.TotalTax += line.TaxLines[0].charge(gross)
		o.TotalWeight += line.Grams * line.Quantity
	}
	o.TotalPrice = o.SubtotalPrice
	for i := range o.ShippingLines {
		line := &o.ShippingLines[i]
		o.TotalPrice += line.Price
		o.TotalTax += line.TaxLines[0].charge(line.Price)
	}
}

func (o *Order) clone() Order {
	c := *o
	c.LineItems = slices.Clone(o.LineItems)
	c.ShippingLines = slices.Clone(o.ShippingLines)
	c.PaymentGatewayNames = slices.Clone(o.PaymentGatewayNames)
	return c
}
