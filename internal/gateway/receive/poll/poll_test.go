package poll_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/receive"
	"relevo/internal/ops/retention"
	"relevo/models"
	. "relevo/test/apptest"
)

func TestEachChangeIsOneEvent(t *testing.T) {
	w := newWorld(t)
	at := ago(time.Hour)
	w.erp.set(1, "open", at)
	w.Start(settings)
	for _, status := range []string{"open", "paid", "paid", "open", "paid"} {
		w.erp.set(1, status, at) // all in one second
		w.poll()
	}
	Equal(t, "the shop's writes", w.shop.writes(), "1 open, 1 paid, 1 open, 1 paid")
	calls := w.erp.Calls("GET")
	Equal(t, "where the last pass began", calls[len(calls)-1].URL.Query().Get("since"), at.Add(-5*time.Minute).UTC().Format(time.RFC3339))

	Equal(t, "a webhook", w.Do(http.MethodPost, w.Node.Address+"/hooks/orders", nil, []byte(`{"id": 1}`)).Status, http.StatusNotFound)
	source := w.Node.Config().Sources["orders"]
	trials, _ := receive.Try(source, w.Sign(w.Node, "orders", receive.Pasted{Body: []byte(`{"id": 7, "status": "new"}`)}), flow.Script{})
	Equal(t, "a trial", trials[0].Event.Type+" "+trials[0].FlowTrials[0].Calls[0].Message.Target, "changed /orders/7")
}

func TestItRunsByItselfAndWaitsOutAPause(t *testing.T) {
	w := newWorld(t)
	w.Start(edited("key: .id", "key: .id\n      every: 1s"))
	w.Await("the first pass", func() bool { return w.Count("passes WHERE state = 'done'") > 0 })
	w.Must(queue.Pause(t.Context(), w.DB, w.Node.Config(), queue.Itself, models.PauseSource, "orders", ""))
	w.Await("a pass to be overdue", func() bool { return w.Count("polls WHERE due_at < now() - interval '300 ms'") == 1 })
	asked := len(w.erp.Calls(""))
	w.erp.set(1, "open", ago(0))
	w.Exec(`UPDATE polls SET due_at = now() - interval '1 hour'`)
	w.Await("the poll to see that it is held", func() bool { return w.Count("polls WHERE due_at > now() - interval '1 minute'") == 1 })
	Equal(t, "requests during the pause", len(w.erp.Calls("")), asked)

	w.Must(queue.Resume(t.Context(), w.DB, queue.Itself, models.PauseSource, "orders", ""))
	w.shop.AwaitCalls(1)
	Equal(t, "the shop's writes", w.shop.writes(), "1 open")
}

func TestANewPollTakesOnlyWhatChangesFromThenOnThoughTheClockIsBehind(t *testing.T) {
	w := newWorld(t)
	w.erp.set(1, "open", ago(3*time.Hour+time.Minute))
	w.erp.set(2, "open", ago(3*time.Hour+time.Minute))
	w.Start(edited(noSince, ""))
	Equal(t, "new in the first pass", w.poll().New, 0)

	w.erp.set(2, "paid", ago(3*time.Hour))
	w.poll()
	w.erp.set(3, "open", ago(3*time.Hour))
	w.poll()
	Equal(t, "the shop's writes", w.shop.writes(), "2 paid, 3 open")

	w.Reload(settings)
	w.poll()
	Equal(t, "with an earlier since", w.shop.writes(), "2 paid, 3 open, 1 open")
}

func TestADateInTheFutureMovesNothing(t *testing.T) {
	w := newWorld(t)
	w.erp.set(1, "open", time.Now().AddDate(70, 0, 0))
	w.erp.set(2, "open", ago(time.Hour))
	w.Start(settings)
	w.poll()
	w.erp.set(1, "paid", ago(time.Hour))
	w.erp.set(3, "open", ago(time.Hour))
	w.poll()
	Equal(t, "the shop", w.shop.get(1).Status+" "+w.shop.get(3).Status, "paid open")
}

func TestAnOlderVersionDoesNotOverwriteANewer(t *testing.T) {
	w := newWorld(t)
	at := ago(time.Hour)
	w.Start(edited("event: {", "event: {sequence: .updated, "))
	for _, version := range []order{{Status: "open", at: at}, {Status: "sent", at: at.Add(2 * time.Second)},
		{Status: "open", at: at}, {Status: "paid", at: at.Add(time.Second)}, {Status: "paid", at: at.Add(time.Second)},
		{Status: "sent", at: at.Add(2 * time.Second)}} {
		w.erp.set(1, version.Status, version.at)
		w.poll()
	}
	Equal(t, "the shop's writes", w.shop.writes(), "1 open, 1 sent")
	Equal(t, "letters for the version that came late", w.Count("dead_letters WHERE cause = 'out_of_order'"), 1)
}

