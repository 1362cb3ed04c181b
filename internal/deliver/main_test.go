package deliver_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	. "relevo/internal/app/apptest"
	"relevo/internal/postgres/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// quick makes a system's waits short, and keeps its breaker out of the way.
const quick = "retry: {first: 10ms, max: 40ms}, breaker: {failures: 1000}"

// oneStep is a config with one system, erp, and one flow of one step.
func oneStep(system, step string) string {
	return Shop + fmt.Sprintf(`
systems:
  erp: {url: '${ERP}', %s}
flows:
  orders:
    source: shop
    steps:
      - {name: create, system: erp, %s}
`, system, step)
}

// flows is a config with two quick systems, erp and crm.
func flows(text string) string {
	return Shop + `
systems:
  erp: {url: '${ERP}', settle: 0s, ` + quick + `}
  crm: {url: '${CRM}', settle: 0s, ` + quick + `}
flows:` + text
}

const (
	byPerson = `path: /orders, repeatable: false`
	byKey    = `path: /orders`
	keys     = quick + `, idempotency: {kept: 1h}`
	once     = `, once: 'create:\(.order.id)'`
	byLookup = `path: /orders, reference: .id, lookup: {path: '/orders?ref=\(.order.id)', found: .items}`
	anyway   = `path: /orders, repeatable: true`
)

// ledger is an ERP's orders: what a test judges by.
type ledger struct {
	mu     sync.Mutex
	orders []string
	byKey  map[string]string // nil unless it honours keys
}

func (l *ledger) answer(c Call) Reply {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.Method == "GET" {
		return JSON(`{"items": [` + strings.Join(l.orders, ",") + `]}`)
	}
	if order, seen := l.byKey[c.Key()]; seen {
		return JSON(order)
	}
	order := fmt.Sprintf(`{"id": "SO-%d"}`, len(l.orders)+1)
	if l.orders = append(l.orders, order); l.byKey != nil {
		l.byKey[c.Key()] = order
	}
	return JSON(order)
}

func (l *ledger) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.orders)
}

// spoilFirstWrite applies the first write, and then answers it with reply.
func (l *ledger) spoilFirstWrite(reply Reply) func(Call) Reply {
	return func(c Call) Reply {
		answer := l.answer(c)
		if c.Method == "POST" && c.Count == 1 {
			return reply
		}
		return answer
	}
}
