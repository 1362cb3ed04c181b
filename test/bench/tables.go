package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

const (
	orderLookups = 20
	onSale       = 10_000 // of the table's SKUs
)

// Both flows build the same body, one with each line's SKU and one with the table's item for it.
const withTables = source + `
tables:
  skus: {columns: [sku, item]}
systems:
  erp: {url: '${ERP}', concurrency: 256, idempotency: {kept: 24h}}
flows:
  plain:
    source: shop
    types: [plain]
    steps:
      - name: create
        system: erp
        path: /orders
        once: 'create-order:\(.order.id)'
        fields: {ref: .order.number, lines: {each: '.order.lines[]', fields: {item: .sku, quantity: .quantity, price: .price}}}
  mapped:
    source: shop
    types: [mapped]
    steps:
      - name: create
        system: erp
        path: /orders
        once: 'create-order:\(.order.id)'
        fields: {ref: .order.number, lines: {each: '.order.lines[]', fields: {item: '.sku | table("skus").item', quantity: .quantity, price: .price}}}
`

// orderOfSKUs draws its lines from so many of the table's rows, which lie all over it.
func orderOfSKUs(eventType string, among int) func(out []byte, id int64) []byte {
	return func(out []byte, id int64) []byte {
		out = fmt.Appendf(out, `{"id":"evt_%d","type":%q,"order":{"id":%[1]d,"number":"A-%[1]d","name":"Ana Muñoz","email":"ana%[1]d@example.com",`+
			`"total":"34.50","currency":"EUR","lines":[`, id, eventType)
		for range orderLookups {
			out = fmt.Appendf(out, `{"sku":"SKU-%07d","title":"Item %x","quantity":2,"price":"12.50"},`, rand.IntN(among)*(*tableRows/among), rand.Uint64())
		}
		return append(out[:len(out)-1], "]}}"...)
	}
}

// tables times the upload of a large table, and weighs a flow that reads it against one that doesn't.
func tables(b *bench) {
	file := []byte("sku,item\n")
	for _, n := range rand.Perm(*tableRows) {
		file = fmt.Appendf(file, "SKU-%07d,A%08d\n", n, n*7)
	}
	figures := inRounds(func() []float64 {
		s := b.open(b.current, withTables, 0)
		defer s.close()
		began := time.Now()
		if answer := s.apiWith("POST /tables/skus/uploads", "text/csv", file); !strings.Contains(answer, fmt.Sprint(`"added":`, *tableRows)) {
			panic("not all were added: " + answer)
		}
		took, memory := time.Since(began).Seconds(), s.memory("VmHWM")
		s.exec("VACUUM ANALYZE table_rows") // or it would come in the middle of one flow's turn
		s.exec("CHECKPOINT")
		plain := orderOfSKUs("plain", *tableRows)
		against := func(mapped func([]byte, int64) []byte) (rate, ratio float64) {
			s.sustainedWith(*sample/2, mapped)                                                  // the node has yet to read the rows
			before, with := s.sustainedWith(*sample/2, plain), s.sustainedWith(*sample, mapped) // so that a growing database weighs on both alike
			rate = (before + s.sustainedWith(*sample/2, plain)) / 2
			return rate, with / rate
		}
		rate, few := against(orderOfSKUs("mapped", min(onSale, *tableRows)))
		_, all := against(orderOfSKUs("mapped", *tableRows))
		return []float64{took, memory, rate, few, all}
	})
	report(fmt.Sprint(*tableRows, " rows, from CSV"), "%.1f s; %.0f MB", figures[0], figures[1])
	report("orders with no lookups", "%.0f/s", figures[2])
	report(fmt.Sprint("with ", orderLookups, " lookups, among ", onSale, " SKUs"), "%.2f of that", figures[3])
	report("and among all the rows", "%.2f of that", figures[4])
}
