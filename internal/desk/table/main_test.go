package table_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const settings = Shop + `
tables:
  skus: {columns: [sku, item], edit: support, label: {en: Products, es: Productos}}
  customers: {columns: [email, account], edit: support}
  rates: {columns: [code, rate, remark]}
systems:
  erp: {url: '${ERP}', idempotency: {kept: 24h}, retry: {first: 10ms, max: 10ms, attempts: 1000}, breaker: {failures: 1000}}
flows:
  orders:
    source: shop
    types: [created]
    steps:
      - name: create
        system: erp
        path: /orders
        fields:
          ref: .order.id
          lines: {each: '.order.lines[]', fields: '.sku | table("skus").item'}
  lines:
    source: shop
    types: [lines]
    steps:
      - {name: line, system: erp, path: /lines, each: '.order.lines[]', on_failure: continue, json: '$item.sku | table("skus")'}
  accounts:
    source: shop
    types: [account]
    steps:
      - {name: account, system: erp, path: /accounts, json: '.order.email | table("customers").account'}
  back:
    source: shop
    types: [back]
    steps:
      - {name: back, system: erp, path: /back, json: '.order.lines[0].sku | table_by("skus"; "item").sku'}
`

type world struct {
	*Rig
	erp *System
}

func newWorld(t *testing.T) world {
	r := New(t)
	w := world{r, r.System("ERP", nil)}
	w.Start(settings)
	return w
}

func (w world) order(eventType string, id int, skus ...string) string {
	w.T.Helper()
	lines := `{"sku": "` + strings.Join(skus, `"}, {"sku": "`) + `"}`
	return w.Send(strings.Replace(Order(eventType, id, 1), `{"sku": "A"}, {"sku": "B"}, {"sku": "C"}`, lines, 1))
}

// call calls the API as a manager, and checks the status.
func (w world) call(status int, call, body string) string {
	w.T.Helper()
	answer := w.API(models.Manager, call, body)
	if answer.Status != status {
		w.T.Fatalf("%s %s: got %d %s, want %d", call, body, answer.Status, answer.Body, status)
	}
	return answer.Body
}

func (w world) put(sku, item string) {
	w.T.Helper()
	w.call(http.StatusOK, "PUT /tables/skus/rows/"+sku, fmt.Sprintf(`{"item": %q}`, item))
}

func (w world) rows(name string) string {
	w.T.Helper()
	return w.call(http.StatusOK, "GET /tables/"+name+"/rows", "")
}
