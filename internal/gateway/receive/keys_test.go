package receive_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"relevo/internal/app"
	"relevo/internal/gateway/receive"
	"relevo/models"
	. "relevo/test/apptest"
)

func TestFiftyCopiesOnTwoNodesAreOneEvent(t *testing.T) {
	r, erp := start(t, Shop+toERP)
	nodes := []*app.App{r.Node, r.Start(Shop + toERP)}
	answers := make([]Response, 50)
	var senders sync.WaitGroup
	for i := range answers {
		senders.Go(func() {
			answers[i] = r.Deliver(r.Sign(nodes[i%2], "shop", receive.Pasted{Body: []byte(Order("created", 1, 1))}))
		})
	}
	senders.Wait()
	r.Settle()

	counts := map[string]int{}
	for _, answer := range answers {
		counts[outcomes(answer)]++
		Equal(t, "an answer's id", answer.Events[0].ID, answers[0].Events[0].ID)
	}
	Equal(t, "the answers", fmt.Sprint(counts), "map[200 accepted:1 200 duplicate:49]")
	Equal(t, "events, deliveries and writes", [3]int{r.Count("events"), r.Count("deliveries"), len(erp.Calls(""))}, [3]int{1, 1, 1})
}

func TestARepeatGetsTheFirstResultEvenAfterItsEventIsGone(t *testing.T) {
	r := New(t)
	r.System("ERP", Always(JSON(`{"id": "SO-17"}`)))
	r.Start(strings.Replace(source(plain+", event: {ignore: [.sent_at, '.items[].try']}"), "repeatable", "reference: .id, repeatable", 1))
	id := r.Send(`{"id": 7, "total": 34.50, "sent_at": 1, "items": [{"try": 1}]}`)
	r.Ends(id, models.Done)
	purgeEvents(r)

	repeat := r.Post("shop", "{ \"items\":[{\"try\":2}],\n\"total\":3.45e1, \"id\":7 }")
	Equal(t, "the id", r.Outcome(repeat, 200, "duplicate"), id)
	Equal(t, "the state and the result", repeat.Events[0].State+" "+repeat.Events[0].References["erp"], "done SO-17")
}

func TestTheSameKeyWithOtherDataIsKeptAside(t *testing.T) {
	r, erp := start(t, source(plain))
	r.Ends(r.Send(`{"id": "e1", "total": 1}`), models.Done)
	const other = `{"id": "e1", "total": 2}`
	id := r.Outcome(r.Post("shop", other), 422, "conflict")
	Equal(t, "the id of its retry", r.Outcome(r.Post("shop", other), 422, "conflict"), id)
	letter := r.Parks(id, models.KeyConflict)
	Equal(t, "letters, alerts and writes", [3]int{r.Count("dead_letters"), r.Count("alerts WHERE kind = 'key_conflict'"), len(erp.Calls(""))}, [3]int{1, 1, 1})

	r.Act(models.Support, letter, "replay", "", 409)
	r.Act(models.Manager, letter, "replay", `{"force": true, "reason": "the shop reused the id"}`, 200)
	r.Ends(id, models.Done)
	Equal(t, "the id of a later retry", r.Outcome(r.Post("shop", other), 200, "duplicate"), id)
	Equal(t, "writes in the end", len(erp.Calls("")), 2)
}

func TestKeysThatOnlyLookAlikeAreTwoEvents(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	step := `steps: [{name: create, system: erp, repeatable: false, once: 'order:\(.id)', json: '[.id, .total]'}]`
	r.Start(`{owner: a@example.com, sources: {shop: {` + plain + `}, other: {` + plain + `}}, systems: {erp: {url: '${ERP}'}},
		flows: {a: {source: shop, ` + step + `}, b: {source: other, ` + step + `}}}`)
	for _, sent := range [][2]string{{"shop", "9007199254740993"}, {"shop", "9007199254740992"}, {"other", "9007199254740993"}} {
		r.Ends(r.Outcome(r.Post(sent[0], `{"id": `+sent[1]+`, "total": 34.50}`), 200, "accepted"), models.Done)
	}
	Equal(t, "what was sent", erp.Bodies(), "[9007199254740993,34.50] [9007199254740992,34.50] [9007199254740993,34.50]")
}

func TestOddBytesAreStoredAndHarmNoNeighbour(t *testing.T) {
	r, erp := start(t, source(plain+", event: {aliases: [.id], show: {number: .id}}"))
	bodies := []string{
		`{"id": "a\u0000b", "type": "\u0000", "version": "\u0000"}`, `{"id": "half \ud83d", "note": "\ufffd"}`,
		`{"id": "` + strings.Repeat("0123456789", 1024) + `"}`,
	}
	for n := range 30 {
		bodies = append(bodies, fmt.Sprintf(`{"id": %d}`, n))
	}
	ids := make([]string, len(bodies))
	var senders sync.WaitGroup
	for i, body := range bodies {
		senders.Go(func() {
			if answer := r.Post("shop", body); outcomes(answer) == "200 accepted" {
				ids[i] = answer.Events[0].ID
			}
		})
	}
	senders.Wait()
	for _, id := range ids {
		Equal(t, "the status of "+id, r.API(models.Support, "GET /events/"+id+"?", "").Status, 200)
		r.Ends(id, models.Done)
	}
	Equal(t, "writes", len(erp.Calls("")), len(bodies))
}

func TestARequestThatTheDatabaseRefusesFailsAlone(t *testing.T) {
	r, _ := start(t, source(plain))
	r.Exec("ALTER TABLE stored_events ADD CHECK (key <> '13')")
	var senders sync.WaitGroup
	for n := range 60 {
		senders.Go(func() {
			want := map[bool]string{true: "503", false: "200 accepted"}[n == 13]
			if got := outcomes(r.Post("shop", fmt.Sprintf(`{"id": %d}`, n))); got != want {
				t.Errorf("event %d got %s, want %s", n, got, want)
			}
		})
	}
	senders.Wait()
	Equal(t, "events and records", [2]int{r.Count("events"), r.Count("idempotency_records")}, [2]int{59, 59})
}
