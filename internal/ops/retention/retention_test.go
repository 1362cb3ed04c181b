package retention_test

import (
	"fmt"
	"testing"

	"relevo/internal/desk/health"
	"relevo/internal/ops/retention"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const shop = Shop + `      search: [.order.email]
systems: {erp: {url: '${ERP}'}}
flows:
  orders:
    source: shop
    types: [created]
    steps: [{name: create, system: erp, path: '/orders/\(.order.id)', once: 'order:\(.order.id)', repeatable: false, reference: .id}]
  held: {source: shop, types: [held], steps: [{name: note, system: erp, path: /notes, repeatable: true}]}
`

// The ERP refuses order 2 and 3, and loses its answer to order 4.
func start(t *testing.T) (*Rig, *System) {
	t.Helper()
	r := New(t)
	erp := r.System("ERP", func(c Call) Reply {
		switch c.URL.Path {
		case "/orders/2", "/orders/3":
			return Reply{Status: 422, Body: `{"error": "no credit", "name": "Ana Muñoz"}`}
		case "/orders/4":
			return Reply{Cut: true}
		}
		return JSON(`{"id": "SO-1", "customer_id": 7, "status": "on hold", "greeting": "Dear Mrs Muñoz", "email": "ana@example.com"}`)
	})
	r.Must(r.Start(shop).Jobs.Stop(t.Context())) // so that only the test purges
	return r, erp
}

// purgeAt makes all that is stored so many days old, and purges.
func purgeAt(r *Rig, days int) {
	r.T.Helper()
	then := fmt.Sprintf("now() - interval '%d days'", days)
	r.Exec("UPDATE events SET received_at = " + then)
	r.Exec("UPDATE idempotency_records SET repeated_at = NULL, created_at = " + then)
	r.Exec("DELETE FROM sweeps") // so that none is resting
	for more := true; more; {
		var err error
		more, err = retention.Purge(r.T.Context(), r.DB, r.Node.Config())
		r.Must(err)
	}
}

func entities(r *Rig, from string) (all string) {
	r.Must(r.DB.Raw("SELECT coalesce(string_agg(entity, ' ' ORDER BY entity), '') FROM " + from).Scan(&all).Error)
	return all
}

func TestOnlyWhatHasEndedIsPurged(t *testing.T) {
	r, erp := start(t)
	first := r.Send(Order("created", 1, 1))
	open := r.Parks(r.Send(Order("created", 2, 1)), models.Refused)
	r.Act(models.Support, r.Parks(r.Send(Order("created", 3, 1)), models.Refused), "discard", `{"reason": "x"}`, 200)
	r.Act(models.Support, r.Parks(r.Send(Order("created", 4, 1)), models.OutcomeUnknown), "discard", `{"reason": "x"}`, 200)
	r.Ends(first, models.Done)
	r.API(models.Admin, "POST /flows/held/pause", "")
	r.Send(Order("held", 5, 1))
	kept := func() [3]int { return [3]int{r.Count("onces"), r.Count("marks"), r.Count("refs")} }
	before := kept()

	purgeAt(r, 29)
	Equal(t, "bodies before their time", r.Count("event_bodies"), 5)
	purgeAt(r, 31)
	Equal(t, "bodies", entities(r, "events JOIN event_bodies ON id = event_id"), "order:2 order:3 order:4 order:5")
	Equal(t, "requests and answers", [2]int{r.Count("steps WHERE request IS NOT NULL"), r.Count("attempts WHERE status = 200 AND answer IS NOT NULL")}, [2]int{3, 0})
	Equal(t, "an event with no body", r.API(models.Support, "GET /events/"+first, "").Status, 200)

	purgeAt(r, 181)
	Equal(t, "events", entities(r, "events"), "order:2 order:4 order:5")
	for table, parent := range map[string]string{
		"event_bodies": "events WHERE id = event_id", "event_terms": "events WHERE id = event_id", "deliveries": "events WHERE id = event_id",
		"steps": "deliveries WHERE id = delivery_id", "attempts": "steps WHERE id = step_id",
	} {
		Equal(t, "rows left behind in "+table, r.Count(table+" WHERE NOT EXISTS (SELECT FROM "+parent+")"), 0)
	}
	repeat := r.Post("shop", Order("created", 1, 1))
	Equal(t, "the repeat", [2]string{r.Outcome(repeat, 200, "duplicate"), repeat.Events[0].References["erp"]}, [2]string{first, "SO-1"})

	purgeAt(r, 401)
	Equal(t, "keys", r.Count("idempotency_records"), 3)
	Equal(t, "business keys, marks and references", kept(), before)
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	Equal(t, "orders made, even with the key gone", len(erp.Calls("POST /orders/1")), 1)

	erp.Answer(Always(JSON(`{"id": "SO-2"}`)))
	r.Replay(open)
	r.Ends(open.EventID.String(), models.Done)
	Contains(t, "the replay", erp.Calls("POST /orders/2")[1].Text, "Ana Muñoz")
}

func TestAPurgeGoesInBatchesAndPastWhatMustStay(t *testing.T) {
	r, _ := start(t)
	r.Exec(`INSERT INTO events (source, key, key_hash, type, version, entity, entity_key, received_at, correlation_id, outcome)
		SELECT 'shop', n, '', 't', '', n, gen_random_uuid(), now(), '', 'skipped' FROM generate_series(1, 4000) n`)
	r.Exec(`INSERT INTO dead_letters (event_id, source, flow, step, system, entity, entity_key, cause, reason, in_doubt, state, owner, created_at)
		SELECT id, 'shop', '', '', '', entity, entity_key, 'invalid_event', '{}', false, 'open', 'x', now() FROM events ORDER BY id LIMIT 1800`)
	r.Exec(`INSERT INTO stored_records (source, key_hash, fingerprint, event_id, state, repeats, created_at)
		SELECT 'shop', sha256(n::text::bytea), '', n, 'done', 0, now() FROM generate_series(1, 25000) n`)
	purgeAt(r, 401)
	Equal(t, "events and keys", [2]int{r.Count("events"), r.Count("idempotency_records")}, [2]int{1800, 1800})
}

func TestRollingUpChangesNoTotal(t *testing.T) {
	r, _ := start(t)
	r.Exec(`INSERT INTO tallies SELECT date_trunc('minute', now()) - age, 'accepted', 'shop', backend, 10, 0
		FROM generate_series(1, 3) backend, unnest('{0, 1 hour, 30 days}'::interval[]) age`)
	purgeAt(r, 0)
	purgeAt(r, 0)
	totals, err := health.Totals(r.DB)
	r.Must(err)
	Equal(t, "the total", totals.Of(models.TallyAccepted, "shop").Count, 90)
	Equal(t, "rows: three of this minute, and one of an hour ago", r.Count("tallies"), 4)
}

func TestErasureLeavesKeysAndMarks(t *testing.T) {
	r, erp := start(t)
	erase := func(role models.Role, entity string) int {
		return r.API(role, "POST /erasures", `{"entity": "`+entity+`", "reason": "request 12"}`).Status
	}
	first := r.Send(Order("created", 1, 1))
	letter := r.Parks(r.Send(Order("created", 2, 1)), models.Refused)
	r.Ends(first, models.Done)
	Equal(t, "as a manager, unknown, and with an open letter",
		[3]int{erase(models.Manager, "order:1"), erase(models.Admin, "order:9"), erase(models.Admin, "order:2")}, [3]int{403, 422, 409})

	r.Act(models.Support, letter, "discard", `{"reason": "Ana Muñoz cancelled"}`, 200)
	Contains(t, "before, the name is in", r.Holders("Muñoz"), "attempts", "audit_records", "event_bodies", "events", "onces", "steps")
	Equal(t, "erasing", [2]int{erase(models.Admin, "order:1"), erase(models.Admin, "order:2")}, [2]int{200, 200})
	Equal(t, "tables with the name or the address", r.Holders("Muñoz")+r.Holders("ana@example"), "")
	Contains(t, "a search by address", r.API(models.Support, "GET /trace?q=ana@example.com", "").Body, `"items":[]`)
	Contains(t, "a search by number", r.API(models.Support, "GET /trace?q=A-1", "").Body, "order:1")
	r.Act(models.Support, letter, "restore", "", 404)

	r.Outcome(r.Post("shop", Order("created", 1, 1)), 200, "duplicate")
	r.Ends(r.Send(Order("created", 1, 2)), models.Done)
	Equal(t, "orders made, and marks", [2]int{len(erp.Calls("POST /orders/1")), r.Count("marks")}, [2]int{1, 1})
	Equal(t, "the result", keptResult(r), scrubbedResult)
}

func TestOldMinutesAreMergedIntoHours(t *testing.T) {
	r, _ := start(t)
	r.Exec(`INSERT INTO tallies SELECT date_trunc('hour', now()) - interval '5 hours' + n * interval '1 minute', 'accepted', 'shop', n % 2, 1, 10
		FROM generate_series(0, 119) AS n`)
	r.Exec(`INSERT INTO tallies SELECT date_trunc('minute', now()) - n * interval '1 minute', 'accepted', 'till', 0, 1, 10 FROM generate_series(1, 60) AS n`)
	purgeAt(r, 0)
	Equal(t, "hours, old rows and recent rows", [3]int{
		r.Count("tallies WHERE count = 60 AND millis = 600"), r.Count("tallies WHERE subject = 'shop'"), r.Count("tallies WHERE subject = 'till'"),
	}, [3]int{2, 2, 60})
}
