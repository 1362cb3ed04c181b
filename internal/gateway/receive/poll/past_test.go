package poll_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
)

func between(from, to time.Time, more string) string {
	return fmt.Sprintf(`{"from": %q, "to": %q%s}`, from.Format(time.RFC3339), to.Format(time.RFC3339), more)
}

func TestThePastIsPreviewedAndThenDeliveredOnce(t *testing.T) {
	w := newWorld(t)
	w.fill(20)
	w.Start(edited(noSince, ""))
	w.poll()
	from, to := w.erp.get(3).at, w.erp.get(14).at

	Equal(t, "a part", w.pollOf("orders", between(from, w.erp.get(4).at, "")).New, 2)
	preview := w.pollOf("orders", between(from, to, `, "preview": true`))
	Equal(t, "the preview", fmt.Sprint(preview.Read, preview.New, preview.Forecast.Flows, len(w.shop.Calls(""))), "12 10 map[copy:10] 2")
	past := w.pollOf("orders", between(from, to, ""))
	Equal(t, "read, new and writes", [3]int{past.Read, past.New, len(w.shop.Calls(""))}, [3]int{12, 10, 12})
	Equal(t, "new in a pass after it", w.poll().New, 0)
	Equal(t, "audited", w.Count("audit_records WHERE action = 'source.poll_past' AND subject LIKE 'orders 20%'"), 2)

	for body, status := range map[string]int{between(to, from, ""): 422, `{"to": "2027-01-01"}`: 422, `{"from": "last month"}`: 422} {
		w.call(models.Manager, "POST /sources/orders/polls", body, status)
	}
	w.call(models.Support, "POST /sources/orders/polls", between(from, to, ""), http.StatusForbidden)
	w.call(models.Support, "POST /sources/nobody/polls", "", http.StatusNotFound)
	w.call(models.Support, "POST /polls/"+past.ID+"/cancel", "", http.StatusConflict)
}

func TestACancelledReadingStoresNoMore(t *testing.T) {
	w := newWorld(t)
	w.fill(20)
	w.Start(edited(noSince, ""))
	cancelled := make(chan struct{})
	w.erp.Answer(func(c Call) Reply {
		if c.URL.Query().Get("page") == "2" {
			<-cancelled
		}
		return w.erp.serve(c)
	})
	past := w.begin("orders", `{"from": "2020-01-01"}`)
	w.erp.AwaitCalls(2)
	w.call(models.Manager, "POST /sources/orders/polls", `{"from": "2020-01-01"}`, http.StatusConflict)
	Equal(t, "its state", w.call(models.Support, "POST /polls/"+past.ID+"/cancel", "", http.StatusOK).State, "cancelled")
	close(cancelled)
	w.poll()
	Equal(t, "new and writes", [2]int{w.ended(past).New, len(w.shop.Calls(""))}, [2]int{5, 5})
}

func TestThePastGoesBehindLiveEvents(t *testing.T) {
	w := newWorld(t)
	w.fill(30)
	w.Start(edited(noSince, "", "'${SHOP}'", "'${SHOP}', concurrency: 1"))
	w.poll()
	released := make(chan struct{})
	w.shop.Answer(func(c Call) Reply { <-released; return w.shop.serve(c) })
	w.ended(w.begin("orders", `{"from": "2020-01-01"}`))
	w.shop.AwaitCalls(1)
	w.erp.set(31, "live", ago(0))
	w.ended(w.begin("orders", ""))
	close(released)
	w.Settle()
	writes := strings.Split(w.shop.writes(), ", ")
	Equal(t, "the second of the writes", fmt.Sprint(writes[1], " of ", len(writes)), "31 live of 31")
}
