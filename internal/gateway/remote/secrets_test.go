package remote

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/url"
	"strings"
	"testing"
	"time"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/models"
)

// stepWith is step, where every ${…} is the secret but for ${STAGE} and ${RATE}.
func stepWith(t *testing.T, secret, keys string) *config.Step {
	t.Helper()
	cfg, err := config.ParseWith("relevo.yaml", []byte(withQuotes(`{owner: a@example.com, sources: {s: {provider: hmac, secrets: [{value: x}]}},
		jq: ´def basic: "u:${IN_DEF}" | @base64;´, systems: {erp: {url: 'https://erp.example.com/api'}},
		flows: {f: {source: s, steps: [{name: a, system: erp, repeatable: true, `+keys+`}]}}}`)), func(name string) (string, bool) {
		if name == "IN_DEF" && !strings.Contains(keys, "basic") {
			return "a-secret-that-is-not-used", true
		}
		if setting, isSetting := map[string]string{"STAGE": "production", "RATE": "1.21"}[name]; isSetting {
			return setting, true
		}
		return secret, true
	})
	if err != nil {
		t.Fatal(err)
	}
	return cfg.Flows["f"].Steps[0]
}

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestWhatJQMakesOfASecretIsFilledInWhenItIsSent(t *testing.T) {
	t.Parallel()
	const old, rotated = "old-s3cret/+", "new-s3cret/+"
	order := map[string]any{"id": "A1", "total": 10}
	for _, c := range []struct {
		keys  string
		shown string
		want  func(secret string) string
	}{
		{`headers: {X-Find: ´Basic \("u:${TOKEN}" | @base64)´}`, "Basic transformed(${TOKEN})", func(s string) string { return "Basic " + inBase64("u:"+s) }},
		{`path: ´/a/\(basic)´`, "/a/transformed(${IN_DEF})", func(s string) string { return "/a/" + inBase64("u:"+s) }},
		{`query: {sig: ´\("\(.id):${TOKEN}" | @base64)´}`, "?sig=transformed(", func(s string) string { return "?sig=" + inBase64("A1:"+s) }},
		{`json: ´{id, auth: [{key: ("${TOKEN}" | ascii_upcase)}], plain: "Bearer ${TOKEN}"}´`, `"id":"A1","plain":"Bearer ${TOKEN}"`,
			func(s string) string {
				return `{"auth":[{"key":"` + strings.ToUpper(s) + `"}],"id":"A1","plain":"Bearer ` + s + `"}`
			}},
		{`json: ´"${TOKEN}" as $t | {id, parts: ($t | split("-")), by: {($t): $body.id}}´`, `"id":"A1"`,
			func(s string) string {
				return `{"by":{"` + s + `":"A1"},"id":"A1","parts":["` + s[:3] + `","s3cret/+"]}`
			}},
		{`form: ´{auth: ("\(.id)${TOKEN}" | @uri)}´`, "auth=transformed(", func(s string) string { return "A1" + url.QueryEscape(s) }},
		{`form: ´{"${TOKEN}": .id, b: 1}´`, "transformed(", func(s string) string { return `{"b":"1","` + s + `":"A1"}` }},
		{`xml: ´<a>x\("<${TOKEN}" | ascii_upcase)</a>´`, "<a>xtransformed(", func(s string) string { return "x<" + strings.ToUpper(s) }},
		{`json: ´{production: .id}["${STAGE}"] | select("production" | startswith("${STAGE}"))´`, `"A1"`, func(string) string { return "A1" }},
		{`json: ´if "${STAGE}" == "production" then {total: (.total * ${RATE})} else {} end´`, `{"total":12.1}`, func(string) string { return "12.1" }},
	} {
		s := stepWith(t, old, c.keys)
		message, why := Build(s.System, &s.Request, order, mapping.Vars{"$body": order}, nil)
		if why != nil {
			t.Fatal(c.keys, why)
		}
		stored, _ := json.Marshal(message.Request)
		all := message.Show(message.Target + message.Headers["X-Find"] + string(message.Body))
		if !strings.Contains(all, c.shown) {
			t.Errorf("%s is shown as %s", c.keys, all)
		}
		for _, blank := range message.Blanks {
			if blank.Derivation != nil {
				all += string(blank.Derivation.Given) + string(blank.Derivation.Path)
			}
		}
		for _, leak := range []string{"s3cret", "S3CRET", inBase64("u:" + old), inBase64("A1:" + old)} {
			if strings.Contains(all+string(stored), leak) {
				t.Errorf("%s is stored with %s: %s", c.keys, leak, all)
			}
		}
		message.Request = nil
		_ = json.Unmarshal(stored, &message.Request)
		for _, secret := range []string{old, rotated} {
			if got := received(t, stepWith(t, secret, c.keys).System, message); got != c.want(secret) {
				t.Errorf("%s\n got %s\nwant %s", c.keys, got, c.want(secret))
			}
		}
	}
}

