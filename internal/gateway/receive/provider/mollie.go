package provider

import "time"

// mollie has two kinds of webhook. A classic one is an unsigned form with only
// an id, meant for `fetch`. A next-gen one is a signed JSON event.
var mollie = &Provider{
	Name:        "mollie",
	Branded:     true,
	Unsigned:    true,
	RetryWindow: 26 * time.Hour,
	Verify:      mollieScheme.verify,
	Sign: func(r *Request, secret string, _ Signature, _ string, _ time.Time) error {
		if secret != "" {
			mollieScheme.sign(r, secret)
		}
		return nil
	},
	Handshake: molliePing,
	Preset: Preset{
		// Classic notices of a payment and of its refund are the same bytes, so none
		// is ever taken for a repeat.
		ID:         `if .resource == "event" then .id else "\(.id | values):\(now)" end`,
		Type:       `.type // (.id | ` + mollieKind + `)`,
		OccurredAt: ".createdAt",
		Entity:     entity(`(.entityId // .id | `+mollieKind+`) // (.type | split(".")[0])`, ".entityId // .id"),
		Ties:       []string{stage(lastWord, "created", "deleted")},
		Milestones: `(` + lastWord + `) as $word | [._embedded[]? | objects][0] | .status //= $word | ` + mollieMilestones,
		CreatedAt:  `.entityId as $id | ._embedded[] | select(.id == $id) | .createdAt`,
		Live:       `[._embedded[]?.mode | strings][0] | values == "live"`,
	},
	Fetched: Preset{
		// A payment stays "paid" when its money goes back.
		Type: `"\(.resource | values)." + if (.amountChargedBack.value // 0 | tonumber) > 0 then "charged_back"
			elif (.amountRefunded.value // 0 | tonumber) > 0 then "refunded" else .status end`,
		Entity:     entity(".resource", ".id"),
		Milestones: mollieMilestones,
		CreatedAt:  ".createdAt",
		Aliases:    []string{mollieNumber},
		Links:      []string{entity(`"order"`, ".metadata.order_id")},
		Search:     []string{".billingAddress.email // .billingEmail"},
		Show: map[string]string{
			"number":   mollieNumber,
			"customer": ".details | .consumerName // .cardHolder",
			"amount":   ".amount.value",
			"currency": ".amount.currency",
		},
		Ignore: []string{"._links", ".settlementId", ".settlementAmount"}, // a payout is no change to the payment
	},
	Sample: "id=tr_1001",
}

const (
	mollieKind   = `{tr: "payment", ord: "order", re: "refund", sub: "subscription"}[split("_")[0]]`
	mollieNumber = ".orderNumber // .metadata.order_id"

	mollieMilestones = `{
		paid: (.paidAt // (if .status == "paid" then true else null end)),
		refunded: (if .amountRefunded and .amount then (.amountRefunded.value | tonumber) >= (.amount.value | tonumber) else null end),
		cancelled: (.canceledAt // (if .status | IN("canceled", "expired") then true else null end))
	}`
)

var mollieScheme = headerScheme{header: "X-Mollie-Signature", signature: bodyInLabelledHex}

func molliePing(r *Request, _ string) *Reply {
	if r.text("type") == "hook.ping" {
		return &Reply{}
	}
	return nil
}