// Each request moves the oldest order to the end, so that every sweep from the first page skips the same ones.
func TestAListThatNeverStopsChangingIsReadWhole(t *testing.T) {
	w := newWorld(t)
	w.fill(200)
	oldest := 0
	w.erp.listed = func(int) { oldest++; w.erp.put(1+(oldest-1)%60, fmt.Sprint("touched ", oldest), time.Now()) }
	w.Start(settings)
	w.poll()
	writes := ", " + w.shop.writes()
	for id := 61; id <= 200; id++ {
		Equal(t, fmt.Sprint("writes of order ", id), strings.Count(writes, fmt.Sprintf(", %d open", id)), 1)
	}
	Equal(t, "polls whose place has moved", w.Count("polls WHERE place > now() - interval '2 hours'"), 1)
}

func TestAFailureKeepsThePlaceAndTellsOfItself(t *testing.T) {
	w := newWorld(t)
	w.fill(12)
	w.erp.Answer(func(c Call) Reply {
		if c.URL.Query().Get("page") == "2" {
			return Reply{Status: 403, Body: `{"message": "The licence of ana@example.com has expired"}`}
		}
		return w.erp.serve(c)
	})
	w.Start(settings)
	failed := w.ended(w.begin("orders", ""))
	Equal(t, "the pass", fmt.Sprint(failed.State, " ", failed.New), "failed 5")
	Equal(t, "polls with a place", w.Count("polls WHERE place IS NOT NULL"), 0)
	w.Must(w.Node.Alerts.Check(t.Context()))
	alerts := w.API(models.Support, "GET /alerts?kind=poll_failing&state=firing", "").Body
	Contains(t, "the alert", alerts, `"subject":"orders"`, "has expired")
	Equal(t, "an address in the alert or the logs", strings.Contains(alerts+w.Logs(), "ana@example.com"), false)

	w.erp.Answer(w.erp.serve)
	w.poll()
	w.Must(w.Node.Alerts.Check(t.Context()))
	Equal(t, "writes and open alerts", [2]int{len(w.shop.Calls("")), w.Count("alerts WHERE state <> 'resolved'")}, [2]int{12, 0})
}

func TestAPassThatHangsFallsBehind(t *testing.T) {
	w := newWorld(t)
	w.Start(edited("key: .id", "key: .id\n      every: 1h"))
	w.Await("the first pass", func() bool { return w.Count("passes WHERE state = 'done'") == 1 })
	w.erp.Answer(w.Hang)
	w.begin("orders", "")
	w.erp.AwaitCalls(2)
	w.Exec(`UPDATE polls SET due_at = now() - interval '20 minutes'`)
	w.Must(w.Node.Alerts.Check(t.Context()))
	Contains(t, "the alert", w.API(models.Support, "GET /alerts?kind=poll_failing", "").Body, "due for 20 minutes")
}

func TestAPageThatIsTooLongForOneCommitIsStoredWhole(t *testing.T) {
	w := newWorld(t)
	w.erp.size = receive.MaxBatch + 10
	w.fill(w.erp.size + 1)
	w.Start(edited("source: orders", "source: orders\n    types: [none]"))
	first := w.poll()
	Equal(t, "read, new and stored", [3]int{first.Read, first.New, w.Count("events")}, [3]int{1011, 1011, 1011})
}

func TestAnEmptyListIsNoFailureButAMissingOneIs(t *testing.T) {
	w := newWorld(t)
	w.Start(settings)
	for _, c := range []struct {
		reply Reply
		state string
	}{
		{JSON(`{"items": null}`), "done"}, {JSON(`[]`), "done"}, {Reply{Status: 204}, "done"},
		{JSON(`{"orders": [{"id": 1}]}`), "failed"}, {JSON(`{"message": "closed today"}`), "failed"}, {Reply{Status: 404, Body: `{"error": "no route"}`}, "failed"},
	} {
		w.erp.Answer(Always(c.reply))
		Equal(t, fmt.Sprint("after ", c.reply.Status, c.reply.Body), w.ended(w.begin("orders", "")).State, c.state)
	}
}

