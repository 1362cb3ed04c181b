package demo

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"relevo/internal/demo/pretend"
)

const orderInterval = 3 * time.Second

// Trade has the shop take orders until ctx ends. Its mishaps come round in a
// fixed order, so that a newcomer meets each within the first minutes.
func (d *Demo) Trade(ctx context.Context) {
	ticker := time.NewTicker(orderInterval)
	defer ticker.Stop()
	for n := 0; ctx.Err() == nil; n++ {
		d.takeOrder(ctx, n, time.Now())
		d.shipOrder()
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

func (d *Demo) takeOrder(ctx context.Context, n int, at time.Time) {
	switch {
	case n%20 == 3: // found again by the step's lookup
		strike(d.ERP.System, pretend.Fault{Kind: pretend.Cut, Route: pretend.RouteCreateOrder, Next: 1})
	case n%20 == 8:
		strike(d.ERP.System, pretend.Fault{Kind: pretend.Throttled, Next: 1, RetryAfter: 4 * time.Second})
	case n%30 == 16:
		strike(d.CRM.System, pretend.Fault{Kind: pretend.Down, Next: 2, RetryAfter: 3 * time.Second})
	case n%200 == 12: // left to a person
		strike(d.CRM.System, pretend.Fault{Kind: pretend.Cut, Route: pretend.RouteAddSale, Next: 1})
	}

	place := d.Shop.Place
	if n%100 == 5 {
		place = d.Shop.PlaceDiscontinued
	}
	lost, created := d.slipsThrough(n), place(at)
	if n%180 == 6 { // its webhook is lost too, and a clerk types it in
		d.ERP.TypeOrder("web "+strconv.Itoa(created.Order.OrderNumber), created.Order.TotalPrice)
		return
	}
	if lost {
		return
	}
	for _, hook := range d.usualStory(n, created) {
		d.send(ctx, hook)
	}
}

// shipOrder has the warehouse send the order of half a minute ago, which only the poll finds out.
func (d *Demo) shipOrder() {
	orders := d.Shop.Orders()
	d.ERP.Ship(strconv.Itoa(orders[max(len(orders)-10, 0)].OrderNumber), time.Now())
}

// usualStory is an order's webhooks. Now and then the shop repeats itself, or a
// customer changes their mind.
func (d *Demo) usualStory(n int, created pretend.Webhook) []pretend.Webhook {
	soon := created.TriggeredAt.Add(time.Second)
	switch {
	case n%7 == 1:
		return []pretend.Webhook{created, created}
	case n%9 == 4:
		if updated, err := d.Shop.Update(created.Order.ID, soon); err == nil {
			return []pretend.Webhook{updated, created} // out of order
		}
	case n%25 == 14:
		if cancelled, err := d.Shop.Cancel(created.Order.ID, soon); err == nil {
			return []pretend.Webhook{created, cancelled}
		}
	case n%40 == 27: // which no flow takes
		paid := created
		paid.ID, paid.Topic = created.ID+"-paid", "orders/paid"
		return []pretend.Webhook{created, paid}
	}
	return []pretend.Webhook{created}
}

// strike leaves alone a fault that somebody else has set.
func strike(system *pretend.System, fault pretend.Fault) {
	if system.Fault().Kind == "" {
		system.SetFault(fault)
	}
}

// send tries again while the receiver asks it to, as a real shop would.
func (d *Demo) send(ctx context.Context, hook pretend.Webhook) {
	if reply, _ := d.Shop.Send(ctx, d.Hooks+"/hooks/shop", hook); reply.Status == http.StatusServiceUnavailable {
		time.AfterFunc(5*time.Second, func() { d.send(ctx, hook) })
	}
}
