package provider

import (
	"fmt"
	"net/http"
)

// CloudEvents come in three modes. Structured ones, alone or in a batch, are told
// by their body: Content-Type is not signed, so it only settles an empty list.
const (
	structuredMode = `(type == "object" and has("specversion"))`
	batchMode      = `(type == "array" and all(` + structuredMode + `)
		and (length > 0 or ($headers["content-type"] // "" | ascii_downcase | startswith("application/cloudevents-batch"))))`
	binaryMode = `$headers["ce-specversion"] != null`
)

// plainOrCloudEvent is the preset of the generic providers. binary says when
// the ce-* headers count. signedID, if the scheme has one, is an id that the
// signature covers, which is preferred to any that it does not.
func plainOrCloudEvent(binary, signedID string) Preset {
	byMode := func(cloudEvent, plain string) string {
		return fmt.Sprintf(`if %[1]s then %[3]s elif %[2]s then %[5]s | %[3]s else %[4]s end`,
			structuredMode, binary, cloudEvent, plain, headerAttributes)
	}
	const sourceAndID = `("\(.source | strings | select(. != "")) \(.id | values | select(. != ""))" // null)`
	id := byMode(sourceAndID, ".id?")
	if signedID != "" {
		id = fmt.Sprintf(`if %s then %s else %s end`, structuredMode, sourceAndID, signedID)
	}
	return Preset{
		Each:       `if ` + batchMode + ` then .[] else . end`,
		ID:         id,
		Type:       byMode(".type", ".type"),
		OccurredAt: byMode(".time", ".occurred_at"),
		Entity:     byMode(entity(".source", ".subject"), none),
		Aliases:    []string{byMode(".subject", none)},
	}
}

// headerAttributes reads the ce-* headers as an object. A value may be quoted,
// and is then percent-decoded once.
const headerAttributes = `($headers | {id: ."ce-id", source: ."ce-source", type: ."ce-type", subject: ."ce-subject", time: ."ce-time"}
	| map_values(strings | if length > 1 and startswith("\"") and endswith("\"") then .[1:-1] | gsub("\\\\(?<c>.)"; .c) end | @urid))`

// allowOrigin consents to deliveries, as the CloudEvents webhook handshake asks.
// Consent gives nothing away: each delivery still has to prove its secret.
func allowOrigin(r *Request) *Reply {
	if r.Method != http.MethodOptions || r.header("WebHook-Request-Origin") == "" {
		return nil
	}
	return &Reply{Headers: map[string]string{
		"Allow":                  http.MethodPost,
		"WebHook-Allowed-Origin": r.header("WebHook-Request-Origin"),
		"WebHook-Allowed-Rate":   "*",
	}}
}
