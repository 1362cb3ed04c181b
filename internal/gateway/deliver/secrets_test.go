package deliver_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

// everythingStored is the text of all that Relevo keeps about its calls.
func everythingStored(r *Rig) (text string) {
	r.Must(r.DB.Raw(`SELECT concat(
		(SELECT string_agg(concat(request, encode(body, 'escape'), reason), '') FROM steps),
		(SELECT string_agg(concat(request, encode(body, 'escape'), reason, headers, encode(answer, 'escape')), '') FROM attempts),
		(SELECT string_agg(reason::text, '') FROM deliveries), (SELECT string_agg(reason::text, '') FROM dead_letters),
		(SELECT string_agg(reason::text, '') FROM systems))`).Scan(&text).Error)
	return text + r.Logs()
}

func TestATransformedSecretIsSentAndNeverStored(t *testing.T) {
	r := New(t)
	r.Env["TOKEN"] = "first-token"
	signature := func(token string) string { return base64.StdEncoding.EncodeToString([]byte("1:" + token)) }
	erp := r.System("ERP", func(c Call) Reply {
		if strings.Contains(c.Text, signature("first-token")) {
			return Reply{Status: 500, Body: `{"message": "could not check ` + signature("first-token") + `"}`}
		}
		return Reply{}
	})
	const cfg = Shop + `
systems:
  erp: {url: '${ERP}', idempotency: {kept: 1h}, retry: {first: 10ms, max: 50ms, attempts: 10000}, breaker: {failures: 10000}}
flows:
  orders: {source: shop, steps: [{name: create, system: erp, json: '{sig: ("\(.order.id):${TOKEN}" | @base64)}'}]}`
	r.Start(cfg)
	id := r.Send(Order("created", 1, 1))
	erp.AwaitCalls(2)
	Equal(t, "the retry", erp.Calls("")[1].Text, erp.Calls("")[0].Text)

	r.Env["TOKEN"] = "second-token"
	r.Reload(cfg)
	r.Ends(id, models.Done)
	Contains(t, "what was sent", erp.Bodies(), `{"sig":"`+signature("second-token")+`"}`)
	for _, leak := range []string{"first-token", signature("first-token"), signature("second-token")} {
		Equal(t, "whether "+leak+" is stored", strings.Contains(everythingStored(r), leak), false)
	}
}

func TestARefusalIsStoredWithoutTheValuesThatItQuotes(t *testing.T) {
	r := New(t)
	r.Env["ERP_TENANT"], r.Env["COMPANY"], r.Env["REGION"] = "acme-tenant", "acme-company", "acme-region"
	const quoted = "no acme-tenant in acme-company at acme-region"
	replies := map[string]Reply{
		"1": {Status: 400, Body: `{"message": "` + quoted + `"}`, Headers: map[string]string{"X-Why": quoted}},
		"2": JSON(`{"error": "` + quoted + `"}`),
		"3": JSON(`{"note": "` + quoted + `"}`),
		"4": JSON(`{"id": 4, "tenant": "acme-tenant"}`),
		"5": JSON(`{"id": "5", "tenant": "acme-tenant"}`),
	}
	erp := r.System("ERP", func(c Call) Reply { return replies[c.Text] })
	cfg := Shop + `
systems:
  erp: {url: '${ERP}/${COMPANY}', headers: {X-Region: '${REGION}'}}
flows:
  orders:
    source: shop
    steps:
      - {name: create, system: erp, repeatable: false, query: {t: '${ERP_TENANT}'}, json: .order.id, reference: .id, expect: {schema: {properties: {id: {type: number}}}}}
      - {name: tell, system: erp, repeatable: false, path: /tell, json: $steps.create.tenant}`
	r.Start(cfg)
	refused := r.Parks(r.Send(Order("created", 1, 1)), models.Refused)
	r.Parks(r.Send(Order("created", 2, 1)), models.ContractDrift)
	r.Parks(r.Send(Order("created", 3, 1)), models.ContractDrift)
	drifted := r.Send(Order("created", 5, 1))
	letter := r.Parks(drifted, models.ContractDrift)
	Equal(t, "whether a value is stored", strings.Contains(everythingStored(r), "acme-"), false)
	Contains(t, "the letter", r.API(models.Support, fmt.Sprint("GET /dead-letters/", refused.ID), "").Body, "no ${ERP_TENANT} in ${COMPANY} at ${REGION}")

	r.Ends(r.Send(Order("created", 4, 1)), models.Done)
	r.Reload(strings.Replace(cfg, "type: number", "type: string", 1))
	r.Replay(letter)
	r.Ends(drifted, models.Done)
	for _, call := range erp.Calls("POST /acme-company/tell") {
		Equal(t, "what a later step read", call.Text, `"acme-tenant"`)
	}
	Equal(t, "later steps", len(erp.Calls("POST /acme-company/tell")), 2)
}
