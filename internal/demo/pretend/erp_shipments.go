package pretend

import (
	"fmt"
	"slices"
	"time"
)

// Shipment is a parcel that has left the warehouse. The ERP tells nobody of it.
type Shipment struct {
	ID         string    `json:"id"`
	OrderID    string    `json:"order_id"`
	ExternalID string    `json:"external_id"` // of its order
	Tracking   string    `json:"tracking"`
	UpdatedAt  time.Time `json:"updated_at"`
}

// Ship sends the order with a reference. It reports false if there is none to send, or it has gone already.
func (e *ERP) Ship(ref string, at time.Time) (Shipment, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	orders := e.ordersByRef[ref]
	if len(orders) == 0 || orders[0].State == StateCancelled || orders[0].ExternalID == "" ||
		slices.ContainsFunc(e.shipments, func(s Shipment) bool { return s.OrderID == orders[0].ID }) {
		return Shipment{}, false
	}
	number := len(e.shipments) + 1
	shipment := Shipment{
		ID: fmt.Sprintf("AL-%05d", number), OrderID: orders[0].ID, ExternalID: orders[0].ExternalID,
		Tracking: fmt.Sprintf("PQ%06dES", number), UpdatedAt: at.UTC().Truncate(time.Second),
	}
	e.shipments = append(e.shipments, shipment)
	return shipment, true
}

func (e *ERP) listShipments(c *call) answer {
	updated, err := readInterval(c.URL.Query(), "since", "until")
	if err != nil {
		return malformed(err)
	}
	return pageOf(c.URL.Query(), slices.DeleteFunc(append([]Shipment{}, e.shipments...), func(s Shipment) bool { return !updated.holds(s.UpdatedAt) }))
}
