package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"relevo/internal/config/mapping"
	"relevo/internal/gateway/receive/provider"
)

func TestGreetings(t *testing.T) {
	t.Parallel()
	all := provider.All
	options := request(hookURL, headers{"webhook-request-origin": "events.example.com"}, "")
	options.Method = "OPTIONS"
	const consent = "&{ map[Allow:POST WebHook-Allowed-Origin:events.example.com WebHook-Allowed-Rate:*] }"
	const empty = "&{ map[] }"

	for name, c := range map[string]struct {
		got  *provider.Reply
		want string
	}{
		"woocommerce": {all["woocommerce"].Ping(request(hookURL, nil, "webhook_id=12")), empty},
		"slack check": {all["slack"].Ping(request(hookURL, nil, "ssl_check=1&token=t")), empty},
		"slack": {
			all["slack"].Handshake(request(hookURL, nil, `{"type": "url_verification", "challenge": "a\"b"}`), secret),
			`&{application/json map[] {"challenge":"a\"b"}}`,
		},
		"github":   {all["github"].Handshake(request(hookURL, headers{"x-github-event": "ping"}, "{}"), secret), empty},
		"mollie":   {all["mollie"].Handshake(request(hookURL, nil, `{"type": "hook.ping"}`), secret), empty},
		"hmac":     {all["hmac"].Ping(options), consent},
		"token":    {all["token"].Ping(options), consent},
		"standard": {all["standard"].Ping(options), consent},
		"challenge": {
			all["standard"].Challenge(request(hookURL, headers{"webhook-challenge": "prove-it"}, ""), "whsec_dHdlbnR5LWZvdXIgYnl0ZXMgb2Yga2V5"),
			"&{ map[webhook-challenge-response:v1,aRwfGYhs4M4I7QVLwdzIz1svhXbliU5Go1QhPy8j/TA=] }",
		},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAnEventIsNoGreeting(t *testing.T) {
	t.Parallel()
	for name, p := range provider.All {
		for _, body := range []string{p.Sample, `{"id": 1, "note": "&ssl_check=1&webhook_id=12&"}`} {
			r := request(hookURL, headers{"webhook-request-origin": "events.example.com"}, body)
			if p.Ping != nil && p.Ping(r) != nil ||
				p.Challenge != nil && p.Challenge(r, secret) != nil ||
				p.Handshake != nil && p.Handshake(r, secret) != nil {
				t.Errorf("%s would drop %s", name, body)
			}
		}
	}
}

func TestSalesforceIsAcknowledgedAndLosesItsSession(t *testing.T) {
	t.Parallel()
	p := provider.All["salesforce"]
	reply, err := mapping.Decode(p.Reply.ContentType, []byte(p.Reply.Body))
	if ack := mapping.At(reply, "Envelope", "Body", "notificationsResponse", "Ack"); ack != "true" {
		t.Errorf("got Ack %v, %v", ack, err)
	}

	r := request(hookURL, nil, edit(t, p.Sample, `<SessionId xsi:nil="true"/>`, "<SessionId>00D!live</SessionId>"))
	data, _ := r.Data()
	kept, err := p.Unwrap(r, data)
	if text := mapping.TextOf(kept); err != nil || strings.Contains(text, "00D!live") || !strings.Contains(text, "00001001") {
		t.Errorf("would store %s, %v", text, err)
	}
}
