package provider

import (
	"time"

	"relevo/models"
)

// bigCommerce signs as Standard Webhooks does, with the client secret's own bytes.
var bigCommerce = &Provider{
	Name:        "bigcommerce",
	Branded:     true,
	Tolerance:   5 * time.Minute,
	RetryWindow: 48 * time.Hour,
	Verify: func(r *Request, secret string, _ Signature) (time.Time, *models.Reason) {
		return verifyStandard(r, []byte(secret))
	},
	Sign: func(r *Request, secret string, _ Signature, eventType string, now time.Time) error {
		signStandard(r, []byte(secret), eventType, now)
		return nil
	},
	IDShown: ".scope, .hash",
	Preset: Preset{
		// The hash is of data that holds little but an id, so two changes may share it.
		ID:         `"\(.scope | values):\(.hash | values):\(.created_at)"`,
		Type:       ".scope",
		OccurredAt: ".created_at",
		// A shipment, or a cart that was checked out, belongs to its order.
		Entity:     entity(`"order"`, ".data.orderId") + " // " + entity(".data.type", ".data.id"),
		Ties:       []string{stage(`select(.data.orderId | not) | .scope | split("/")[2]`, "created", "deleted")},
		Change:     `.data.status | {record: .new_status_id, replaced: .previous_status_id}`,
		Milestones: `select(.data.type == "order") | .data.status.new_status_id | ` + bigCommerceMilestones,
		Show:       map[string]string{"number": `.data | .orderId // (select(.type == "order") | .id)`},
		Account:    ".store_id",
	},
	Fetched: Preset{
		OccurredAt: ".date_modified",
		Milestones: `.status_id | ` + bigCommerceMilestones,
		CreatedAt:  "select(.order_id | not) | .date_created",
		Search:     []string{".billing_address.email // .email"},
		Show: map[string]string{
			"number":   "select(.total_inc_tax) | .id",
			"customer": "(.billing_address | " + fullName + ") // " + fullName,
			"amount":   ".total_inc_tax",
			"currency": ".currency_code",
		},
	},
	Sample: `{
  "scope": "store/order/created", "store_id": "1000001", "producer": "stores/abc123", "created_at": 1800014400,
  "hash": "3f9ea420af83450d7ef9f78b08c8af25b2213637", "data": {"type": "order", "id": 1001}
}`,
}

// bigCommerceMilestones reads an order's status: 2 is shipped, 3 partly shipped, 4 refunded, 5 cancelled, 8 awaiting
// pickup, 9 awaiting shipment, 10 completed, 11 awaiting fulfilment, and 14 partly refunded.
const bigCommerceMilestones = `numbers | {
	paid: (if IN(2, 3, 4, 8, 9, 10, 11, 14) then true else null end),
	shipped: (if IN(2, 10) then true else null end),
	refunded: (. == 4), cancelled: (. == 5)
}`
