package drills

import (
	"strconv"
	"time"

	"relevo/internal/demo/drill"
	"relevo/internal/demo/pretend"
)

func polling(s *stage) {
	const together = 5
	orders := make([]pretend.Webhook, together+1)
	for i := range orders {
		orders[i] = s.place()
	}
	s.say("send_several", "count", count(orders))
	s.send(orders[0], "accepted")
	for _, order := range orders[1:] {
		_, err := s.post(s.node, order)
		s.must(err)
	}
	s.awaitRest()

	shippedAt := time.Now().Add(-time.Minute)
	s.say("ship_together", "count", strconv.Itoa(together))
	for _, order := range orders[:together] {
		s.erp.Ship(number(order), shippedAt)
	}
	s.say("list_down")
	s.erp.SetFault(pretend.Fault{Kind: pretend.Down, Route: pretend.RouteListShipments})
	s.poll("failed")
	s.await(`EXISTS (SELECT FROM alerts WHERE kind = 'poll_failing')`)

	s.say("list_back")
	s.erp.Heal()
	s.poll("done")
	s.checkShipped(orders[:together])

	s.say("ship_late", "order", number(orders[together]))
	s.erp.Ship(number(orders[together]), shippedAt.Add(-2*time.Minute))
	s.poll("done")
	s.checkShipped(orders)
	s.finish(orders[0])
}

func (s *stage) poll(ends string) {
	s.check(drill.Recovery, "request", "allowed", s.ask("/sources/erp-shipments/polls", ""))
	s.await(`NOT EXISTS (SELECT FROM passes WHERE state = 'running')`)
	s.check(drill.Recovery, "pass", ends, s.read(`SELECT state FROM passes ORDER BY id DESC LIMIT 1`))
	s.awaitRest()
}

func (s *stage) checkShipped(orders []pretend.Webhook) {
	fulfilled := 0
	for _, order := range s.shop.Orders() {
		if order.FulfillmentStatus != nil {
			fulfilled++
		}
	}
	s.check(drill.Systems, "shop_shipped", count(orders), strconv.Itoa(fulfilled))
	s.check(drill.Systems, "shop_told", count(orders), count(s.shop.Requests(pretend.RouteShopFulfil)))
}
