package receive_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/receive"
	"relevo/models"
	. "relevo/test/apptest"
)

func packed(text string) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.Bytes()
}

func TestBodiesAreReadAsTheyWereSaved(t *testing.T) {
	t.Parallel()
	header := func(name, value string) map[string]string { return map[string]string{name: value} }
	for name, draft := range map[string]receive.Pasted{
		"BOM":                {Body: []byte("\xef\xbb\xbf" + `{"id": 1, "who": "Muñoz"}`)},
		"Latin-1":            {Body: []byte("{\"id\": 1, \"who\": \"Mu\xf1oz\"}"), Headers: header("Content-Type", "application/json; charset=ISO-8859-1")},
		"gzip":               {Body: packed(`{"id": 1, "who": "Muñoz"}`), Headers: header("Content-Encoding", "gzip")},
		"JSON from curl":     {Body: []byte(`{"id": 1, "who": "Muñoz"}`), Headers: header("Content-Type", "application/x-www-form-urlencoded")},
		"form":               {Body: []byte(`id=1&who=Mu%C3%B1oz`)},
		"Latin-1 form":       {Body: []byte(`id=1&who=Mu%F1oz`), Headers: header("Content-Type", "application/x-www-form-urlencoded; charset=latin1")},
		"charset field":      {Body: []byte(`charset=windows-1252&id=1&who=Mu%F1oz`)},
		"browser's field":    {Body: []byte("id=1&who=Mu\xf1oz&_charset_=ISO-8859-1")},
		"field that fits":    {Body: []byte(`id=1&who=Mu%F1oz&charset=cp1252`), Headers: header("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8")},
		"header that fits":   {Body: []byte(`id=1&who=Mu%C3%B1oz&charset=latin1`), Headers: header("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8")},
		"field that is data": {Body: []byte(`id=1&who=Mu%C3%B1oz&charset=utf8mb4`)},
		"unescaped Latin-1":  {Body: []byte("id=1&who=Mu\xf1oz"), Headers: header("Content-Type", "application/x-www-form-urlencoded; charset=latin1")},
		"XML":                {Body: []byte("<?xml version='1.0' encoding='ISO-8859-1'?><o:order xmlns:o='urn:o'><id>1</id><who>Mu\xf1oz</who></o:order>")},
	} {
		t.Run(name, func(t *testing.T) {
			r, erp := start(t, strings.Replace(source(plain+", event: {id: '.id // .order.id'}"), "repeatable", "json: '.who // .order.who', repeatable", 1))
			request := r.Sign(r.Node, "shop", draft)
			request.URL += "/" // which must not be redirected
			r.Ends(r.Outcome(r.Deliver(request), 200, "accepted"), models.Done)
			Equal(t, "what was sent", erp.Bodies(), `"Muñoz"`)
		})
	}
}

func TestTextInAnUnknownCharsetIsNeverSentOn(t *testing.T) {
	r, erp := start(t, source(plain+`, event: {entity: 'order:\(.id)'}`))
	for contentType, body := range map[string]string{
		"application/json":                  "{\"id\": 1, \"who\": \"Mu\xf1oz\"}",
		"application/json; charset=utf-8":   "{\"id\": 1, \"who\": \"Mu\xe9oz\"}",
		"application/x-www-form-urlencoded": "id=1&who=Mu%F1oz",
		"text/xml; charset=utf-8":           "<who>Mu\xf1oz</who>",
	} {
		answer := r.Deliver(r.Sign(r.Node, "shop", receive.Pasted{Body: []byte(body), Headers: map[string]string{"Content-Type": contentType}}))
		id := r.Outcome(answer, 422, "invalid")
		Contains(t, "the reason", answer.Events[0].Reason, "not UTF-8", "charset")
		r.Replay(r.Parks(id, models.InvalidEvent))
		r.Parks(id, models.InvalidEvent)
	}
	Equal(t, "the letters that name their order", r.Count("dead_letters WHERE entity = 'order:1' AND state = 'open'"), 3)
	r.Ends(r.Send("{\"id\": 1, \"who\": \"\ufffd\"}"), models.Done) // the sender's own mark is text like any other
	Equal(t, "writes", len(erp.Calls("")), 1)
}

