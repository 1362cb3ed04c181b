package deliver_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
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

// books is a system that keeps the last body written to each path. A POST adds to what its path holds.
type books struct {
	mu      sync.Mutex
	records map[string]string
	refuses string // a text that makes it refuse a write, by its route or its body
}

func newBooks() *books { return &books{records: map[string]string{}} }

func (b *books) answer(c Call) Reply {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.refuses != "" && strings.Contains(c.Route()+" "+c.Text, b.refuses) {
		return Reply{Status: 422, Body: `{"message": "unknown SKU"}`}
	}
	if c.Method == "POST" {
		c.Text = strings.TrimSpace(b.records[c.URL.Path] + " " + c.Text)
	}
	b.records[c.URL.Path] = c.Text
	return JSON(`{"id": "SO-1"}`)
}

func (b *books) refuse(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refuses = text
}

func (b *books) holds(path string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.records[path]
}

// shownLetter is a dead letter as the API shows it.
type shownLetter struct {
	State        string
	Superseded   bool
	SupersededBy string `json:"superseded_by"`
	Reason       struct{ Code, Message string }
}

func readLetter(r *Rig, letter models.DeadLetter) (shown shownLetter) {
	r.T.Helper()
	r.Must(json.Unmarshal([]byte(r.API(models.Support, fmt.Sprint("GET /dead-letters/", letter.ID), "").Body), &shown))
	return shown
}

// awaitAlert waits until an alert of a kind is firing, or until none is, and gives the API's list.
func awaitAlert(r *Rig, kind string, firing bool) (list string) {
	r.T.Helper()
	r.Await("the alert "+kind, func() bool {
		list = r.API(models.Support, "GET /alerts?state=firing&kind="+kind, "").Body
		return strings.Contains(list, kind) == firing
	})
	return list
}
