package provider

import (
	"cmp"
	"strings"
	"time"
)

// gitHub never falls back to the SHA-1 signature, which it also sends.
var gitHub = &Provider{
	Name:      "github",
	Branded:   true,
	MaxBody:   25 << 20,
	Verify:    gitHubScheme.verify,
	Sign:      signGitHub,
	Handshake: gitHubPing,
	Unwrap:    unwrapPayload,
	Preset: Preset{
		ID:         `$headers["x-github-delivery"]`,
		Type:       `[($headers["x-github-event"] | values), (.action | strings)] | select(. != []) | join(".")`,
		OccurredAt: gitHubSubject + ".updated_at",
		// Comments and reviews belong to their issue or pull request.
		Entity: entity(
			`if .pull_request or .issue.pull_request then "pull_request" elif .issue then "issue"
				elif .discussion then "discussion" else $headers["x-github-event"] end`,
			gitHubNumber+" // "+gitHubSubject+".id"),
		Ties:    []string{stage(gitHubOwn+` | .action | if . == "opened" then "created" end`, "created", "deleted")},
		Change:  `{record: ` + gitHubSubject + `, replaced: ((` + gitHubOwn + ` | .changes | objects | map_values(select(has("from")).from)) // null)}`,
		Show:    map[string]string{"number": gitHubNumber},
		Account: ".repository.owner.login // .organization.login // .installation.account.login",
	},
	Sample: `{
  "action": "opened",
  "issue": {"id": 900001, "number": 17, "title": "Order 1001 is not in the ERP", "state": "open", "updated_at": "2027-01-15T12:00:00Z"},
  "repository": {"id": 700001, "full_name": "example/shop", "owner": {"login": "example"}}
}`,
}

const (
	gitHubSubject = `(.pull_request // .issue // .discussion // .[$headers["x-github-event"] // ""] | objects)`
	// gitHubOwn passes an event about the entity itself, and not about a comment or a review of it.
	gitHubOwn    = `select(.comment // .review // .thread | not)`
	gitHubNumber = `"\(.repository.full_name | values)#\((.pull_request // .issue // .discussion).number | values)"`
)

var gitHubScheme = headerScheme{header: "X-Hub-Signature-256", signature: bodyInLabelledHex}

func signGitHub(r *Request, secret string, _ Signature, eventType string, _ time.Time) error {
	event, _, _ := strings.Cut(eventType, ".") // the action is in the body
	r.defaultHeader("X-GitHub-Event", cmp.Or(event, "issues"))
	r.defaultHeader("X-GitHub-Delivery", deliveryID(r.header("X-GitHub-Event"), r.Body))
	gitHubScheme.sign(r, secret)
	return nil
}

func gitHubPing(r *Request, _ string) *Reply {
	if r.header("X-GitHub-Event") == "ping" {
		return &Reply{}
	}
	return nil
}
