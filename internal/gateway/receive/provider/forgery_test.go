package provider_test

import (
	"testing"
	"time"

	"relevo/models"
)

// These tests hold a genuine request, and change what its signature leaves out.

func TestCloudEventHeadersDoNotRenameASignedEvent(t *testing.T) {
	t.Parallel()
	forged := headers{"ce-specversion": "1.0", "ce-id": "new", "ce-source": "/x", "ce-type": "order.refunded"}
	for name, c := range map[string]struct{ provider, body string }{
		"plain":      {"hmac", `{"id": "evt_1", "type": "order.created"}`},
		"structured": {"hmac", aCloudEvent},
		"standard":   {"standard", aCloudEvent},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := sourceOf(t, c.provider, secret)
			genuine := identifyOne(t, source, signed(t, source, nil, c.body, noon))
			wantIdentity(t, identifyOne(t, source, signed(t, source, forged, c.body, noon)), genuine)
		})
	}
}

func TestStandardKeyIsTheSignedID(t *testing.T) {
	t.Parallel()
	source := sourceOf(t, "standard", secret)
	r := signed(t, source, headers{"svix-id": "msg_1"}, source.Provider.Sample, noon)

	r.Headers["ce-specversion"], r.Headers["ce-id"], r.Headers["ce-source"] = "1.0", "new", "/x"
	if key := identifyOne(t, source, r).key; key != "msg_1" {
		t.Errorf("got key %q", key)
	}
	for _, id := range []string{"msg_2", ""} {
		r.Headers["webhook-id"] = id
		wantReason(t, "an id of the other family", verify(source, r), models.SignatureMissing)
	}
}

func TestWeakerSignaturesAreNoFallback(t *testing.T) {
	t.Parallel()
	stripe := sourceOf(t, "stripe", secret)
	r := signed(t, stripe, nil, "{}", noon)
	r.Headers["stripe-signature"] = edit(t, r.Headers["stripe-signature"], "v1=", "v0=")
	wantReason(t, "Stripe's v0", verify(stripe, r), models.SignatureMissing)
}

func TestShopifyHeadersCannotMoveAnOrder(t *testing.T) {
	t.Parallel()
	source := sourceOf(t, "shopify", secret)
	forged := headers{"x-shopify-topic": "customers/update", "x-shopify-triggered-at": "2999-01-01T00:00:00Z"}
	if got := identifyOne(t, source, signed(t, source, forged, source.Provider.Sample, noon)); got.entity != "order:5800000001001" || got.at != "0s" {
		t.Errorf("got %+v", got)
	}

	// With no time in the body, the header counts only if it is in the past.
	past := time.Now().Add(-time.Hour).UTC()
	for value, counts := range map[string]bool{
		past.Format(time.RFC3339):                     true,
		past.Format("2006-01-02T15:04:05") + "-23:00": false,
		"2999-01-01T00:00:00Z":                        false,
	} {
		r := signed(t, source, headers{"x-shopify-triggered-at": value}, `{"id": 1}`, noon)
		if got := identifyOne(t, source, r).at; (got != "") != counts {
			t.Errorf("%s: got time %q", value, got)
		}
	}
}

func TestMercadoPagoSignatureServesOneResource(t *testing.T) {
	t.Parallel()
	source := sourceOf(t, "mercadopago", secret)
	r := signed(t, source, headers{"x-request-id": "r1"}, `{"id": 1, "data": {"id": "7"}}`, noon)

	for name, forged := range map[string]struct{ query, body string }{
		"another id in the body": {"?data.id=7", `{"data": {"id": "8"}}`},
		"another id in both":     {"?data.id=8", `{"data": {"id": "8"}}`},
		"no id in the query":     {"", `{"data": {"id": "7"}}`},
	} {
		wantReason(t, name, verify(source, request(hookURL+forged.query, r.Headers, forged.body)), models.SignatureWrong)
	}
	delete(r.Headers, "x-request-id")
	spliced := request(hookURL+"?data.id=7%3Brequest-id:r1", r.Headers, `{"data": {"id": "7;request-id:r1"}}`)
	wantReason(t, "the request id moved into the id", verify(source, spliced), models.SignatureWrong)
}

func TestAdyenNeedsEveryItemSignedAsItStands(t *testing.T) {
	t.Parallel()
	source := sourceOf(t, "adyen", secret)
	genuine := string(signed(t, source, nil, edit(t, source.Provider.Sample, `"1001"`, `"web:1001"`), noon).Body)
	wantReason(t, "genuine", verify(source, request(hookURL, nil, genuine)))

	for name, body := range map[string]string{
		"no items":         `{"notificationItems": []}`,
		"an unsigned item": edit(t, genuine, `}}]`, `}},{"NotificationRequestItem":{"eventCode":"REFUND"}}]`),
		"a stray item":     edit(t, genuine, `}}]`, `}},{}]`),
		"a shifted colon":  edit(t, genuine, `"web:1001"`, `"1001"`, `"ExampleECOM"`, `"ExampleECOM:web"`),
	} {
		wantReason(t, name, verify(source, request(hookURL, nil, body)), models.SignatureMissing, models.SignatureWrong)
	}
}
