package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// realSettings take an order in a shop's usual shape to an ERP's, with the sums and texts that such a mapping has.
const realSettings = `
owner: ops@example.com
sources:
  shop:
    provider: hmac
    secrets: [{value: "the benchmark's secret"}]
    event:
      id: .event_id
      type: .topic
      entity: order:\(.id)
      sequence: .updated_at
      aliases: [.name, .order_number]
      search: [.email]
      show: {number: .name, customer: '.customer.first_name + " " + .customer.last_name', amount: .total_price, currency: .currency}
systems:
  erp: {url: '${ERP}', concurrency: 256, idempotency: {kept: 24h}}
flows:
  orders:
    source: shop
    when: .financial_status == "paid" and (.test | not)
    steps:
      - name: create
        system: erp
        path: /orders
        once: create-order:\(.id)
        json: |
          {externalNumber: .name, orderDate: .created_at[:10], currency: .currency,
           customer: {email: (.email | ascii_downcase), name: (.customer.first_name + " " + .customer.last_name)},
           shipTo: (.shipping_address | {street: .address1, city: .city[:30], postCode: .zip, country: .country_code}),
           lines: [.line_items[] | {item: .sku, description: .title[:100], quantity: .quantity, unitPrice: (.price | tonumber),
             discount: ([.discount_allocations[].amount | tonumber] | add // 0), taxPercent: (.tax_lines[0].rate * 100)}],
           total: ([.line_items[] | (.price | tonumber) * .quantity] | add)}
`

const (
	realAddress = `{"first_name":"Ana","last_name":"Muñoz","company":null,"address1":"Calle Mayor 12","address2":"3º B","city":"Zaragoza",` +
		`"zip":"50001","province":"Zaragoza","country":"Spain","country_code":"ES","phone":"+34 600 123 456","latitude":41.65,"longitude":-0.87}`
	realMoney = `{"shop_money":{"amount":"%[3]s","currency_code":"EUR"},"presentment_money":{"amount":"%[3]s","currency_code":"EUR"}}`
	realLine  = `{"id":%[1]d,"sku":"SKU-%[2]X","title":"Item %[2]x of the winter range","variant_title":"Blue / M","vendor":"Acme","quantity":2,` +
		`"price":"%[3]s","price_set":` + realMoney + `,"grams":350,"taxable":true,"requires_shipping":true,"fulfillment_status":null,` +
		`"properties":[],"total_discount":"0.50","total_discount_set":` + realMoney + `,` +
		`"tax_lines":[{"title":"IVA","rate":0.21,"price":"%[3]s","price_set":` + realMoney + `}],` +
		`"discount_allocations":[{"amount":"0.50","amount_set":` + realMoney + `,"discount_application_index":0}]}`
)

// realOrder makes orders of about a size.
func realOrder(size int) func(out []byte, id int64) []byte {
	random := rand.New(rand.NewPCG(2, 2))
	var lines []string
	for length := 1500; length < size; length += len(lines[len(lines)-1]) {
		lines = append(lines, fmt.Sprintf(realLine, random.Uint32(), random.Uint32(), fmt.Sprintf("%d.%02d", random.IntN(90), random.IntN(100))))
	}
	items := strings.Join(lines, ",")
	return func(out []byte, id int64) []byte {
		return fmt.Appendf(out, `{"event_id":"evt_%d","topic":"orders/paid","id":%[1]d,"name":"#%[1]d","order_number":%[1]d,"test":false,`+
			`"email":"Ana%[1]d@example.com","created_at":"2027-01-15T10:00:00+01:00","updated_at":"2027-01-15T10:00:05+01:00","currency":"EUR",`+
			`"financial_status":"paid","total_price":"345.50","note":"Leave it with the porter","tags":"web, winter",`+
			`"customer":{"id":%[1]d,"email":"Ana%[1]d@example.com","first_name":"Ana","last_name":"Muñoz","default_address":%[2]s},`+
			`"billing_address":%[2]s,"shipping_address":%[2]s,"line_items":[%[3]s]}`, id, realAddress, items)
	}
}
