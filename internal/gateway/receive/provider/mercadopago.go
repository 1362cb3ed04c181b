package provider

import (
	"errors"
	"net/url"
	"strings"
	"time"

	"relevo/models"
)

// mercadoPago signs the id of a resource and nothing of the body. So the body
// must name that resource, its key can't collide with another resource's, and
// its date is not trusted to set an order.
var mercadoPago = &Provider{
	Name:        "mercadopago",
	Branded:     true,
	Verify:      verifyMercadoPago,
	SignedPaths: [][]string{{"data", "id"}},
	Sign:        signMercadoPago,
	IDShown:     ".data.id",
	Preset: Preset{
		ID:         `"\(.data.id | values):\(.id // fingerprint)"`,
		Type:       ".action // .type",
		Version:    ".api_version",
		OccurredAt: none,
		Entity:     entity(".type", ".data.id"),
		Account:    ".user_id",
		Live:       ".live_mode",
	},
	Fetched: Preset{
		OccurredAt: ".date_last_updated // .last_updated_date // .last_updated",
		Milestones: `{
			paid: (.date_approved // (if .status == "approved" then true else null end)),
			refunded: (.status | if . then . == "refunded" end), cancelled: (.status | if . then IN("cancelled", "canceled") end)
		}`,
		CreatedAt: ".date_created",
		Aliases:   []string{".external_reference"},
		Links:     []string{entity(`"order"`, ".external_reference")},
		Search:    []string{".payer.email"},
		Show: map[string]string{
			"number":   ".external_reference",
			"customer": ".payer | " + fullName,
			"amount":   ".transaction_amount // .total_amount",
			"currency": ".currency_id",
		},
	},
	Sample: `{
  "id": 120000001001, "type": "payment", "action": "payment.updated", "api_version": "v1", "live_mode": true,
  "user_id": 440001, "date_created": "2027-01-15T12:00:00Z", "data": {"id": "99000001001"}
}`,
}

const mercadoPagoHeader = "x-signature"

func verifyMercadoPago(r *Request, secret string, _ Signature) (time.Time, *models.Reason) {
	id := r.Query["data.id"]
	signedAt, why := verifyStamped(r, mercadoPagoHeader, "ts", func(timestamp string) []string {
		// The docs have the id signed in lower case, and the SDKs as it stands.
		return []string{mercadoPagoSignature(r, secret, id, timestamp), mercadoPagoSignature(r, secret, strings.ToLower(id), timestamp)}
	})
	// With a semicolon, another id could spell the same signed text.
	if why == nil && (strings.Contains(id, ";") || r.text("data", "id") != id) {
		why = models.Because(models.SignatureWrong)
	}
	return signedAt, why
}

func signMercadoPago(r *Request, secret string, _ Signature, eventType string, now time.Time) error {
	id := r.text("data", "id")
	if id == "" {
		return errors.New("a Mercado Pago notification needs data.id")
	}
	address, err := url.Parse(r.URL)
	if err != nil {
		return err
	}
	query := address.Query()
	query.Set("data.id", id)
	address.RawQuery = query.Encode()
	if r.Query == nil {
		r.Query = map[string]string{}
	}
	r.URL, r.Query["data.id"] = address.String(), id

	timestamp := unixSeconds(now)
	r.defaultHeader("x-request-id", deliveryID(eventType, r.Body))
	r.setHeader(mercadoPagoHeader, "ts="+timestamp+",v1="+mercadoPagoSignature(r, secret, id, timestamp))
	return nil
}

func mercadoPagoSignature(r *Request, secret, id, timestamp string) string {
	var manifest strings.Builder
	for _, part := range [][2]string{{"id", id}, {"request-id", r.header("x-request-id")}, {"ts", timestamp}} {
		if name, value := part[0], part[1]; value != "" {
			manifest.WriteString(name + ":" + value + ";")
		}
	}
	return inHex(mac([]byte(secret), manifest.String(), nil))
}
