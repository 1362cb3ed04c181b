package upgrade

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	. "relevo/test/apptest"
)

// The tax is 0.30000000000000004 in the release and 0.3 now, so a request that is built again has other bytes.
const config = Shop + `
systems:
  erp: &keyed
    url: ${BOOKS}
    idempotency: {kept: 24h}
    <<: &limits {timeout: '${TIMEOUT}', settle: 0s, retry: {first: 50ms, max: 200ms, budget: 1000%}, breaker: {failures: 1000}}
  crm: *keyed
  bank: *keyed
  mail: {url: '${BOOKS}', <<: *limits}
flows:
  orders:
    source: shop
    types: [created]
    steps:
      - {name: customer, system: crm, path: '/customers/\(.order.id)', lookup: {path: '/customers/\(.order.id)', found: .}}
      - name: order
        system: erp
        path: /orders/\(.order.id)
        json: '{customer: $steps.customer.id, tax: (0.1 + 0.2)}'
        once: order:\(.order.id)
        lookup: {path: '/orders/\(.order.id)', found: .}
  updates: {source: shop, types: [updated], group: order, steps: [{name: put, system: erp, method: PUT, path: '/revisions/\(.order.revision)'}]}
  payments: {source: shop, types: [paid], steps: [{name: pay, system: bank, path: '/payments/\(.order.id)'}]}
  letters: {source: shop, types: [shipped], steps: [{name: write, system: mail, path: '/letters/\(.order.id)', repeatable: false}]}
reconciliations:
  orders:
    entity: order:\($key)
    grace: 0s
    truth: {system: crm, key: .order, list: {path: /sales, items: '.[]'}, get: {path: '/sales/\($key)', found: .}}
    copy: {system: erp, key: .order, list: {path: /orders, items: '.[]'}, get: {path: '/orders/\($key)', found: .}}
    fix:
      missing: {flow: orders, event: '{order: {id: .order, revision: 1}}'}
`

type fault int

const (
	refuses fault = iota + 1
	isBusy
	appliesAndCuts
	appliesAndHangs
)

// books stands for every system. It makes a record for each write with a new key, and so would double one.
type books struct {
	*System
	rig *Rig

	mu     sync.Mutex
	faults map[string]fault // by path
	made   map[string][]Call
}

func newBooks(r *Rig) *books {
	b := &books{rig: r, faults: map[string]fault{}, made: map[string][]Call{}}
	b.System = r.System("BOOKS", b.answer)
	return b
}

func (b *books) fail(faults map[string]fault) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.faults = faults
}

func (b *books) answer(c Call) Reply {
	reply, hangs := b.apply(c)
	if hangs {
		return b.rig.Hang(c)
	}
	return reply
}

func (b *books) apply(c Call) (reply Reply, hangs bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	path := c.URL.Path
	if c.Method == http.MethodGet {
		return b.read(path), false
	}
	switch b.faults[path] {
	case refuses:
		return Reply{Status: 422, Body: `{"error": "no such SKU"}`}, false
	case isBusy:
		return Reply{Status: 429}, false
	}
	if c.Key() == "" || !slices.ContainsFunc(b.made[path], func(old Call) bool { return old.Key() == c.Key() }) {
		b.made[path] = append(b.made[path], c)
	}
	return Reply{Body: record(path), Cut: b.faults[path] == appliesAndCuts}, b.faults[path] == appliesAndHangs
}

// read knows of two sales, of which only the first has reached Relevo.
func (b *books) read(path string) Reply {
	switch {
	case path == "/sales":
		return JSON(fmt.Sprintf(`[{"order": %d}, {"order": %d}]`, done, missing))
	case path == "/orders":
		return JSON(fmt.Sprintf(`[{"order": %d}]`, done))
	case strings.HasPrefix(path, "/sales/") || b.made[path] != nil:
		return JSON(record(path))
	}
	return Reply{Status: 404, Body: `{"error": "no such record"}`}
}

func record(path string) string {
	return fmt.Sprintf(`{"id": %q, "order": %s}`, path, path[strings.LastIndex(path, "/")+1:])
}

// holds checks that there are these records, each once, and no others.
func (b *books) holds(paths []string) {
	t := b.rig.T
	t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	Equal(t, "the records", fmt.Sprint(slices.Sorted(maps.Keys(b.made))), fmt.Sprint(slices.Sorted(slices.Values(paths))))
	for path, calls := range b.made {
		Equal(t, "times that "+path+" was made", len(calls), 1)
		if order, isOrder := strings.CutPrefix(path, "/orders/"); isOrder {
			Contains(t, path, calls[0].Text, `"/customers/`+order+`"`)
		}
	}
}
