package deliver_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"encoding/xml"
	"fmt"
	"io"
	"log"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
)

const awkward = "A&B <S.L.> \"ñ\"\r\n../x?y=1#z"

var awkwardOrder = fmt.Sprintf(`{"id": 9007199254740993, "order": {"id": 1, "text": %q, "total": 34.50}}`, awkward)

func TestAValueStaysTextEverywhere(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.System("CRM", nil)
	r.Start(flows(`
  orders:
    source: shop
    steps:
      - name: rest
        system: erp
        repeatable: true
        path: /a b/\(.order.text)/end?q=\(.order.text)
        query: {r: \(.order.text)}
        headers: {X-Note: \(.order.text)}
        json: '{id, total: .order.total, text: .order.text}'
      - {name: form, system: erp, repeatable: true, form: '{text: .order.text, lines: [{sku: 1}], tags: [1, 2], none: null}'}
      - {name: xml, system: erp, repeatable: true, xml: '<a b="\(.order.text)"><c>\(.order.text)</c></a>'}`))
	r.Ends(r.Send(awkwardOrder), models.Done)

	calls := erp.Calls("")
	segments := strings.Split(calls[0].URL.EscapedPath(), "/")
	segment, _ := url.PathUnescape(segments[2])
	Equal(t, "the path", fmt.Sprint(len(segments), segment), fmt.Sprint(4, awkward))
	Equal(t, "the query", fmt.Sprint(calls[0].URL.Query()), fmt.Sprint(url.Values{"q": {awkward}, "r": {awkward}}))
	Equal(t, "the header", calls[0].Header.Get("X-Note"), strings.ReplaceAll(awkward, "\r\n", "  "))
	Contains(t, "the JSON", calls[0].Text, `"id":9007199254740993`, `"total":34.50`)
	form, _ := url.ParseQuery(calls[1].Text)
	Equal(t, "the form", fmt.Sprint(form), fmt.Sprint(url.Values{"text": {awkward}, "lines[0][sku]": {"1"}, "tags": {"1", "2"}}))
	var doc struct {
		B string `xml:"b,attr"`
		C string `xml:"c"`
	}
	r.Must(xml.Unmarshal([]byte(calls[2].Text), &doc))
	Equal(t, "the XML", doc.B+doc.C, awkward+awkward)
	for _, call := range calls {
		Equal(t, "Content-Length", int(call.ContentLength), len(call.Text))
		Equal(t, "has a key and a correlation id", call.Key() != "" && call.Header.Get("X-Correlation-Id") != "", true)
	}
}

func TestSOAP(t *testing.T) {
	t.Parallel()
	envelope := func(version, body string) string {
		namespace := map[string]string{"1.1": "http://schemas.xmlsoap.org/soap/envelope/", "1.2": "http://www.w3.org/2003/05/soap-envelope"}[version]
		return `<s:Envelope xmlns:s="` + namespace + `"><s:Body>` + body + `</s:Body></s:Envelope>`
	}
	fault11 := func(code string) string {
		return `<s:Fault><faultcode>` + code + `</faultcode><faultstring>No way</faultstring></s:Fault>`
	}
	fault12 := func(code string) string {
		return `<s:Fault><s:Code><s:Value>s:` + code + `</s:Value></s:Code><s:Reason><s:Text xml:lang="en">No way</s:Text></s:Reason></s:Fault>`
	}
	for name, c := range map[string]struct {
		version, body string
		status        int
		cause         models.Cause
	}{
		"1.1":            {"1.1", `<Added><Id>V-1</Id></Added>`, 200, ""},
		"1.2":            {"1.2", `<Added><Id>V-1</Id></Added>`, 200, ""},
		"client fault":   {"1.1", fault11("s:Client.Invalid"), 500, models.Refused},
		"fault in a 200": {"1.1", fault11("s:Client"), 200, models.Refused},
		"server fault":   {"1.1", fault11("ns1:Server.userException"), 500, models.OutcomeUnknown},
		"wrong password": {"1.1", fault11("wsse:FailedAuthentication"), 500, models.Unauthorized},
		"sender fault":   {"1.2", fault12("Sender"), 400, models.Refused},
		"receiver fault": {"1.2", fault12("Receiver"), 500, models.OutcomeUnknown},
	} {
		t.Run(name, func(t *testing.T) {
			r := New(t)
			r.Env["PASSWORD"] = "p&ss<word>"
			erp := r.System("ERP", Always(Reply{Status: c.status, Body: envelope(c.version, c.body)}))
			r.Start(oneStep(quick, `repeatable: false, reference: .Added.Id, soap: {version: "`+c.version+`", action: "urn:Add",
				security: {user: relevo, password: '${PASSWORD}'}, header: '<Lang>es</Lang>',
				body: '<Add><Line each=".order.lines[]">\(.sku)</Line></Add>'}`))
			id := r.Send(Order("created", 1, 1))
			if c.cause != "" {
				Equal(t, "the detail", r.Parks(id, c.cause).Reason.Args["detail"], "No way")
				return
			}
			r.Ends(id, models.Done)
			call := erp.Calls("")[0]
			Contains(t, "the request", call.Text, "<Lang>es</Lang></soap:Header>", ">p&amp;ss&lt;word&gt;</wsse:Password>",
				"<Add><Line>A</Line><Line>B</Line><Line>C</Line></Add>")
			Contains(t, "the action", call.Header.Get("SOAPAction")+call.Header.Get("Content-Type"), `"urn:Add"`)
			Equal(t, "references", r.Count("refs WHERE value = 'V-1'"), 1)
			Equal(t, "stored passwords", r.Count("steps WHERE position('p&amp;ss' IN encode(body, 'escape')) > 0"), 0)
		})
	}
}

