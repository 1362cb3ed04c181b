package provider

import (
	"cmp"
	"strings"
	"time"

	"relevo/internal/config/mapping"
	"relevo/models"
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
	Withheld:      wooCommerceError,
	CanRecur:      wooCommerceCanRecur,
	IDShown:       "X-WC-Webhook-Topic",
	Preset: Preset{
		ID:         `"\($headers["x-wc-webhook-topic"] | values):\(fingerprint)"`,
		ByContent:  true,
		Type:       `$headers["x-wc-webhook-topic"]`,
		Version:    none, // the body's is that of the WooCommerce that made the order
		OccurredAt: `.date_modified_gmt // .date_created_gmt | strings + "Z"`,
		Entity:     entity(wooCommerceKind, ".id"),
		Ties:       []string{stage(`$headers["x-wc-webhook-topic"] | split(".")[1]`, "created", "deleted")},
		Milestones: wooCommerceMilestones,
		CreatedAt:  `.date_created_gmt | strings + "Z"`,
		RecordKey:  ".order_key", // staff can edit the date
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

const (
	wooCommerceKind = `(($headers["x-wc-webhook-topic"] | strings | split(".")[0]) // (select(.order_key) | "order"))`
	// An order that is paid on delivery is "processing" before it is paid. A deletion has no status.
	wooCommerceMilestones = `select(` + wooCommerceKind + ` == "order") | if .status then {
		paid: ((.date_paid_gmt | strings + "Z") // (.status == "completed" or .status == "processing" and .payment_method != "cod")),
		shipped: (if .status == "completed" then (.date_completed_gmt | strings + "Z") // true elif .status == "refunded" then null else false end),
		refunded: (.status == "refunded"),
		cancelled: (.status | IN("cancelled", "trash"))
	} else {"order.deleted": {cancelled: true}, "order.restored": {cancelled: false}}[$headers["x-wc-webhook-topic"] // ""] end`
)

// wooCommerceError finds the error that WooCommerce sends when the hook's user can't read the record.
// Its legacy API puts that in a list. A coupon has a code too, but also an id.
func wooCommerceError(data any) *models.Reason {
	if errors, _ := mapping.At(data, "errors").([]any); len(errors) > 0 && mapping.At(data, "id") == nil {
		data = errors[0]
	}
	code, hasCode := mapping.At(data, "code").(string)
	explained := mapping.At(data, "message") != nil || mapping.At(data, "data", "status") != nil
	if !hasCode || !explained || mapping.At(data, "id") != nil {
		return nil
	}
	return models.Because(models.RecordWithheld, "detail", code)
}

// wooCommerceCanRecur keeps a repeat from bringing back a deleted record, since a deletion has no time to be later by.
func wooCommerceCanRecur(topic, after string) bool {
	return !strings.HasSuffix(after, ".deleted") || strings.HasSuffix(topic, ".restored")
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