func TestRequestsThatAreTurnedAway(t *testing.T) {
	t.Parallel()
	const event = `{"id": 1, "note": "marker"}`
	for name, c := range map[string]struct {
		keys   string
		draft  receive.Pasted
		tamper func(*receive.Request)
		status int
		reason models.Code
	}{
		"changed byte":    {keys: plain, tamper: func(r *receive.Request) { r.Body = append(r.Body, ' ') }, status: 401, reason: models.SignatureWrong},
		"no signature":    {keys: plain, tamper: func(r *receive.Request) { clear(r.Headers) }, status: 401, reason: models.SignatureMissing},
		"other address":   {keys: plain + ", allow_ips: [203.0.113.0/24]", status: 403, reason: models.AddressRefused},
		"forged address":  {keys: plain + ", allow_ips: [203.0.113.0/24]", draft: receive.Pasted{Headers: map[string]string{"X-Forwarded-For": "203.0.113.9"}}, status: 403, reason: models.AddressRefused},
		"other account":   {keys: "provider: shopify, account: a.myshopify.com, " + secret, draft: receive.Pasted{Headers: map[string]string{"X-Shopify-Shop-Domain": "b.myshopify.com"}}, status: 403, reason: models.AccountWrong},
		"too large":       {keys: plain + ", max_body: 20B", status: 413, reason: models.BodyTooLarge},
		"large unpacked":  {keys: plain + ", max_body: 1MiB", draft: receive.Pasted{Body: packed(strings.Repeat(" ", 50<<20)), Headers: map[string]string{"Content-Encoding": "gzip"}}, status: 413, reason: models.BodyTooLarge},
		"too long a list": {keys: plain + ", event: {each: '.[]'}", draft: receive.Pasted{Body: []byte("[" + strings.Repeat("1,", 1000) + "1]")}, status: 413, reason: models.BatchTooLong},
		"no such source":  {keys: plain, tamper: func(r *receive.Request) { r.URL += "s" }, status: 404},
		"huge headers":    {keys: plain, tamper: func(r *receive.Request) { r.Headers["x-big"] = strings.Repeat("a", 20<<10) }, status: 431},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := start(t, source(c.keys))
			if c.draft.Body == nil {
				c.draft.Body = []byte(event)
			}
			request := r.Sign(r.Node, "shop", c.draft)
			if c.tamper != nil {
				c.tamper(&request)
			}
			Equal(t, "the status", r.Deliver(request).Status, c.status)
			if c.reason != "" {
				r.Await("the rejection to be noted", func() bool { return r.Count("rejections WHERE code = ? AND count = 1", c.reason) == 1 })
			}
			Equal(t, "events", r.Count("events"), 0)
			Equal(t, "the body is in the logs", strings.Contains(r.Logs(), "marker"), false)
		})
	}
}

func TestSecretsRotate(t *testing.T) {
	secrets := func(until string) string {
		return source(`provider: stripe, secrets: [{value: old-secret, until: ` + until + `}, {value: new-secret}]`)
	}
	r, _ := start(t, secrets("2100-01-01"))
	signedWith := func(secret string, id int, at time.Time) Response {
		sender := r.Config(source("provider: stripe, secrets: [{value: " + secret + "}]")).Sources["shop"]
		request, err := receive.Sign(sender, r.Node.Address, receive.Pasted{Body: fmt.Appendf(nil, `{"id": "evt_%d"}`, id)}, at)
		r.Must(err)
		request.Headers["stripe-signature"] += ",v1=00,v0=00" // as during a roll
		return r.Deliver(request)
	}
	r.Outcome(signedWith("old-secret", 1, time.Now()), 200, "accepted")
	r.Outcome(signedWith("new-secret", 2, time.Now()), 200, "accepted")
	r.Reload(secrets("2020-01-15"))
	r.Outcome(signedWith("new-secret", 3, time.Now()), 200, "accepted")
	for _, refused := range []Response{
		signedWith("old-secret", 4, time.Now()), signedWith("new-secret", 5, time.Now().Add(-time.Hour)), signedWith("new-secret", 6, time.Now().Add(time.Hour)),
	} {
		Equal(t, "the status", refused.Status, 401)
		Contains(t, "the answer", refused.Body, "sender_unproven")
	}
	r.Await("the notes", func() bool {
		return r.Count("rejections WHERE (code, count) IN (('secret_expired', 1), ('timestamp_stale', 2))") == 2 && r.Count("secret_uses") == 2
	})
}

