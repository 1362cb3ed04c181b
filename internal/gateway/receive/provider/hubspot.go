package provider

import (
	"crypto/hmac"
	"crypto/sha256"
	"strconv"
	"strings"
	"time"
)

// hubSpot says that its eventId is not unique, so an item's content is its key.
var hubSpot = &Provider{
	Name:        "hubspot",
	Branded:     true,
	Tolerance:   5 * time.Minute,
	RetryWindow: 24 * time.Hour,
	Verify:      hubSpotScheme.verify,
	Sign:        signHubSpot,
	IDShown:     ".subscriptionType",
	Preset: Preset{
		Each:       `if type == "array" then .[] else . end`,
		ID:         `objects | select(` + hubSpotType + `) | del(.attemptNumber) | fingerprint`,
		Type:       hubSpotType,
		OccurredAt: ".occurredAt",
		Entity:     entity(hubSpotKind, ".objectId // .primaryObjectId // .fromObjectId"),
		Ties:       []string{stage(hubSpotType+` | split(".")[-1]`, "creation", "deletion")},
		Part:       hubSpotPart,
		Search:     []string{`select(.propertyName | IN("email", "phone")) | .propertyValue`},
		Ignore:     []string{".attemptNumber"},
		Account:    ".portalId",
	},
	Sample: `[{
  "eventId": 3800001001, "subscriptionId": 2500001, "portalId": 4400001, "appId": 1100001, "attemptNumber": 0,
  "subscriptionType": "deal.propertyChange", "occurredAt": 1800014400000,
  "objectId": 9001001, "propertyName": "dealstage", "propertyValue": "closedwon"
}]`,
}

const (
	hubSpotType = "(.subscriptionType // .eventType)"
	// A creation carries no properties, so it is a part too: it neither replaces them nor is replaced by them.
	hubSpotPart = `.propertyName // (select(.toObjectId) | "\(.associationType // .associationTypeId) \(.toObjectId)")
		// (` + hubSpotType + ` | select(endswith(".creation")) | "(creation)")`
	// A subscription to object.* names the kind of record by a number.
	hubSpotKind = `((.objectTypeId // .fromObjectTypeId) | strings
		| {"0-1": "contact", "0-2": "company", "0-3": "deal", "0-5": "ticket", "0-7": "product", "0-8": "line_item"}[.] // .)
		// (` + hubSpotType + ` | split(".")[0])`
)

const hubSpotTimestamp = "X-HubSpot-Request-Timestamp"

var hubSpotScheme = headerScheme{
	header:          "X-HubSpot-Signature-v3",
	timestampHeader: hubSpotTimestamp,
	signature: func(r *Request, key []byte) string {
		h := hmac.New(sha256.New, key)
		h.Write([]byte(r.Method + hubSpotUnescape.Replace(r.URL)))
		h.Write(r.Body)
		h.Write([]byte(r.header(hubSpotTimestamp)))
		return inBase64(h.Sum(nil))
	},
}

// hubSpotUnescape decodes the escapes that HubSpot does before it signs, and no others.
var hubSpotUnescape = strings.NewReplacer(
	"%3A", ":", "%2F", "/", "%3F", "?", "%40", "@", "%21", "!", "%24", "$",
	"%27", "'", "%28", "(", "%29", ")", "%2A", "*", "%2C", ",", "%3B", ";",
)

func signHubSpot(r *Request, secret string, _ Signature, _ string, now time.Time) error {
	r.setHeader(hubSpotTimestamp, strconv.FormatInt(now.UnixMilli(), 10))
	hubSpotScheme.sign(r, secret)
	return nil
}
