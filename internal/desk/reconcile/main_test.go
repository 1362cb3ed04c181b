package reconcile_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const settings = `
owner: ops@example.com
timezone: Europe/Madrid
sources:
  shop:
    provider: hmac
    secrets: [{value: '${SECRET}'}]
    event: {entity: 'order:\(.order.id)', show: {number: .order.id, customer: .order.name}}
systems:
  shop: {url: '${SHOP}', retry: {first: 10ms}}
  erp: {url: '${ERP}', retry: {first: 10ms}, settle: 0s}
flows:
  create:
    source: shop
    types: [created]
    steps:
      - {name: create, system: erp, path: /orders, json: .order, repeatable: false, once: 'create:\(.order.id)'}
  update:
    source: shop
    types: []
    steps:
      - {name: update, system: erp, method: PUT, path: '/orders/\(.order.id)', json: .order}
  remove:
    source: shop
    types: []
    steps:
      - {name: remove, system: erp, method: DELETE, path: '/orders/\(.order.id)'}
reconciliations:
  orders:
    entity: order:\($key)
    truth: &side
      system: shop
      list: {path: /orders, query: {since: \($from), cursor: \($cursor)}, items: '.items[]', next: .next}
      get: {path: '/orders/\($key)', found: .items}
      key: .id
      updated_at: .updated_at
      fields: {total: .total, currency: .currency, name: .name}
    copy:
      <<: *side
      system: erp
    compare:
      total: {as: money}
    fix:
      missing: {flow: create, event: '{order: .}'}
      different: {flow: update, event: '{order: .}'}
      extra: {flow: remove, event: '{order: .}'}
`

type order struct {
	ID        string `json:"id"`
	Total     string `json:"total"`
	Currency  string `json:"currency"`
	Name      string `json:"name"`
	UpdatedAt string `json:"updated_at"`
}

func ago(d time.Duration) string { return time.Now().Add(-d).UTC().Format(time.RFC3339) }

func newOrder(id int) order {
	return order{strconv.Itoa(id), "10.00", "EUR", "Ana Muñoz", ago(time.Hour)}
}

const pageSize = 4

// books is a system's orders, behind a small API.
type books struct {
	*System
	mu     sync.Mutex
	orders []order
}

func (b *books) change(edit func(orders []order) []order) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.orders = edit(b.orders)
}

func (b *books) add(orders ...order) {
	b.change(func(all []order) []order { return append(all, orders...) })
}

func (b *books) remove(id string) {
	b.change(func(all []order) []order { return slices.DeleteFunc(all, func(o order) bool { return o.ID == id }) })
}

func (b *books) edit(id string, edit func(*order)) {
	b.change(func(all []order) []order {
		edit(&all[slices.IndexFunc(all, func(o order) bool { return o.ID == id })])
		return all
	})
}

func (b *books) setTotal(id, total string) { b.edit(id, func(o *order) { o.Total = total }) }

func (b *books) where(test func(order) bool) []order {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.DeleteFunc(append([]order{}, b.orders...), func(o order) bool { return !test(o) })
}

func (b *books) byID(id string) []order { return b.where(func(o order) bool { return o.ID == id }) }

func asJSON(value any) Reply {
	text, _ := json.Marshal(value)
	return JSON(string(text))
}

func (b *books) serve(c Call) Reply {
	id, one := strings.CutPrefix(c.URL.Path, "/orders/")
	since := b.where(func(o order) bool { return o.UpdatedAt >= c.URL.Query().Get("since") })
	switch {
	case c.Method != "GET":
		var sent order
		if b.remove(id); json.Unmarshal([]byte(c.Text), &sent) == nil {
			b.add(sent)
		}
		return Reply{}
	case id == "summary":
		return asJSON(map[string]any{"count": len(since), "last": slices.MaxFunc(since, func(x, y order) int { return strings.Compare(x.UpdatedAt, y.UpdatedAt) }).UpdatedAt})
	case one:
		return asJSON(map[string]any{"items": b.byID(id)})
	}
	from, _ := strconv.Atoi(c.URL.Query().Get("cursor"))
	page := map[string]any{"items": since[min(from, len(since)):min(from+pageSize, len(since))]}
	if from+pageSize < len(since) {
		page["next"] = from + pageSize
	}
	return asJSON(page)
}

