package entity_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const source = `
owner: ops@example.com
sources:
  shop:
    provider: hmac
    secrets: [{value: '${SECRET}'}]
    event:
      entity: '\(.kind // "order"):\(.n)'
      sequence: .revision
      show: {number: .number, customer: .name, amount: .total}
      search: [.email, .phone]
      milestones: {paid: .paid, shipped: .shipped, cancelled: .cancelled}
`

const toERP = source + `
systems:
  erp: {url: '${ERP}', retry: {first: 10ms}}
flows:
  orders:
    source: shop
    types: [new]
    milestone: booked
    steps: [{name: create, system: erp, path: '/orders/\(.n)', method: PUT, reference: .id}]
`

// numbering is an ERP that gives order 331 the id PV-00331, and refuses an order that says so.
func numbering(c Call) Reply {
	if strings.Contains(c.Text, "refuse") {
		return Reply{Status: 422}
	}
	return JSON(fmt.Sprintf(`{"id": "PV-%05s"}`, strings.TrimPrefix(c.URL.Path, "/orders/")))
}

// tell sends an event about an entity, with more members.
func tell(r *Rig, eventType string, n, revision int, more string) string {
	r.T.Helper()
	return r.Send(fmt.Sprintf(`{"id": "%s-%d-%d", "type": %[1]q, "n": %[2]d, "revision": %[3]d, %[4]s}`, eventType, n, revision, more))
}

type shown struct {
	Entity, State string
	Labels        map[string]string
	Milestones    map[string]time.Time
	Late          []string
	Due           map[string]time.Time
	Systems       map[string]struct {
		State     models.Presence
		Reference string
	}
}

// list follows the pages of GET /entities.
func list(r *Rig, query string) (all []shown) {
	r.T.Helper()
	for cursor := ""; ; {
		var page struct {
			Items []shown
			Next  string
		}
		answer := r.API(models.Support, "GET /entities?"+query+cursor, "")
		Equal(r.T, "the status of "+query+": "+answer.Body, answer.Status, 200)
		r.Must(json.Unmarshal([]byte(answer.Body), &page))
		if all, cursor = append(all, page.Items...), "&cursor="+page.Next; page.Next == "" {
			return all
		}
	}
}

// names gives what a query finds, as "1 2 customer:3".
func names(r *Rig, query string) string {
	r.T.Helper()
	var found []string
	for _, item := range slices.Backward(list(r, query)) {
		found = append(found, strings.TrimPrefix(item.Entity, "order:"))
	}
	return strings.Join(found, " ")
}

func order(r *Rig, n int) shown {
	r.T.Helper()
	found := list(r, fmt.Sprint("q=order:", n))
	Equal(r.T, fmt.Sprint("the entities named order:", n), len(found), 1)
	return found[0]
}