func TestFixedCredentialsAreAddedAtSendTime(t *testing.T) {
	t.Parallel()
	for auth, want := range map[string][2]string{
		`bearer: '${KEY}'`:                          {"Authorization", "Bearer c2VjcmV0LWtleQ=="},
		`basic: {user: u, password: '${KEY}'}`:      {"Authorization", "Basic dTpjMlZqY21WMExXdGxlUT09"},
		`api_key: {header: X-Key, value: '${KEY}'}`: {"X-Key", "c2VjcmV0LWtleQ=="},
	} {
		t.Run(auth, func(t *testing.T) {
			r := New(t)
			r.Env["KEY"] = "c2VjcmV0LWtleQ=="
			erp := r.System("ERP", func(c Call) Reply {
				return Reply{Status: 400, Body: "I was sent " + c.Header.Get(want[0]) + c.URL.RawQuery}
			})
			r.Start(oneStep(quick+", auth: {"+auth+"}", byPerson+", query: {key: '${KEY}'}"))
			r.Parks(r.Send(Order("created", 1, 1)), models.Refused)
			Equal(t, "the header", erp.Calls("")[0].Header.Get(want[0]), want[1])
			Equal(t, "the query", erp.Calls("")[0].URL.Query().Get("key"), r.Env["KEY"])
			Equal(t, "rows that hold it", r.Count(`steps, attempts, dead_letters
				WHERE concat(steps, attempts, dead_letters, encode(answer, 'escape')) ~ 'c2VjcmV0|dTpjMlZq'`), 0)
		})
	}
}

func TestASignedRequestPassesAnotherRelevo(t *testing.T) {
	r := New(t)
	r.Env["KEY"] = "whsec_c2VjcmV0LWtleS1mb3ItdGVzdHM="
	const in = "sources:\n  in: {provider: standard, secrets: [{value: '${KEY}'}]}\n"
	next := r.Start("owner: a@example.com\n" + in)
	r.Env["ERP"] = next.Address + "/hooks/in"
	r.Node = r.Start(strings.Replace(oneStep(keys+", auth: {sign: '${KEY}'}", "json: '{hello: 1}'"), "sources:\n", in, 1))
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	Equal(t, "events whose key is the step's", r.Count("events, steps WHERE source = 'in' AND events.key = steps.key::text"), 1)
}

// issuer is an OAuth2 server whose refresh tokens work once.
type issuer struct {
	mu      sync.Mutex
	issued  int
	revoked bool
}

func (i *issuer) token(c Call) Reply {
	i.mu.Lock()
	defer i.mu.Unlock()
	if form, _ := url.ParseQuery(c.Text); form.Get("refresh_token") != fmt.Sprint("refresh-", i.issued) {
		return Reply{Status: 400, Body: `{"error": "invalid_grant"}`, Headers: map[string]string{"Content-Type": "application/json"}}
	}
	i.issued++
	i.revoked = false
	return Reply{
		Body:    fmt.Sprintf(`{"access_token": "access-%d", "refresh_token": "refresh-%[1]d", "token_type": "bearer"}`, i.issued),
		Headers: map[string]string{"Content-Type": "application/json"},
	}
}

func (i *issuer) accepts(c Call) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	return !i.revoked && c.Header.Get("Authorization") == fmt.Sprint("Bearer access-", i.issued)
}

func (i *issuer) revoke() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.revoked = true
}

const refreshing = quick + ", concurrency: 20, auth: {oauth2: {token_url: '${AUTH}', client_id: relevo, client_secret: s, refresh_token: refresh-0}}"

func TestTwentyWorkersShareOneRefresh(t *testing.T) {
	r, tokens := New(t), &issuer{}
	var all sync.WaitGroup
	all.Add(20)
	auth := r.System("AUTH", tokens.token)
	r.System("ERP", func(c Call) Reply {
		if c.Count <= 20 { // all twenty are in flight when the token ends
			all.Done()
			all.Wait()
			return Reply{Status: 401}
		}
		if !tokens.accepts(c) {
			return Reply{Status: 401}
		}
		return Reply{}
	})
	cfg := batched(oneStep(refreshing, byPerson))
	first, second := r.Start(cfg), r.Start(cfg)
	sendMany(r, "created", 20)
	r.Settle()
	Equal(t, "deliveries done", r.Count("deliveries WHERE state = 'done'"), 20)
	Equal(t, "token requests", len(auth.Calls("")), 2)
	Equal(t, "tokens in clear", r.Count("credentials WHERE encode(sealed, 'escape') ~ 'access-|refresh-'"), 0)

	r.Must(first.Stop())
	r.Must(second.Stop())
	tokens.revoke()
	r.Node = r.Start(cfg)
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	Equal(t, "token requests after a restart", len(auth.Calls("")), 3)
}