func TestASignatureOverTheTimeIsTheSameOnEachAttempt(t *testing.T) {
	t.Parallel()
	s := stepWith(t, "a-long-secret", `json: ´{at: now, sig: ("\(now):${TOKEN}" | @base64)}´`)
	message, _ := Build(s.System, &s.Request, nil, nil, nil)
	body, _ := mapping.DecodeJSON([]byte(received(t, s.System, message)))
	if want := inBase64(mapping.TextOf(mapping.At(body, "at")) + ":a-long-secret"); mapping.At(body, "sig") != want {
		t.Errorf("sent %v, want the signature %s", body, want)
	}
}

func TestRequestsDifferWhereWhatIsHiddenInThemDoes(t *testing.T) {
	t.Parallel()
	s := stepWith(t, "a-long-secret", `json: ´{packed: ("\(.total):${TOKEN}" | @base64)}´`)
	digest := func(total, other int) []byte {
		message, _ := Build(s.System, &s.Request, map[string]any{"total": total, "other": other}, nil, nil)
		return message.Digest()
	}
	if bytes.Equal(digest(1, 1), digest(2, 1)) || !bytes.Equal(digest(1, 1), digest(1, 2)) {
		t.Error("the digest does not follow what is sent")
	}
}

func TestAnErrorLosesAValueHoweverItSpellsIt(t *testing.T) {
	t.Parallel()
	const tenant = `acme/é&co "7"?>`
	s := stepWith(t, tenant, `query: {t: ´${ERP_TENANT}´}`)
	call := Call{System: s.System, Message: Message{Request: &models.Request{}}}
	spellings := []string{
		tenant, strings.ToUpper(tenant), url.QueryEscape(tenant), strings.ToLower(url.PathEscape(tenant)), url.QueryEscape(url.QueryEscape(tenant)),
		mapping.XMLEscape(tenant), `acme/&#xE9;&amp;co &quot;7&quot;?&gt;`, `acme\/\u00e9\u0026co \"7\"?\u003E`, mapping.JSONEscape(mapping.JSONEscape(tenant)),
	}
	for _, before := range []string{"", "u", "u:"} {
		spellings = append(spellings, inBase64(before+tenant), base64.RawURLEncoding.EncodeToString([]byte(before+tenant+"!")), url.QueryEscape(inBase64(before+tenant)))
	}
	for _, spelling := range spellings {
		text := "no such tenant: " + spelling + " (code 7)"
		answer := Answer{Status: 400, Body: []byte(text), Headers: map[string]string{"x-error": text}}
		got, v := call.Wipe(answer, Verdict{Meaning: models.MeaningRefused, Reason: models.Because(models.SystemRefused, "detail", text)})
		for _, left := range []string{string(got.Body), got.Headers["x-error"], v.Reason.Args["detail"]} {
			middle := strings.NewReplacer("no such tenant: ", "", " (code 7)", "", "[secret]", "", "${ERP_TENANT}", "").Replace(left)
			if len(middle) > 8 || !strings.HasSuffix(left, " (code 7)") {
				t.Errorf("%s became %s", spelling, left)
			}
		}
		if good, _ := call.Wipe(answer, Verdict{Meaning: models.MeaningDone}); string(good.Body) != text {
			t.Errorf("a good answer became %s", good.Body)
		}
	}

	long := models.Because(models.SystemRefused, "detail", strings.Repeat(".", 490)+tenant)
	if _, v := call.Wipe(Answer{}, Verdict{Reason: long}); strings.Contains(v.Reason.Args["detail"], "acme") {
		t.Errorf("a reason that was cut short ends in %s", v.Reason.Args["detail"][480:])
	}
	call.System = stepWith(t, "123456789", `query: {t: ´${COMPANY}´}`).System
	if got, _ := call.Wipe(Answer{Body: []byte(`{"company": 123456789}`)}, Verdict{}); string(got.Body) != `{"company": "${COMPANY}"}` {
		t.Errorf("a number became %s", got.Body)
	}
}

