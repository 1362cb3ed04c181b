package link_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"relevo/internal/ops/retention"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const lookup = `lookup: {path: /orders, query: {n: '\(.order.id)'}, found: .items}`

const shop = Shop + `
systems:
  erp: {url: '${ERP}', retry: {first: 10ms}, settle: 10ms, timeout: 5s}
  crm: {url: '${CRM}'}
flows:
  orders:
    source: shop
    types: [created]
    milestone: booked
    steps:
      - {name: customer, system: erp, path: /customers, once: 'customer:\(.order.email)', repeatable: true}
      - name: order
        system: erp
        path: /orders
        json: '{n: .order.id}'
        once: 'order:\(.order.id)'
        repeatable: false
        reference: .id
        ` + lookup + `
      - {name: sale, system: crm, path: /sales, json: '{order: $steps.order.id}', once: 'sale:\(.order.id)', repeatable: false}
  paid:
    source: shop
    types: [paid]
    steps: [{name: order, system: erp, path: /orders, json: '{n: .order.id}', once: 'order:\(.order.id)', repeatable: false, reference: .id}]
  refunds:
    source: shop
    types: [refunded]
    after: {flow: orders, within: 1h}
    steps: [{name: refund, system: erp, path: '/orders/\($refs.erp)/refunds', once: 'refund:\(.id)', repeatable: false}]
`

var unlooked = strings.Replace(shop, lookup, "", 1)

// world has an ERP that keeps orders, and a CRM that takes anything.
type world struct {
	*Rig
	erp, crm *System

	mu      sync.Mutex
	orders  map[string]string // ids as JSON, by order
	created *Reply            // in place of creating an order
	found   *Reply            // in place of a search
}

func start(t *testing.T, config string) *world {
	w := &world{Rig: New(t), orders: map[string]string{}}
	w.erp, w.crm = w.System("ERP", w.serve), w.System("CRM", nil)
	w.Start(config)
	return w
}

func (w *world) serve(c Call) Reply {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch id := w.orders[c.URL.Query().Get("n")]; {
	case c.Route() == "GET /orders" && w.found != nil:
		return *w.found
	case c.Route() == "GET /orders" && id != "":
		return JSON(`{"items": [{"id": ` + id + `, "series": "B"}]}`)
	case c.Route() == "GET /orders":
		return JSON(`{"items": []}`)
	case c.Route() == "POST /orders" && w.created != nil:
		return *w.created
	case c.Route() == "POST /orders":
		n := strings.Trim(c.Text, `{"n:}`)
		w.orders[n] = `"SO-` + n + `"`
		return JSON(`{"id": ` + w.orders[n] + `}`)
	}
	return JSON(`{}`)
}

func (w *world) set(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

// typeIn makes an order by hand.
func (w *world) typeIn(order int, id string) { w.set(func() { w.orders[fmt.Sprint(order)] = id }) }

// stopped parks an order's first event, on the ERP's answer to it.
func (w *world) stopped(order int, answer Reply, cause models.Cause) (string, models.DeadLetter) {
	w.T.Helper()
	w.set(func() { w.created = &answer })
	defer w.set(func() { w.created = nil })
	id := w.Send(Order("created", order, 1))
	return id, w.Parks(id, cause)
}

func (w *world) refused(order int) (string, models.DeadLetter) {
	w.T.Helper()
	return w.stopped(order, Reply{Status: 422}, models.Refused)
}

func (w *world) call(call, body string, status int) string {
	w.T.Helper()
	answer := w.API(models.Support, call, body)
	Equal(w.T, call+" "+body+": "+answer.Body, answer.Status, status)
	return answer.Body
}

func (w *world) link(order int, flow, reference string, status int) string {
	w.T.Helper()
	return w.call("POST /links",
		fmt.Sprintf(`{"entity": "order:%d", "flow": %q, "system": "erp", "reference": %q, "reason": "typed in"}`, order, flow, reference), status)
}

// undo takes back the first link.
func (w *world) undo() string {
	w.T.Helper()
	return w.call("POST /links/1/undo", `{"reason": "a slip"}`, 200)
}

// purge makes the events old, and runs retention until a table is empty.
func (w *world) purge(age, table string) {
	w.T.Helper()
	w.Exec("UPDATE events SET received_at = now() - ?::interval", age)
	w.Await(table+" to go", func() bool {
		w.Exec("DELETE FROM sweeps")
		_, err := retention.Purge(w.T.Context(), w.DB, w.Node.Config())
		w.Must(err)
		return w.Count(table) == 0
	})
}

func (w *world) creates() int {
	return len(w.erp.Calls("POST /orders")) - len(w.erp.Calls("POST /orders/"))
}

// record tells the one entity that a search finds, as "order:1 there SO-1 booked".
func (w *world) record(search string) string {
	w.T.Helper()
	var page struct {
		Items []struct {
			Entity     string
			Milestones map[string]string
			Systems    map[string]struct{ State, Reference string }
		}
	}
	w.Must(json.Unmarshal([]byte(w.call("GET /entities?q="+search, "", 200)), &page))
	if len(page.Items) != 1 {
		return fmt.Sprint(len(page.Items), " found")
	}
	e := page.Items[0]
	told := []string{e.Entity, e.Systems["erp"].State, e.Systems["erp"].Reference}
	for name := range e.Milestones {
		told = append(told, name)
	}
	return strings.Join(strings.Fields(strings.Join(told, " ")), " ")
}
