package retention_test

import (
	"fmt"
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

const scrubbedResult = `true {"customer_id":7,"email":"••••","greeting":"••••","id":"SO-1","status":"on hold"}`

func keptResult(r *Rig) (result string) {
	r.Must(r.DB.Raw("SELECT scrubbed || ' ' || convert_from(result, 'UTF8') FROM onces WHERE state = 'applied'").Scan(&result).Error)
	return result
}

func erase(r *Rig, entity, reason string) {
	r.T.Helper()
	answer := r.API(models.Admin, "POST /erasures", fmt.Sprintf(`{"entity": %q, "reason": %q}`, entity, reason))
	Equal(r.T, "erasing "+entity+": "+answer.Body, answer.Status, 200)
}

func TestAResultLosesItsPersonalValuesWithTheBodies(t *testing.T) {
	t.Parallel()
	for name, gone := range map[string]string{"with its event": "SELECT", "whose event went long ago": "DELETE FROM event_bodies; DELETE FROM events"} {
		t.Run(name, func(t *testing.T) {
			r, _ := start(t)
			r.Ends(r.Send(Order("created", 1, 1)), models.Done)
			purgeAt(r, 29)
			Contains(t, "the result before its time", keptResult(r), "false", "ana@example.com")
			r.Exec(gone)
			purgeAt(r, 31)
			Equal(t, "the result", keptResult(r), scrubbedResult)

			r.Exec(`UPDATE onces SET result = '{"email": "ana@example.com"}', scrubbed = false`)
			purgeAt(r, 31)
			Equal(t, "a result that was written again", keptResult(r), `true {"email":"••••"}`)
		})
	}
}

func TestAResultWithNothingPersonalStaysWhole(t *testing.T) {
	r, erp := start(t)
	const answer = `{"customer":{"id":7,"number":"C00420"},"name":"S00087","total":34.50,"warehouse":"Main stock"}`
	erp.Answer(Always(JSON(`{"id": 1, ` + answer[1:])))
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	purgeAt(r, 31)
	Equal(t, "the result", keptResult(r), "false "+strings.Replace(answer, `"name"`, `"id":1,"name"`, 1))
}

func TestErasureReachesWhatOutlivesTheEvents(t *testing.T) {
	r, erp := start(t)
	erp.Answer(Always(JSON(`{"id": "SO-1", "known_as": "Anita"}`)))
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	purgeAt(r, 181)
	Equal(t, "tables with the name", r.Holders("Anita"), "onces")
	erase(r, "order:1", "request 12")
	Equal(t, "tables with the name now", r.Holders("Anita"), "")
}

func TestErasureTakesThePersonOutOfWhatPeopleAndSystemsWrote(t *testing.T) {
	r := New(t)
	r.System("ERP", Always(Reply{Status: 422, Body: `{"error": "MUNOZ has no credit; ask her guarantor Zubizarreta"}`}))
	r.Start(shop)
	r.Parks(r.Send(Order("created", 1, 1)), models.Refused)
	other := r.Parks(r.Send(strings.NewReplacer("Ana Muñoz", "Luis Vidal", "ana@", "luis@").Replace(Order("created", 2, 1))), models.Refused)
	Contains(t, "the letter", r.API(models.Support, "GET /dead-letters/1", "").Body, "•••• has no credit")

	r.API(models.Admin, "POST /flows/held/pause", `{"reason": "until ana@example.com answers"}`)
	r.Act(models.Support, other, "assign", `{"owner": "ops@example.com", "reason": "Luis Vidal (luis@example.com) is Sra. Muñoz's son"}`, 200)
	r.API(models.Support, "POST /bulk-actions", `{"action": "discard", "filter": {"system": "erp"}, "reason": "Ana Muñoz has cancelled"}`)
	r.Await("the bulk action", func() bool { return r.Count("bulk_actions WHERE state = 'done'") == 1 })

	erase(r, "order:1", "as Ana Muñoz asked")
	Equal(t, "tables with her name or address", r.Holders("Muñoz")+r.Holders("ana@example"), "")
	Equal(t, "quotes in her order's story", strings.Contains(r.API(models.Support, "GET /trace?q=A-1", "").Body, "Zubizarreta"), false)
	Contains(t, "the bulk action", r.API(models.Support, "GET /bulk-actions/1", "").Body, "•••• has cancelled")
	Equal(t, "what was written of another", r.Count("audit_records WHERE starts_with(reason, 'Luis Vidal (luis@example.com) is')"), 1)
}

const byPhone = `
owner: ops@example.com
sources:
  shop: {provider: hmac, secrets: [{value: '${SECRET}'}], event: {entity: 'customer:\(.telf)', aliases: [.telf, .number]}}
systems: {erp: {url: '${ERP}'}}
flows: {customers: {source: shop, steps: [{name: put, system: erp, method: PUT, path: /customers}]}}
reconciliations:
  customers:
    entity: customer:\($key)
    truth: &side {system: erp, list: {path: /customers, items: '.[]'}, get: {path: '/customers/\($key)', found: .}, key: .telf, fields: {debt: .debt}}
    copy: *side
`

func TestAPhoneThatNamesAnEntityIsMaskedAndErased(t *testing.T) {
	r := New(t)
	const phone = "685965846"
	r.System("ERP", func(c Call) Reply {
		if c.Method == "PUT" {
			return Reply{Status: 422}
		}
		return JSON(`[]`)
	})
	r.Start(byPhone)
	letter := r.Parks(r.Send(`{"id": "`+phone+`-1", "type": "changed", "telf": "`+phone+`", "number": "700100200"}`), models.Refused)
	r.API(models.Support, "POST /reconciliations/customers/runs", `{"key": "`+phone+`"}`)
	r.Await("the run", func() bool { return r.Count("runs WHERE tidied") == 1 })

	places := []string{r.Logs()}
	for _, path := range []string{"/events", "/events/ev_1", "/dead-letters", "/trace?q=" + phone, "/runs/1"} {
		places = append(places, r.API(models.Support, "GET "+path, "").Body)
	}
	shown := strings.Join(places, "\n")
	Contains(t, "what is shown", shown, `"entity":"customer:••••"`, `"key":"••••-1"`, "700100200")
	Equal(t, "the phone is shown", strings.Contains(shown, phone), false)

	r.Act(models.Support, letter, "discard", `{"reason": "x"}`, 200)
	r.Exec(`INSERT INTO uploads (reconciliation, name, content, author) VALUES ('customers', 'a.csv', ?, ''), ('customers', 'b.csv', 'telf', '')`, "telf\n"+phone)
	erase(r, "customer:"+phone, "request 12")
	Equal(t, "tables with the phone", r.Holders(phone), "")
	Equal(t, "files that list nobody", r.Count("uploads"), 1)
}
