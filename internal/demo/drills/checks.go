package drills

import (
	"cmp"
	"strconv"
	"strings"

	"relevo/internal/demo/drill"
	"relevo/internal/demo/pretend"
	"relevo/models"
)

const none = "none"

func list(values []string) string { return cmp.Or(strings.Join(values, ", "), none) }

func listOf[T any](records []T, value func(T) string) string {
	values := make([]string, len(records))
	for i, record := range records {
		values[i] = value(record)
	}
	return list(values)
}

func count[T any](records []T) string { return strconv.Itoa(len(records)) }

// checkCopies counts an order in the ERP and the CRM.
func (s *stage) checkCopies(hook pretend.Webhook, inERP, inCRM int) {
	n := number(hook)
	s.check(drill.Systems, "erp_orders", strconv.Itoa(inERP), count(s.erp.OrdersByRef(n)), "order", n)
	s.check(drill.Systems, "crm_sales", strconv.Itoa(inCRM), count(s.crm.SalesByOrder(n)), "order", n)
}

// checkSystems holds the ERP against the order as the shop has it now. The CRM
// is told of no changes, so it keeps the amount of the sale.
func (s *stage) checkSystems(created pretend.Webhook) {
	s.checkCopies(created, 1, 1)
	n := number(created)
	now, _ := s.shop.Order(created.Order.ID) // the shop deletes none
	s.check(drill.Systems, "erp_total", now.TotalPrice.String(),
		listOf(s.erp.OrdersByRef(n), func(o pretend.SalesOrder) string { return o.Total.String() }))
	s.check(drill.Systems, "crm_amount", created.Order.TotalPrice.String(),
		listOf(s.crm.SalesByOrder(n), func(sale pretend.Sale) string { return sale.Amount.String() }))
}

func (s *stage) checkOneOrderCall() {
	s.check(drill.Systems, "erp_calls", "1", count(s.erp.Requests(pretend.RouteCreateOrder)))
}

// checkRecord expects one idempotency record in that state, or none.
func (s *stage) checkRecord(hook pretend.Webhook, state string) {
	s.check(drill.Record, "record", state, s.read(`SELECT state FROM idempotency_records WHERE key_hash = ?`, models.Hash(hook.ID)))
}

func (s *stage) checkLetters(cause string) {
	s.check(drill.Recovery, "letters", cause, s.read(`SELECT cause FROM dead_letters WHERE state = 'open' ORDER BY id`))
}

// checkRepeat sends a finished webhook again. The ids that it is told must be the
// ones that the systems really gave.
func (s *stage) checkRepeat(created pretend.Webhook) {
	s.say("repeat", "order", number(created))
	got, n := s.send(created, "duplicate"), number(created)
	inERP := listOf(s.erp.OrdersByRef(n), func(o pretend.SalesOrder) string { return o.ID })
	inCRM := listOf(s.crm.SalesByOrder(n), func(sale pretend.Sale) string { return sale.ID })
	s.check(drill.Record, "references", inERP+", "+inCRM, cmp.Or(got.References["erp"], none)+", "+cmp.Or(got.References["crm"], none))
	s.checkRecord(created, "done")
}

// finish ends every drill: the order is whole, a repeat changes nothing, and work goes on.
func (s *stage) finish(created pretend.Webhook) {
	s.awaitRest()
	s.checkRepeat(created)
	s.awaitRest()
	s.say("final")
	s.checkSystems(created)

	next := s.place()
	s.say("next_order", "order", number(next))
	_, err := s.post(s.node, next)
	s.must(err)
	s.awaitRest()
	s.checkCopies(next, 1, 1)
	s.checkLetters(none)
}
