package config

import (
	"strings"
	"testing"

	"relevo/models"
)

const operated = `
owner: ops@example.com
sources:
  shop: {provider: stripe, silence: 6h, secrets: [{value: whsec_MARK1}, {value: '${SECRET}', until: 2030-01-01}]}
systems:
  erp: {url: 'https://erp.example.com', auth: {basic: {user: relevo, password: MARK2}}, headers: {X-Key: MARK3}}
  crm: {url: 'https://crm.example.com/hooks/MARK4aaaaaaaaaaaaaaaaaaaaaaaa', auth: {api_key: {header: X-Api-Key, value: MARK5}}}
flows:
  orders: {source: shop, steps: [{name: create, system: erp, path: /orders, repeatable: true, json: '{id, password: "MARK6"}'}]}
`

func parseOperated(more string) (*Config, error) {
	return ParseWith("relevo.yaml", []byte(operated+more), func(string) (string, bool) { return "whsec_MARK0", true })
}

func TestMistakesInOperations(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`retention: {keys: 90d}`:                                           "retention.keys: must not be shorter than `events` (180d)",
		`retention: {events: 1d, keys: 2d}`:                                "retention.keys: must be at least 3d: stripe goes on retrying",
		`retention: {bodies: 9d, events: 8d}`:                              "retention.bodies: must not be longer",
		`alerts: {rules: [{kind: slow}]}`:                                  "must be one of key_conflict",
		`alerts: {rules: [{kind: oldest_waiting, over: 5}]}`:               "must be a duration",
		`alerts: {rules: [{kind: queue_depth, over: 5m}]}`:                 "must be a whole number",
		`alerts: {rules: [{kind: queue_depth, system: epr}]}`:              "did you mean erp?",
		`alerts: {rules: [{kind: silence, system: erp}]}`:                  "silence is not about a system",
		`alerts: {rules: [{kind: loop}, {kind: loop}]}`:                    "an earlier rule",
		`alerts: {email: {smtp: 'http://u:MARK@x', from: a@example.com}}`:  "alerts.email.smtp: must be an address",
		`oidc: {issuer: 'https://x', client_id: a, roles: {claim: group}}`: "gives nobody a role",
	} {
		if _, err := parseOperated(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "MARK") {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestRulesAreLaidOverTheBuiltInOnes(t *testing.T) {
	t.Parallel()
	cfg, err := parseOperated(`alerts: {rules: [{kind: queue_depth, system: erp, over: 5}, {kind: queue_depth, owner: all}, {kind: loop, enabled: false}]}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []AlertRule{
		{Kind: models.AlertQueueDepth, Subject: "erp", Unit: Count, Over: 5, Owner: "all"},
		{Kind: models.AlertQueueDepth, Subject: "crm", Unit: Count, Over: 1000, Owner: "all"},
		{Kind: models.AlertLoop, Subject: "shop", Unit: Count, Over: 20, Off: true},
		{Kind: models.AlertSilence, Subject: "shop", Unit: Seconds, Over: 6 * 3600},
	} {
		if got := cfg.Rule(want.Kind, want.Subject); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestTheShownConfigHasNoSecret(t *testing.T) {
	t.Parallel()
	cfg, err := parseOperated(`# MARK7
alerts: {webhook: 'https://x/MARK8', teams: 'https://x/?sig=MARK8', email: {smtp: 'smtp://u:MARK9@x', from: a@example.com}}
oidc: {issuer: 'https://x', client_id: relevo, client_secret: MARKa, roles: {admin: [it]}}`)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(cfg.Shown, "MARK") || !strings.Contains(cfg.Shown, "      - value: ${SECRET}\n        until: 2030-01-01\n") ||
		!strings.Contains(cfg.Shown, "url: https://erp.example.com\n") {
		t.Error(cfg.Shown)
	}
}
