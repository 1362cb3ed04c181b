package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const smallest = `owner: ops@example.com
sources:
  shop:
    provider: shopify
    secrets:
      - value: ${SHOP_SECRET}
systems:
  erp:
    url: https://erp.example.com/api
    idempotency: {header: Idempotency-Key, kept: 24h}
flows:
  orders:
    source: shop
    types: [orders/create]
    steps:
      - {name: create, system: erp, path: /orders, once: 'create-order:\(.id)'}
`

const hush = "hush: 'a' #secret"

func parse(name, text string) (*Config, error) {
	return ParseWith(name, []byte(text), func(name string) (string, bool) {
		return map[string]string{"SHOP_SECRET": hush}[name], true
	})
}

func TestDefaults(t *testing.T) {
	t.Parallel()
	cfg, err := parse("relevo.yaml", smallest)
	if err != nil {
		t.Fatal(err)
	}
	erp, shop, step := cfg.Systems["erp"], cfg.Sources["shop"], cfg.Flows["orders"].Steps[0]
	if erp.Timeout != 30*time.Second || erp.Settle != 2*time.Minute || erp.Concurrency != 16 || erp.Interval != 0 ||
		erp.Retry != (Retry{40, 2 * time.Second, time.Hour, 0.2}) || erp.Breaker != (Breaker{5, 30 * time.Second}) {
		t.Errorf("the system is %+v", erp)
	}
	if shop.Secrets[0].Value != hush || shop.MaxBody != 5<<20 || shop.Owner != "ops@example.com" {
		t.Errorf("the source is %+v", shop)
	}
	if step.Request.Method != "POST" || step.Read || step.Repeatable || step.OnFailure != Park || cfg.Flows["orders"].Late != LatePark {
		t.Errorf("the step is %+v", step)
	}
}

func TestAMistakeHasItsLineKeyAndCause(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"owner: ops@example.com\n", "", "relevo.yaml:1: owner: is required"},
		{"    url:", "    ulr:", "relevo.yaml:9: systems.erp.ulr: unknown key; did you mean url?"},
		{"provider: shopify", "provider: Shopfy", `:4: sources.shop.provider: there is no provider "Shopfy"; did you mean shopify?`},
		{"system: erp", "system: crm", `:16: flows.orders.steps[0].system: there is no system "crm"`},
		{"SHOP_SECRET", "UNSET", ":6: sources.shop.secrets[0].value: the environment variable UNSET is not set"},
		{"- value: ${SHOP_SECRET}", "- hush-secret", "write a secret as `- value:"},
		{"- value: ${SHOP_SECRET}", `- value: "hush`, "this is not valid YAML"},
		{"kept: 24h", "kept: 24", ":10: systems.erp.idempotency.kept: must be a duration"},
		{"kept: 24h", "kept: '${SHOP_SECRET}'", "must be a duration"},
		{"https://erp", "https://user:hush@erp", "with no password"},
		{"    idempotency: {header: Idempotency-Key, kept: 24h}\n", "", ":15: flows.orders.steps[0]: this write could be doubled"},
		{`\(.id)'`, `\(.id'`, "once: a \\( is not closed"},
		{`:\(.id)'`, `'`, "would let only one event ever through"},
		{"path: /orders", "json: {a: .b}", "json: must be a single value; put it in 'single quotes'"},
		{"path: /orders", "json: '$step'", "variable not defined: $step; here there are"},
		{"path: /orders", "json: '${SHOP_SECRET} +'", "not valid jq once its ${…} values are filled in"},
		{"path: /orders", "json: ., form: .", "can't stand beside json"},
		{"path: /orders", "method: GET", "once: is for writes"},
		{"path: /orders", "path: 'https://other.example.com'", "starts with /"},
		{"    types:", "    after: {flow: orders}\n    types:", "would wait for itself"},
		{"    types:", "\ttypes:", "indent with spaces"},
		{"owner: ops@example.com\n", "owner:\u00a0ops@example.com  # us\n\n", "line 1 has a no-break space"},
		{"name: create", "name: añadir", "with no accents"},
		{"provider: shopify", "provider: odoo", "odoo does not sign"},
		{"shopify\n    secrets:\n      - value: ${SHOP_SECRET}", "mollie", "anyone could post events"},
		{"shopify\n    secrets:\n      - value: ${SHOP_SECRET}", "salesforce\n    allow_ips: [192.0.2.1]", "account: is required"},
		{"    secrets:\n      - value: ${SHOP_SECRET}", "    secrets: []", "needs at least one secret"},
		{"flows:", "owner: b@example.com\nflows:", `:11: this is not valid YAML: mapping key "owner" already defined`},
		{"    url:", "    was: erp\n    url:", ":9: systems.erp.was: the system erp is still in the config"},
		{"flows:", "retired: {flows: [orders]}\nflows:", "the flow orders is still in the config"},
		{"flows:\n  orders:", "retired: {flows: [old]}\nflows:\n  orders:\n    was: old", "old is already in the `was` of orders"},
		{"flows:", "retired: {system: [old]}\nflows:", "retired.system: unknown key; did you mean systems?"},
		{smallest, "# nothing", "the file is empty"},
	} {
		_, err := parse("relevo.yaml", strings.Replace(smallest, c[0], c[1], 1))
		mistakes, _ := errors.AsType[Mistakes](err)
		if len(mistakes) != 1 || !strings.Contains(err.Error(), c[2]) || strings.Contains(err.Error(), "hush") {
			t.Errorf("with %q: got %v\nwant one mistake, with %q", c[1], err, c[2])
		}
	}
}

func TestValuesStayAsTheyWereTyped(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "secret.txt"), []byte("\xef\xbb\xbffrom a file\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	text := strings.Replace(smallest, "- value: ${SHOP_SECRET}", "- value: 0123\n      - value: 1.10\n      - value: ${file:secret.txt}", 1)
	text = strings.Replace(text, "  erp:\n", "  base: &base {url: 'https://a.example.com', timeout: 1d12h, rate: 120/m}\n  erp:\n    <<: *base\n", 1)
	fromNotepad, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll("---\n"+text, "\n", "\r\n"))
	cfg, err := parse(filepath.Join(dir, "relevo.yaml"), fromNotepad)
	if err != nil {
		t.Fatal(err)
	}
	secrets, erp := cfg.Sources["shop"].Secrets, cfg.Systems["erp"]
	if secrets[0].Value != "0123" || secrets[1].Value != "1.10" || secrets[2].Value != "from a file" {
		t.Errorf("the secrets are %v", secrets)
	}
	if erp.URL != "https://erp.example.com/api" || erp.Timeout != 36*time.Hour || erp.Interval != 500*time.Millisecond {
		t.Errorf("the system is %+v", erp)
	}
}
