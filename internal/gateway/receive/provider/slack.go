package provider

import (
	"time"

	"relevo/internal/config/mapping"
)

// slack takes the Events API, and interactions and commands as plain events.
var slack = &Provider{
	Name:        "slack",
	Branded:     true,
	Tolerance:   5 * time.Minute,
	RetryWindow: 6 * time.Minute,
	Verify:      slackScheme.verify,
	Sign:        signSlack,
	Ping:        slackCertificateCheck,
	Handshake:   slackURLVerification,
	Unwrap:      unwrapPayload,
	IDShown:     ".event_id",
	Preset: Preset{
		ID:         ".event_id // .trigger_id // fingerprint",
		Type:       ".event.type // .type // .command",
		OccurredAt: ".event.event_ts // .event_time",
		// An edit, a deletion or a reaction belongs to the message that it is about.
		Entity: entity(`"message"`,
			`.event | "\(.item.channel // .channel | strings)/\(.item.ts // .deleted_ts // .message.ts // .ts | strings)"`),
		// Slack picks one of the app's installations to name, which need not be the same each time.
		Ignore:  []string{".authorizations", ".event_context", ".token"},
		Account: ".team_id // .team.id",
	},
	Sample: `{
  "type": "event_callback", "event_id": "Ev1001", "event_time": 1800014400, "team_id": "T1001",
  "event": {"type": "message", "channel": "C1001", "user": "U1001", "text": "Order 1001 approved",
    "ts": "1800014400.000100", "event_ts": "1800014400.000100"}
}`,
}

const slackTimestamp = "X-Slack-Request-Timestamp"

var slackScheme = headerScheme{
	header:          "X-Slack-Signature",
	timestampHeader: slackTimestamp,
	signature: func(r *Request, key []byte) string {
		return "v0=" + inHex(mac(key, "v0:"+r.header(slackTimestamp)+":", r.Body))
	},
}

func signSlack(r *Request, secret string, _ Signature, _ string, now time.Time) error {
	r.setHeader(slackTimestamp, unixSeconds(now))
	slackScheme.sign(r, secret)
	return nil
}

func slackCertificateCheck(r *Request) *Reply {
	if r.greeting().Get("ssl_check") == "1" {
		return &Reply{}
	}
	return nil
}

func slackURLVerification(r *Request, _ string) *Reply {
	if r.text("type") != "url_verification" {
		return nil
	}
	body := mapping.Encode(map[string]any{"challenge": r.text("challenge")})
	return &Reply{ContentType: "application/json", Body: string(body)}
}