func TestARecordThatCannotBeReadIsSetAsideOnce(t *testing.T) {
	w := newWorld(t)
	w.erp.Answer(Always(JSON(`{"items": [{"status": "no id"}, {"id": 2, "updated": "soon"}, {"id": 3, "status": "a"}, {"id": 3, "status": "b"}, {"id": 4, "status": "open"}]}`)))
	w.Start(edited(`, page: \($page)`, ""))
	Equal(t, "new", w.poll().New, 5)
	Equal(t, "new the next time", w.poll().New, 0)
	Equal(t, "letters and writes", [2]int{w.Count("dead_letters WHERE cause = 'invalid_event'"), len(w.shop.Calls(""))}, [2]int{3, 2})
}

func TestNeitherAnEditNorAPurgeMakesARecordNew(t *testing.T) {
	w := newWorld(t)
	for id := 1; id <= 7; id++ {
		w.erp.set(id, "open", ago(time.Hour))
	}
	w.Start(settings)
	Equal(t, "read and new", fmt.Sprint(w.poll().Read, len(w.shop.Calls(""))), "7 7")

	_, err := retention.Erase(t.Context(), w.DB, w.Node.Config(), w.Node.Key, queue.Itself, "order:1", "asked")
	w.Must(err)
	w.Exec(`UPDATE stored_events SET received_at = received_at - interval '10 years'`)
	w.Exec(`UPDATE stored_records SET created_at = created_at - interval '10 years'`)
	w.Await("the purge", func() bool {
		w.Exec(`DELETE FROM sweeps`)
		_, err := retention.Purge(t.Context(), w.DB, w.Node.Config())
		return err == nil && w.Count("stored_records") == 0
	})
	text := settings
	for _, edit := range [][]string{
		{"key: .id", "key: .id"}, {"key: .id", `key: '"order-\(.id)"'`}, {".items[]", ".items[] | .extra = 1"}, {"event: {", "event: {ignore: [.status], "},
		{"  orders:\n", "  pedidos:\n    was: orders\n", "source: orders", "source: pedidos"},
	} {
		text = strings.NewReplacer(edit...).Replace(text)
		w.Reload(text)
		for name := range w.Node.Config().Sources {
			Equal(t, "new after "+edit[1], w.pollOf(name, "").New, 0)
		}
	}
	w.erp.set(1, "paid", ago(time.Minute)) // the status is ignored by now, so the date must differ
	Equal(t, "new after a change", w.pollOf("pedidos", "").New, 1)
}

func TestAListWithNoDatesIsReadWholeEachTime(t *testing.T) {
	w := newWorld(t)
	w.fill(8)
	w.Start(edited("      updated_at: .updated\n", "", noSince, ""))
	Equal(t, "new", w.poll().New, 8)
	w.erp.set(1, "paid", ago(1000*time.Hour))
	again := w.poll()
	Equal(t, "read, new and the shop", fmt.Sprint(again.Read, again.New, w.shop.get(1).Status), "8 1paid")
}

func TestAfterARestoreARecordWithNoDateMayHaveBeenDelivered(t *testing.T) {
	w := newWorld(t)
	w.Start(edited("      updated_at: .updated\n", "", "method: PUT", "repeatable: false"))
	w.poll()
	w.erp.set(1, "open", ago(0))
	w.Exec(`INSERT INTO gaps VALUES ('shop', now(), now())`)
	w.poll()
	w.erp.set(2, "open", ago(0))
	w.poll()
	Equal(t, "the shop's writes", w.shop.writes(), "2 open")
	Equal(t, "letters in doubt", w.Count("dead_letters WHERE cause = 'outcome_unknown'"), 1)
}

func TestAReconciliationRepairsThroughAPolledSourcesFlow(t *testing.T) {
	w := newWorld(t)
	w.erp.set(1, "open", ago(time.Hour))
	w.erp.set(2, "paid", ago(time.Hour))
	w.shop.set(1, "open", ago(time.Hour))
	w.shop.set(2, "open", ago(time.Hour))
	w.Start(settings + `
reconciliations:
  orders:
    truth: &side
      system: erp
      list: {path: /orders, query: {page: \($page)}, items: '.items[]'}
      get: {path: /orders, query: {page: 1, id: \($key)}, found: .items}
      key: .id
      updated_at: .updated
      fields: {status: .status}
    copy: {<<: *side, system: shop}
    fix: {different: {flow: copy, approval: auto}}`)
	w.API(models.Support, "POST /reconciliations/orders/runs", "")
	w.Await("the repair", func() bool { return w.Count("corrections WHERE state = 'applied'") == 1 })
	Equal(t, "the shop's writes", w.shop.writes(), "2 paid")
}
