package demo

import (
	"context"
	"strconv"
	"time"

	"relevo/internal/demo/pretend"
)

// open starts reconciling. The week before is left out of it, since the pretend
// ERP has lived through all of that just now.
func (d *Demo) open(ctx context.Context) error {
	d.env["OPENED"] = time.Now().Add(time.Second).UTC().Format(time.RFC3339)
	return d.publish(ctx, "Reconcile the orders from now on")
}

// slipsThrough does now and then what only reconciliation finds: it changes an
// amount in the ERP by hand, or reports that the next order's webhook is lost.
func (d *Demo) slipsThrough(n int) (lost bool) {
	if orders := d.Shop.Orders(); n%60 == 3 {
		d.mistype(orders[len(orders)-2].OrderNumber, -500)
	} else if n%180 == 4 && len(orders) > 4 {
		d.mistype(orders[len(orders)-4].OrderNumber, 200_000) // enough to need two managers
	}
	return n%60 == 2
}

func (d *Demo) mistype(number int, off pretend.Cents) {
	for _, order := range d.ERP.OrdersByRef(strconv.Itoa(number)) {
		_ = d.ERP.ChangeTotal(order.ID, order.Total+off) // it has just been found
	}
}
