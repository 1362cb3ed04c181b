package receive_test

import (
	"strings"
	"testing"
	"time"

	secrets "relevo/internal/access/secret"
	"relevo/internal/gateway/receive"
	"relevo/internal/gateway/receive/provider"
	"relevo/models"
	. "relevo/test/apptest"
)

func TestADeniedPaymentNeverReachesAFlowThatBooksPayments(t *testing.T) {
	r, erp := start(t, source("provider: redsys, "+secret))
	paid := provider.All["redsys"].Sample
	denied := strings.Replace(paid, `"0000"`, `"0190"`, 1)
	r.Ends(r.Send(denied), models.Skipped)
	Contains(t, "the answer", r.Post("shop", strings.Replace(denied, "13:00", "13:01", 1)).Body, "names payment.denied in its types")
	r.Ends(r.Send(paid), models.Done)
	Equal(t, "a repeat", outcomes(r.Post("shop", paid)), "200 duplicate")
	r.Ends(r.Send(strings.Replace(denied, "13:00", "13:02", 1)), models.Skipped)
	Equal(t, "payments booked", len(erp.Calls("")), 1)
	Contains(t, "the payment", erp.Bodies(), `"Ds_Response":"0000"`)
	Contains(t, "its record", r.API(models.Support, "GET /entities?q=1001", "").Body, `"paid":`)
}

func TestOnlyTheInstallationCanStandInForPayPal(t *testing.T) {
	r, erp := start(t, source("provider: paypal, "+secret))
	ours, err := secrets.NewKey(SecretKey)
	r.Must(err)
	theirs, err := secrets.NewKey("the key of another installation")
	r.Must(err)
	draft := r.Sign(r.Node, "shop", receive.Pasted{Body: []byte(provider.All["paypal"].Sample)})
	Equal(t, "with no voucher", r.Deliver(draft).Status, 401)
	draft.Vouch(theirs, time.Now())
	Equal(t, "with another key's", r.Deliver(draft).Status, 401)
	draft.Vouch(ours, time.Now().Add(-time.Hour))
	Equal(t, "with an old one", r.Deliver(draft).Status, 401)
	draft.Vouch(ours, time.Now())
	changed := draft
	changed.Body = []byte(strings.Replace(string(draft.Body), "34.50", "94.50", 1))
	Equal(t, "with another body's", r.Deliver(changed).Status, 401)
	r.Ends(r.Outcome(r.Deliver(draft), 200, "accepted"), models.Done)
	Equal(t, "payments booked", len(erp.Calls("")), 1)
}

func TestAFetchKnowsWhereItsSendersRecordsAre(t *testing.T) {
	r := New(t)
	api := r.System("API", Always(JSON(`{"id": 7, "status": "paid", "payment_status": "paid", "total_amount": 5}`)))
	erp := r.System("ERP", nil)
	r.Start(`
owner: ops@example.com
sources:
  libre: {provider: mercadolibre, fetch: {system: api, path: '\(.resource)'}}
  nube: {provider: tiendanube, ` + secret + `, fetch: {system: api}}
systems: {api: {url: '${API}'}, erp: {url: '${ERP}'}}
flows:
  libre: {source: libre, steps: [{name: tell, system: erp, repeatable: false, json: $event.type}]}
  nube: {source: nube, steps: [{name: tell, system: erp, repeatable: false, json: $event.type}]}`)
	for resource, status := range map[string]int{"/orders/7": 200, "/users/me": 400, "/orders/..": 400, "/orders": 400} {
		Equal(t, resource, r.Post("libre", `{"topic": "orders_v2", "resource": "`+resource+`"}`).Status, status)
	}
	r.Settle()
	for range 2 {
		r.Post("nube", `{"store_id": 1, "event": "order/paid", "id": 7}`)
	}
	r.Settle()
	Equal(t, "fetches", api.Routes(), "GET /orders/7, GET /orders/7, GET /orders/7")
	Equal(t, "what was sent", erp.Bodies(), `"order.paid" "order/paid"`)
}

func TestASenderTestsItsAddressAndThenPostsAFormInParts(t *testing.T) {
	r, erp := start(t, strings.Replace(source(`provider: token, `+secret+`, event: {id: .data.id}`), "repeatable: false", "repeatable: false, json: .data", 1))
	address := r.Node.Hooks + "/hooks/shop?access_token="
	for _, method := range []string{"GET", "HEAD"} {
		Equal(t, method, r.Do(method, address+Secret, nil, nil).Status, 200)
		Equal(t, method+" with a wrong token", r.Do(method, address+"wrong", nil, nil).Status, 401)
	}
	Equal(t, "a GET that carries an event", r.Do("GET", address+Secret, nil, []byte(`{"data": {"id": 1}}`)).Status, 405)
	Equal(t, "events", r.Count("events"), 0)

	const form = "--b\r\nContent-Disposition: form-data; name=\"data[id]\"\r\n\r\n7\r\n--b\r\nContent-Disposition: form-data; name=\"data[who]\"\r\n\r\nMuñoz\r\n--b--"
	post := func(boundary string) Response {
		headers := map[string]string{"Content-Type": "multipart/form-data; boundary=" + boundary}
		return r.Do("POST", address+Secret, headers, []byte(strings.ReplaceAll(form, "--b", "--"+boundary)))
	}
	r.Ends(r.Outcome(post("first"), 200, "accepted"), models.Done)
	r.Outcome(post("second"), 200, "duplicate")
	Equal(t, "what was sent", erp.Bodies(), `{"id":"7","who":"Muñoz"}`)
}
