package provider

import (
	"cmp"
	"time"
)

// wooCommerce has no id for an event: its delivery id is shared by all that a
// hook sends in one second. The topic and the body stand in for one.
var wooCommerce = &Provider{
	Name:          "woocommerce",
	Branded:       true,
	AccountHeader: "X-WC-Webhook-Source",
	Verify:        wooCommerceScheme.verify,
	Sign:          signWooCommerce,
	Ping:          wooCommercePing,
	IDShown:       "X-WC-Webhook-Topic",
	Preset: Preset{
		ID:         `"\($headers["x-wc-webhook-topic"] | values):\(fingerprint)"`,
		Type:       `$headers["x-wc-webhook-topic"]`,
		Version:    none, // the body's is that of the WooCommerce that made the order
		OccurredAt: `.date_modified_gmt // .date_created_gmt | strings + "Z"`,
		Entity:     entity(`($headers["x-wc-webhook-topic"] | strings | split(".")[0]) // (select(.order_key) | "order")`, ".id"),
		Aliases:    []string{".number", ".transaction_id | select(. != \"\")"},
		Search:     []string{".billing.email // .email", ".billing.phone"},
		Show: map[string]string{
			"number":   "select(.order_key) | .number // .id",
			"customer": "(.billing | " + fullName + ") // " + fullName,
			"amount":   ".total",
			"currency": ".currency",
		},
		Account: `$headers["x-wc-webhook-source"]`,
	},
	Sample: `{
  "id": 1001, "number": "1001", "order_key": "wc_order_a1001", "status": "processing", "currency": "EUR", "total": "34.50",
  "date_created_gmt": "2027-01-15T12:00:00", "date_modified_gmt": "2027-01-15T12:00:00",
  "billing": {"first_name": "Ana", "last_name": "Muñoz", "email": "ana@example.com"},
  "line_items": [{"id": 31, "sku": "ACE-PIC-500", "name": "Aceite de oliva", "quantity": 3, "total": "34.50"}]
}`,
}

var wooCommerceScheme = headerScheme{header: "X-WC-Webhook-Signature", signature: bodyInBase64}

func signWooCommerce(r *Request, secret string, _ Signature, eventType string, _ time.Time) error {
	r.defaultHeader("X-WC-Webhook-Topic", cmp.Or(eventType, "order.created"))
	wooCommerceScheme.sign(r, secret)
	return nil
}

// wooCommercePing answers the webhook_id=12 that tests a hook when it is saved.
func wooCommercePing(r *Request) *Reply {
	if form := r.greeting(); len(form) == 1 && form.Has("webhook_id") {
		return &Reply{}
	}
	return nil
}