func (b *books) writes() int { return len(b.Calls("")) - len(b.Calls("GET")) }

// world is a shop and an ERP that agree on orders 1 to n.
type world struct {
	*Rig
	shop, erp *books
	settings  string
}

// newWorld changes the settings by pairs of old and new text.
func newWorld(t *testing.T, n int, changes ...string) *world {
	t.Helper()
	w := &world{Rig: New(t), shop: &books{}, erp: &books{}, settings: strings.NewReplacer(changes...).Replace(settings)}
	w.shop.System, w.erp.System = w.System("SHOP", w.shop.serve), w.System("ERP", w.erp.serve)
	for id := range n {
		o := newOrder(id + 1)
		w.shop.add(o)
		w.erp.add(o)
	}
	w.Start(w.settings)
	return w
}

func (w *world) begin(answer Response) (id int64) {
	w.T.Helper()
	var started struct {
		ID int64 `json:"id,string"`
	}
	if err := json.Unmarshal([]byte(answer.Body), &started); err != nil || answer.Status != 202 {
		w.T.Fatalf("starting a run: %d %s", answer.Status, answer.Body)
	}
	return started.ID
}

func (w *world) ended(id int64, want models.RunState) (run models.Run) {
	w.T.Helper()
	w.Await("the run to end", func() bool {
		w.Must(w.DB.Where("id = ?", id).Take(&run).Error)
		return run.State != models.RunRunning
	})
	if run.State != want {
		w.T.Fatalf("the run is %s (%v), want %s", run.State, run.Reason, want)
	}
	return run
}

func (w *world) runWith(body string, want models.RunState) models.Run {
	w.T.Helper()
	return w.ended(w.begin(w.API(models.Support, "POST /reconciliations/orders/runs", body)), want)
}

func (w *world) run() models.Run {
	w.T.Helper()
	return w.runWith("", models.RunComplete)
}

func (w *world) corrections(state models.CorrectionState) (all []models.Correction) {
	w.T.Helper()
	w.Must(w.DB.Where("state = ?", state).Order("length(key), key").Find(&all).Error)
	return all
}

// pending checks what waits for a manager, as "missing 3, different 7".
func (w *world) pending(want string) []models.Correction {
	w.T.Helper()
	all := w.corrections(models.Pending)
	var names []string
	for _, c := range all {
		names = append(names, string(c.Kind)+" "+c.Key)
	}
	Equal(w.T, "pending corrections", strings.Join(names, ", "), want)
	return all
}

func (w *world) decide(role models.Role, c models.Correction, action string, status int) {
	w.T.Helper()
	answer := w.API(role, fmt.Sprintf("POST /corrections/%d/%s", c.ID, action), `{"reason": "checked"}`)
	if answer.Status != status {
		w.T.Fatalf("%s as %s: %d %s, want %d", action, role, answer.Status, answer.Body, status)
	}
}

func (w *world) becomes(c models.Correction, want models.CorrectionState) models.Correction {
	w.T.Helper()
	was := c.State
	w.Await("the correction to end", func() bool {
		w.Must(w.DB.Where("id = ?", c.ID).Take(&c).Error)
		return c.State != models.Approved && c.State != was
	})
	if c.State != want {
		w.T.Fatalf("the correction is %s (%v), want %s", c.State, c.Outcome, want)
	}
	return c
}

func (w *world) approve(c models.Correction, want models.CorrectionState) models.Correction {
	w.T.Helper()
	w.decide(models.Manager, c, "approve", 200)
	return w.becomes(c, want)
}

// webhook sends the shop's present order, with its id as a number.
func (w *world) webhook(id string) string {
	w.T.Helper()
	body := asJSON(w.shop.byID(id)[0]).Body
	return w.Send(`{"id": "created-` + id + `", "type": "created", "order": ` + body + `}`)
}
