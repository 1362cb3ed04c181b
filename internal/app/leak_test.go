package app_test

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"relevo/internal/gateway/receive"
	"relevo/models"
	. "relevo/test/apptest"
)

// Every secret and personal value has the marker. The customer's name, which
// `show` picks, has a longer one.
const (
	marker      = "zq9x"
	shownMarker = "Ana zq9xshown"
)

const leakyConfig = `
owner: ops@example.com
sources:
  shop:
    provider: hmac
    secrets: [{value: zq9x-shop}, {value: zq9x-old, until: 2020-01-01}]
    sensitive: [.order.notes]
    event: {entity: 'order:\(.order.id)', search: [.order.email], show: {number: .order.id, customer: .order.name}}
    contracts: {strict: {schema: {properties: {order: {properties: {email: {enum: [nobody]}}}}}}}
systems:
  erp:
    url: ${ERP}
    auth: {oauth2: {token_url: '${ERP}/token', client_id: relevo, client_secret: zq9x-client}}
    headers: {X-Tenant-Key: '${TENANT}'}
    expect: {error: .error}
    settle: 0s
    timeout: 2s
    retry: {attempts: 2, first: 1ms, budget: 1000%}
    breaker: {failures: 1000}
  crm: {url: '${ERP}', auth: {basic: {user: relevo, password: zq9x-basic}}, retry: {attempts: 1}, breaker: {failures: 1000}}
flows:
  orders:
    source: shop
    types: [created]
    steps:
      - name: create
        system: erp
        path: /orders/\(.order.id)
        query: {email: \(.order.email)}
        json: .order
        once: customer:\(.order.email):\(.order.id)
        repeatable: false
        expect: {schema: {properties: {email: {type: integer}}}}
  sales:
    source: shop
    types: [sold]
    steps:
      - name: sale
        system: crm
        repeatable: true
        soap:
          action: urn:sale
          security: {user: relevo, password: '${SOAP}'}
          body: <Sale><Email>\(.order.email)</Email><Phone>\(.order.phone)</Phone></Sale>
  broken: {source: shop, types: [broken], steps: [{name: sum, system: erp, method: PUT, path: /sums, json: '.order.email + 1'}]}
alerts:
  webhook: ${HOOK}/zq9x-hook
  email: {smtp: '${SMTP}', from: relevo@example.com}
oidc: {issuer: '${ERP}', client_id: relevo, client_secret: zq9x-oidc, roles: {admin: [it]}}
`

func leakyOrder(eventType string, order int) string {
	return fmt.Sprintf(`{"id": "%s-%d", "type": %[1]q, "order": {"id": %[2]d, "name": %q, "first_name": "zq9x-first", "email": "zq9x@example.com",
		"phone": "+34 zq9x", "address": {"street": "zq9x street", "city": "zq9x city"}, "tax_id": "zq9x-tax", "iban": "ESzq9x", "card_number": "zq9x-card",
		"password": "zq9x-pass", "token": "zq9x-token", "notes": "zq9x-notes"}}`, eventType, order, shownMarker)
}

// leakyERP quotes what it was sent, as real ones do.
func leakyERP(c Call) Reply {
	quoted := `{"error": "no customer zq9x@example.com (zq9x-tax, zq9x-notes) at zq9x street"}`
	return map[string]Reply{
		"/token":    {Body: `{"access_token": "zq9x-access", "token_type": "Bearer"}`, Headers: map[string]string{"Content-Type": "application/json"}},
		"/orders/1": {Body: `{"id": 1, "phone": "+34 zq9x"}`, Headers: map[string]string{"Set-Cookie": "session=zq9x-cookie"}},
		"/orders/2": {Status: 422, Body: quoted},
		"/orders/3": {Status: 500, Body: quoted},
		"/orders/4": {Cut: true},
		"/orders/5": JSON(`{"email": "zq9x@example.com"}`),
		"/orders/6": {Status: 302, Headers: map[string]string{"Location": "/login?email=zq9x@example.com"}},
		"/orders/7": {Status: 401, Body: `{"error": "the token zq9x-access with key zq9x-tenant is not valid"}`},
		"/": {Status: 500, Headers: map[string]string{"Content-Type": "text/xml"}, Body: `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/">
			<s:Body><s:Fault><faultcode>s:Client</faultcode><faultstring>Bad zq9x@example.com</faultstring></s:Fault></s:Body></s:Envelope>`},
	}[c.URL.Path]
}