func TestASecond401IsUnauthorized(t *testing.T) {
	r := New(t)
	auth, erp := r.System("AUTH", (&issuer{}).token), r.System("ERP", Always(Reply{Status: 401}))
	r.Start(oneStep(refreshing, byPerson))
	r.Parks(r.Send(Order("created", 1, 1)), models.Unauthorized)
	Equal(t, "calls and token requests", [2]int{len(erp.Calls("")), len(auth.Calls(""))}, [2]int{2, 2})
}

func TestARefusedGrantParksAndOpensTheBreaker(t *testing.T) {
	r := New(t)
	auth, erp := r.System("AUTH", (&issuer{issued: 7}).token), r.System("ERP", nil)
	r.Start(oneStep(refreshing, byPerson))
	Equal(t, "the detail", r.Parks(r.Send(Order("created", 1, 1)), models.Unauthorized).Reason.Args["detail"], "invalid_grant")
	Equal(t, "calls and token requests", [2]int{len(erp.Calls("")), len(auth.Calls(""))}, [2]int{0, 1})
	Equal(t, "open breakers", r.Count("systems WHERE open_until > now()"), 1)
}

const session = quick + `, auth: {session: {secrets: {password: '${PASSWORD}'}, login: {path: /login, json: '{password: $secrets.password}'},
	token: .uid, headers: {X-Session: 'user \($session)'}, expired: '.error == "expired"'}}`

func TestASessionIsSharedAndRenewed(t *testing.T) {
	r := New(t)
	r.Env["PASSWORD"] = "correct horse"
	erp := r.System("ERP", func(c Call) Reply {
		if c.URL.Path == "/login" {
			return Reply{Body: fmt.Sprintf(`{"uid": %d}`, c.Count), Headers: map[string]string{"Set-Cookie": fmt.Sprint("sid=s", c.Count)}}
		}
		if c.Header.Get("X-Session")+" "+c.Header.Get("Cookie")+" "+c.Text != `user 2 sid=s2 [2,"correct horse"]` {
			return JSON(`{"error": "expired"}`)
		}
		return JSON(`{}`)
	})
	cfg := batched(oneStep(session, byPerson+", json: '[$session, $secrets.password]'"))
	r.Start(cfg)
	r.Start(cfg)
	sendMany(r, "created", 20)
	r.Settle()
	Equal(t, "deliveries done", r.Count("deliveries WHERE state = 'done'"), 20)
	Equal(t, "logins", len(erp.Calls("POST /login")), 2)
	Equal(t, "stored passwords", r.Count("steps WHERE encode(body, 'escape') ~ 'horse'"), 0)
}

func TestARefusedLoginIsNotRepeated(t *testing.T) {
	r := New(t)
	r.Env["PASSWORD"] = "wrong horse"
	erp := r.System("ERP", Always(Reply{Status: 401}))
	r.Start(batched(oneStep(session, byPerson)))
	sendMany(r, "created", 20)
	r.Await("the breaker to open", func() bool {
		return r.Count("systems WHERE open_until > now() AND NOT EXISTS (SELECT FROM lanes WHERE fence IS NOT NULL)") == 1
	})
	Equal(t, "calls", erp.Routes(), "POST /login")
	Equal(t, "letters", r.Count("dead_letters"), 0)
}

func TestAPrivateCAAndAClientCertificate(t *testing.T) {
	r := New(t)
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	r.Must(err)
	cert, _ := x509.ParseCertificate(der)
	keyDER, _ := x509.MarshalPKCS8PrivateKey(key)

	erp := r.Unstarted(nil)
	erp.TLS = &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	erp.TLS.ClientCAs.AddCert(cert)
	erp.Config.ErrorLog = log.New(io.Discard, "", 0)
	erp.StartTLS()
	asPEM := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	r.Env["ERP"], r.Env["CA"] = erp.URL, asPEM("CERTIFICATE", erp.Certificate().Raw)
	r.Env["CERT"], r.Env["KEY"] = asPEM("CERTIFICATE", der), asPEM("PRIVATE KEY", keyDER)

	r.Start(oneStep("retry: {attempts: 1}", byPerson))
	id := r.Send(Order("created", 1, 1))
	letter := r.Parks(id, models.RetriesExhausted)
	Contains(t, "the reason", letter.Reason.Error(), "unknown authority")
	r.Reload(oneStep("tls: {ca: '${CA}', cert: '${CERT}', key: '${KEY}'}", byPerson))
	r.Replay(letter)
	r.Ends(id, models.Done)
}