func TestBehindAProxy(t *testing.T) {
	r, _ := start(t, "public_url: https://relevo.example.com\ntrusted_proxies: [127.0.0.1]\n"+source("provider: square, allow_ips: [203.0.113.0/24], "+secret))
	send := func(base, forwarded string) int {
		draft := receive.Pasted{Body: []byte(`{"event_id": "e1", "type": "order.created"}`), Headers: map[string]string{"X-Forwarded-For": forwarded}}
		request, err := receive.Sign(r.Node.Config().Sources["shop"], base, draft, time.Now())
		r.Must(err)
		request.URL = r.Node.Hooks + "/hooks/shop"
		return r.Deliver(request).Status
	}
	Equal(t, "signed for the public address", send("https://relevo.example.com", "203.0.113.9"), 200)
	Equal(t, "signed for the inner one", send(r.Node.Hooks, "203.0.113.9"), 401)
	Equal(t, "from a client that names an allowed address", send("https://relevo.example.com", "203.0.113.9, 198.51.100.1"), 403)
}

func TestTheHooksAddressServesNothingElse(t *testing.T) {
	r, _ := start(t, source(plain))
	for _, path := range []string{"/", "/login", "/api/v1/events", "/static/relevo.css", "/metrics"} {
		headers := map[string]string{"Authorization": "Bearer " + r.Token(models.Admin)}
		Equal(t, "the status of "+path, r.Do("GET", r.Node.Hooks+path, headers, nil).Status, 404)
	}
}

func TestAFloodOfForgeriesTakesNoRoom(t *testing.T) {
	r, _ := start(t, source(plain))
	var senders sync.WaitGroup
	for sender := range 8 {
		senders.Go(func() {
			for n := range 250 {
				r.Do("POST", r.Node.Address+"/hooks/shop", map[string]string{"X-Signature": fmt.Sprint(sender, n)}, []byte(`{"id": 1}`))
			}
		})
	}
	r.Ends(r.Send(`{"id": 1}`), models.Done)
	senders.Wait()
	r.Await("all to be counted", func() bool { return r.Count("rejections WHERE count = 2000") == 1 })
	Equal(t, "rows", r.Count("rejections")+r.Count("events"), 2)
}

func TestAStoppedReceiverAsksSendersToRetry(t *testing.T) {
	r, _ := start(t, source(plain))
	admin := models.Actor{Name: "admin@example.com", Role: models.Admin}
	r.Must(queue.Pause(t.Context(), r.DB, r.Node.Config(), admin, models.PauseReceiver, "", "moving"))
	answer := r.Post("shop", `{"id": 1}`)
	Equal(t, "the answer", fmt.Sprint(answer.Status, answer.Header.Get("Retry-After") != ""), "503 true")
	r.Must(queue.Resume(t.Context(), r.DB, admin, models.PauseReceiver, "", ""))
	r.Send(`{"id": 1}`)
}

func TestWooCommerce(t *testing.T) {
	r, _ := start(t, source("provider: woocommerce, "+secret))
	ping := r.Do("POST", r.Node.Address+"/hooks/shop", map[string]string{"Content-Type": "application/x-www-form-urlencoded"}, []byte("webhook_id=12"))
	Equal(t, "the ping's status and events", [2]int{ping.Status, r.Count("events")}, [2]int{200, 0})
	for _, order := range []string{"1", "2"} {
		draft := receive.Pasted{Body: []byte(`{"id": ` + order + `}`), Headers: map[string]string{"X-WC-Webhook-Delivery-ID": "same"}}
		r.Outcome(r.Deliver(r.Sign(r.Node, "shop", draft)), 200, "accepted")
	}
}

func TestCredentialsAreNotStoredWithAnEvent(t *testing.T) {
	r, erp := start(t, source("provider: token, "+secret))
	request := r.Sign(r.Node, "shop", receive.Pasted{Body: []byte(`{"id": 1}`), Headers: map[string]string{
		"Cookie": Secret, "X-Correlation-Id": "trace-me", "Traceparent": "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01",
	}})
	request.URL += "?access_token=" + Secret
	r.Ends(r.Outcome(r.Deliver(request), 200, "accepted"), models.Done)
	Equal(t, "rows that hold the secret", r.Count("event_bodies WHERE strpos(event_bodies::text, ?) > 0", Secret), 0)
	sent := erp.Calls("")[0].Header
	Equal(t, "what is passed on", sent.Get("X-Correlation-Id")+" "+sent.Get("Traceparent"), "trace-me "+request.Headers["traceparent"])
}

func TestAnySenderMayBeHeldToItsAccount(t *testing.T) {
	r := New(t)
	r.System("ERP", nil)
	r.Start(source(plain + ", account: acme, event: {account: .shop}"))
	for body, status := range map[string]int{`{"id": 1, "shop": "acme"}`: 200, `{"id": 2, "shop": "other"}`: 403, `{"id": 3}`: 403} {
		Equal(t, body, r.Post("shop", body).Status, status)
	}
}
