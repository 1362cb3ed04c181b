package operators

import (
	"fmt"
	"strings"
	"testing"

	. "relevo/test/apptest"
	"relevo/test/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

// The ERP has no keys and no lookup, so a second send would be a second order, and any doubt a dead letter.
const config = Shop + `
systems:
  erp: {url: '${ERP}'}
flows:
  orders: {source: shop, steps: [{name: create, system: erp, path: '/orders/\(.order.id)', once: 'order:\(.order.id)', repeatable: false}]}
`

const orders = 20

type site struct {
	*clitest.Folder
	erp *System
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{Folder: clitest.New(t, config)}
	s.erp = s.System("ERP", nil)
	return s
}

// send has the orders from first to last accepted.
func send(node *clitest.Node, first, last int) {
	for order := first; order <= last; order++ {
		node.Send(Order("created", order, 1))
	}
}

// leaveWaiting has a node deliver half of the orders, and stop with the rest waiting for a paused ERP.
func (s *site) leaveWaiting() {
	s.AddAdmin()
	node := s.Serve()
	send(node, 1, orders/2)
	s.erp.AwaitCalls(orders / 2)
	node.API("POST /systems/erp/pause", "")
	send(node, orders/2+1, orders)
	node.Stop()
}

// finishWaiting starts a node, which must deliver what leaveWaiting left.
func (s *site) finishWaiting() *clitest.Node {
	s.T.Helper()
	node := s.Serve()
	node.API("POST /systems/erp/resume", "")
	s.holdsEachOnce(node, orders)
	return node
}

// holdsEachOnce waits for the work to end, and checks that the ERP has the orders up to orders and nothing else.
func (s *site) holdsEachOnce(node *clitest.Node, last int) {
	s.T.Helper()
	none := func(path string) bool { return strings.Contains(node.API("GET "+path, ""), `"items":[]`) }
	s.erp.AwaitCalls(last)
	s.Await("all deliveries to end", func() bool { return none("/events?state=waiting") && none("/events?state=running") })
	Equal(s.T, "there are no dead letters", none("/dead-letters"), true)
	made := map[string]int{}
	for _, call := range s.erp.Calls("") {
		made[call.URL.Path]++
	}
	for order := 1; order <= last; order++ {
		Equal(s.T, fmt.Sprint("times that the ERP made order ", order), made[fmt.Sprint("/orders/", order)], 1)
	}
	Equal(s.T, "orders in the ERP", len(made), last)
}
