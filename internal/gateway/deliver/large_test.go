package deliver_test

import (
	"fmt"
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

// Both are more than one system's share of the workers' memory, so some must wait for others.
func TestMoreLargeEventsAndAnswersThanFitAreAllDelivered(t *testing.T) {
	r := New(t)
	const count = 7
	padding := strings.Repeat("x", 4<<20)
	erp := r.System("ERP", Always(JSON(`{"id": "SO-1", "note": "`+padding+`"}`)))
	crm := r.System("CRM", nil)
	r.Start(flows(`
  large: {source: shop, types: [large], steps: [{name: create, system: erp, reference: .id, ` + byPerson + `}]}
  small: {source: shop, types: [small], steps: [{name: create, system: crm, ` + byPerson + `}]}`))
	r.API(models.Admin, "POST /systems/erp/pause", `{"reason": "a test"}`)
	for n := range count {
		r.Send(fmt.Sprintf(`{"id": %d, "type": "large", "order": {"id": %[1]d, "revision": 1, "note": %q}}`, n, padding))
	}
	r.API(models.Admin, "POST /systems/erp/resume", `{}`)
	r.Ends(r.Send(Order("small", 100, 1)), models.Done)
	r.Settle()
	Equal(t, "done, and calls to each", fmt.Sprint(r.Count("deliveries WHERE state = 'done'"), len(erp.Calls("")), len(crm.Calls(""))), "8 7 1")
}