func TestNoSecretOrPersonalValueLeaks(t *testing.T) {
	r := New(t)
	r.System("ERP", leakyERP)
	hook := r.System("HOOK", InTurn(Reply{Cut: true}, Reply{}))
	noMail := r.System("NO_MAIL", nil)
	noMail.Close()
	r.Env["SMTP"], r.Env["TENANT"], r.Env["SOAP"] = "smtp://relevo:zq9x-smtp@"+noMail.Listener.Addr().String(), "zq9x-tenant", "zq9x-soap"
	r.Start(leakyConfig)

	for order := 1; order <= 7; order++ {
		r.Send(leakyOrder("created", order))
	}
	for order, eventType := range []string{"sold", "broken", "strict", "unknown"} {
		r.Post("shop", leakyOrder(eventType, 10+order))
	}
	r.Post("shop", strings.Replace(leakyOrder("created", 1), "zq9x city", "zq9x town", 1))
	r.Post("shop", `{"email": "zq9x@example.com", "phone": "zq9x`)
	forged := r.Sign(r.Node, "shop", receive.Pasted{Body: []byte(leakyOrder("created", 20))})
	forged.Headers["x-signature"], forged.Headers["Authorization"] = "zq9x-signature", "Bearer zq9x-bearer"
	Equal(t, "a bad signature", r.Deliver(forged).Status, 401)
	stranger(r).post("/login", "email", "ana@example.com", "password", "zq9x-password").is(401).get("/login/sso").is(403)
	r.Settle()
	r.Await("alerts to be sent", func() bool {
		r.Must(r.Node.Alerts.Check(t.Context()))
		r.Exec("UPDATE river_job SET state = 'available', scheduled_at = now() WHERE queue = 'alerts-webhook' AND state = 'scheduled'")
		return len(hook.Calls("")) > 4
	})
	var causes []string
	r.Must(r.DB.Raw("SELECT DISTINCT cause FROM dead_letters ORDER BY 1").Scan(&causes).Error)
	Equal(t, "causes of dead letters", strings.Join(causes, " "), "contract_drift invalid_event key_conflict mapping_failed outcome_unknown refused unauthorized")

	clean := func(where, text string) {
		t.Helper()
		if at := strings.Index(strings.ToLower(text), marker); at >= 0 {
			t.Errorf("%s leaks: …%s…", where, text[max(0, at-120):min(len(text), at+60)])
		}
	}
	support := signedIn(r, "support@example.org", models.Support)
	pages := crawl(support)
	Equal(t, "enough pages were seen", len(pages) > 50, true)
	for address, page := range pages {
		clean("the address "+address, address)
		clean(address, strings.ReplaceAll(page, shownMarker, ""))
	}
	calls := []string{"/events", "/dead-letters", "/alerts", "/corrections"}
	for id := 1; id <= 14; id++ {
		calls = append(calls, fmt.Sprint("/events/ev_", id), fmt.Sprint("/dead-letters/", id), fmt.Sprint("/trace?q=", id))
	}
	for _, call := range calls {
		clean(call, strings.ReplaceAll(r.API(models.Support, "GET "+call, "").Body, shownMarker, ""))
	}
	clean("where a search leads", support.get("/").post("/trace", "q", "zq9x@example.com").path)
	clean("the running config", signedIn(r, "admin@example.org", models.Admin).get("/settings").is(200, "client_secret").page)
	clean("the metrics", scrape(r))
	clean("the alerts", hook.Bodies())
	clean("the log", r.Logs())
}

var links = regexp.MustCompile(`href="(/[^"#]*)`)

// crawl gives every page and export that links lead to, by address.
func crawl(p *person) map[string]string {
	pages := map[string]string{}
	for queue := []string{"/"}; len(queue) > 0 && len(pages) < 400; queue = queue[1:] {
		address := queue[0]
		if _, seen := pages[address]; seen || strings.Contains(address, "lang=") || strings.HasPrefix(address, "/static/") {
			continue
		}
		if pages[address] = p.get(address).page; p.status >= 500 || strings.Contains(p.page, "⟦") {
			p.rig.T.Errorf("%s is broken: status %d, missing message %q", address, p.status, p.find(`⟦([^⟧]*)`))
		}
		for _, match := range links.FindAllStringSubmatch(p.page, -1) {
			queue = append(queue, html.UnescapeString(match[1]))
		}
	}
	return pages
}
