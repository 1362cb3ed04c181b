package poll_test

import (
	"cmp"
	"encoding/json"
	"net/http"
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

// settings poll the ERP when asked, and copy each record to the shop.
const settings = `
owner: ops@example.com
timezone: Europe/Madrid
sources:
  orders:
    poll:
      system: erp
      list: {path: /orders, query: {since: \($from), page: \($page)}, items: '.items[]'}
      key: .id
      updated_at: .updated
      since: 2020-01-01
    event: {entity: 'order:\(.id)'}
systems:
  erp: {url: '${ERP}', retry: {first: 1ms}}
  shop: {url: '${SHOP}'}
flows:
  copy:
    source: orders
    steps: [{name: put, system: shop, method: PUT, path: '/orders/\(.id)', json: '{id, status}'}]
`

// edited is settings with some texts replaced.
func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(settings) }

const noSince = "      since: 2020-01-01\n"

type order struct {
	ID      int    `json:"id"`
	Status  string `json:"status"`
	Updated string `json:"updated"`
	at      time.Time
}

// book is a system's orders, which it lists by the date of their last change.
type book struct {
	*System
	mu     sync.Mutex
	orders map[int]order
	size   int
	listed func(page int) // runs after each page, under mu
}

func newBook(r *Rig, name string) *book {
	b := &book{orders: map[int]order{}, size: 5, listed: func(int) {}}
	b.System = r.System(name, b.serve)
	return b
}

func (b *book) put(id int, status string, at time.Time) order {
	b.orders[id] = order{id, status, at.UTC().Format(time.RFC3339Nano), at}
	return b.orders[id]
}

func (b *book) set(id int, status string, at time.Time) order {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.put(id, status, at)
}

func (b *book) get(id int) order {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.orders[id]
}

func (b *book) serve(c Call) Reply {
	b.mu.Lock()
	defer b.mu.Unlock()
	if c.Method != http.MethodGet {
		var sent order
		_ = json.Unmarshal([]byte(c.Text), &sent)
		return asJSON(b.put(sent.ID, sent.Status, time.Now()))
	}
	since, _ := time.Parse(time.RFC3339, c.URL.Query().Get("since"))
	page, _ := strconv.Atoi(c.URL.Query().Get("page"))
	all := []order{}
	for _, o := range b.orders {
		if !o.at.Before(since) {
			all = append(all, o)
		}
	}
	slices.SortFunc(all, func(a, b order) int { return cmp.Or(a.at.Compare(b.at), a.ID-b.ID) })
	defer b.listed(page)
	return asJSON(map[string]any{"items": all[min((page-1)*b.size, len(all)):min(page*b.size, len(all))]})
}

// writes tells what a book was sent, as "1 paid, 2 open".
func (b *book) writes() string {
	var all []string
	for _, call := range b.Calls("P") {
		var sent order
		_ = json.Unmarshal([]byte(call.Text), &sent)
		all = append(all, strconv.Itoa(sent.ID)+" "+sent.Status)
	}
	return strings.Join(all, ", ")
}

func asJSON(value any) Reply {
	text, _ := json.Marshal(value)
	return JSON(string(text))
}

type world struct {
	*Rig
	erp, shop *book
}

func newWorld(t *testing.T) *world {
	t.Helper()
	r := New(t)
	return &world{r, newBook(r, "ERP"), newBook(r, "SHOP")}
}

type pass struct {
	ID, State string
	Read, New int
	Reason    struct{ Code, Text string }
	Forecast  models.Forecast
}

func (w *world) call(role models.Role, route, body string, status int) (p pass) {
	w.T.Helper()
	answer := w.API(role, route, body)
	Equal(w.T, route+" "+answer.Body, answer.Status, status)
	w.Must(json.Unmarshal([]byte(answer.Body), &p))
	return p
}

func (w *world) begin(source, body string) pass {
	w.T.Helper()
	return w.call(models.Manager, "POST /sources/"+source+"/polls", body, http.StatusAccepted)
}

func (w *world) ended(p pass) pass {
	w.T.Helper()
	w.Await("a pass to end", func() bool { return w.Count("passes WHERE id = ? AND state = 'running'", p.ID) == 0 })
	return w.call(models.Support, "GET /polls/"+p.ID, "", http.StatusOK)
}

// pollOf makes a pass that must end well, and waits for its deliveries.
func (w *world) pollOf(source, body string) pass {
	w.T.Helper()
	p := w.ended(w.begin(source, body))
	Equal(w.T, "the pass "+p.Reason.Text, p.State, "done")
	w.Settle()
	return p
}

func (w *world) poll() pass {
	w.T.Helper()
	return w.pollOf("orders", "")
}

func ago(d time.Duration) time.Time { return time.Now().Add(-d).Truncate(time.Second) }

// fill gives the ERP orders that changed ten minutes apart, the last an hour ago.
func (w *world) fill(count int) {
	for id := 1; id <= count; id++ {
		w.erp.set(id, "open", ago(time.Hour+time.Duration(count-id)*10*time.Minute))
	}
}