func TestASessionAndItsSecretsMayBeTransformedToo(t *testing.T) {
	t.Parallel()
	cfg, err := config.Parse("relevo.yaml", []byte(withQuotes(`{owner: a@example.com, sources: {s: {provider: hmac, secrets: [{value: x}]}},
		systems: {erp: {url: 'https://erp.example.com', auth: {session: {secrets: {pin: "4321"}, login: {path: /login}, token: .id}}}},
		flows: {f: {source: s, steps: [{name: a, system: erp, repeatable: true,
			json: ´[$session, $secrets.pin, "pin=\($secrets.pin)", ("\($session):\($secrets.pin)" | @base64)]´}]}}}`)))
	if err != nil {
		t.Fatal(err)
	}
	s := cfg.Flows["f"].Steps[0]
	message, _ := Build(s.System, &s.Request, nil, nil, nil)
	if shown := message.Show(string(message.Body)); !strings.HasPrefix(shown, `["$session","$secrets.pin","transformed(`) || strings.Contains(shown, "4321") {
		t.Errorf("it is shown as %s", shown)
	}
	request, _ := Call{System: s.System, Message: message, Credential: Credential{Token: 7}}.request(t.Context())
	if body, _ := io.ReadAll(request.Body); string(body) != `[7,"4321","pin=4321","`+inBase64("7:4321")+`"]` {
		t.Errorf("sent %s", body)
	}
}

func TestAnErrorLosesAStartOrAnEndOfAValue(t *testing.T) {
	t.Parallel()
	const key = "sk_live_9fQ2+xw/Lp7Zr4Tb"
	call := Call{System: stepWith(t, key, `query: {k: ´${API_KEY}´}`).System, Message: Message{Request: &models.Request{}}}
	for quoted, want := range map[string]string{
		"bad key sk_live_9fQ2+xw/Lp...":        "bad key ${API_KEY:0:18}...",
		"bad key ****xw/Lp7Zr4Tb.":             "bad key ****${API_KEY:13:11}.",
		`bad key sk_live_9fQ2\u002Bxw\/Lp…`:    "bad key [secret]…",
		"bad key ...Q2%2Bxw%2FLp7Zr4Tb, sorry": "bad key ...[secret], sorry",
		"bad key sk_live...r4Tb":               "bad key sk_live...r4Tb",
	} {
		got, v := call.Wipe(Answer{Body: []byte(quoted)}, Verdict{Reason: models.Because(models.SystemRefused, "detail", quoted)})
		if string(got.Body) != want || v.Reason.Args["detail"] != want {
			t.Errorf("%s became %s and %s", quoted, got.Body, v.Reason.Args["detail"])
		}
	}

	// An id may end as a company's does, and the answer may yet turn out to be good.
	stored, _ := call.Wipe(Answer{Status: 200, Body: []byte(`{"id": "7-Lp7Zr4Tb"}`)}, Verdict{})
	if v := JudgeAgain(call.System, stored, Question{}, time.Now()); mapping.At(v.Data, "id") != "7-Lp7Zr4Tb" {
		t.Errorf("%s was restored as %v", stored.Body, v.Data)
	}
}
