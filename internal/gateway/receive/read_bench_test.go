package receive_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"relevo/internal/config"
	"relevo/internal/gateway/receive"
)

// orderOfSize is the order of test/bench, with as many lines as make up the size.
func orderOfSize(id, size int) []byte {
	random := rand.New(rand.NewPCG(1, 1))
	var lines []string
	for length := 260; length < size; length += len(lines[len(lines)-1]) + 1 {
		lines = append(lines, fmt.Sprintf(`{"sku":"%X","title":"Item %x %x","quantity":%d,"price":"%d.%02d"}`,
			random.Uint32(), random.Uint64(), random.Uint64(), 1+random.IntN(5), random.IntN(90), random.IntN(100)))
	}
	return fmt.Appendf(nil, `{"id":"evt_%d","type":"order.confirmed","order":{"id":%[1]d,"number":"A-%[1]d","name":"Ana Muñoz",`+
		`"email":"ana%[1]d@example.com","total":"34.50","currency":"EUR","lines":[%s]}}`, id, strings.Join(lines, ","))
}

func BenchmarkReadAnOrder(b *testing.B) {
	cfg, err := config.ParseWith("relevo.yaml", []byte(source(plain+`, event: {entity: 'order:\(.order.id)', aliases: [.order.number],
		show: {number: .order.number, customer: .order.name, amount: .order.total, currency: .order.currency}}`)),
		func(string) (string, bool) { return "https://erp.example.com", true })
	if err != nil {
		b.Fatal(err)
	}
	shop := cfg.Sources["shop"]
	for name, size := range map[string]int{"2KB": 2048, "5MB": 5_000_000} {
		b.Run(name, func(b *testing.B) {
			request, _ := receive.Sign(shop, "", receive.Pasted{Body: orderOfSize(123456, size)}, time.Now())
			request.Headers["user-agent"], request.Headers["host"], request.Headers["content-length"] = "bench", "relevo", "2048"
			b.ReportAllocs()
			for b.Loop() {
				if reading, _ := receive.Read(shop, request, time.Now()); len(reading.Arrivals[0].Flows) != 1 {
					b.Fatal(reading.Arrivals[0].Event.Reason)
				}
			}
		})
	}
}
