package table_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"relevo/internal/access/audit"
	"relevo/internal/db/paging"
	"relevo/internal/desk/deadletter"
	"relevo/internal/desk/table"
	"relevo/internal/ops/retention"
	"relevo/models"
	. "relevo/test/apptest"
)

func TestOrdersWaitForAValueAndGoOnWhenItIsAdded(t *testing.T) {
	w := newWorld(t)
	w.put("A", "007")
	first, second := w.order("created", 1, "A", "OIL-5L"), w.order("created", 2, " OIL-5L", "SALT")
	w.Parks(first, models.RowMissing)
	w.Parks(second, models.RowMissing)
	Contains(t, "the letters", w.call(http.StatusOK, "GET /dead-letters?cause=value_missing", ""), "has no row for the sku OIL-5L", "SALT")
	Equal(t, "calls", w.erp.Routes(), "")

	w.put("OIL-5L", "44")
	w.Ends(first, models.Done)
	w.Parks(second, models.RowMissing)
	w.call(http.StatusOK, "POST /tables/skus/uploads", "sku;item\nSALT;45\n")
	w.Ends(second, models.Done)
	Equal(t, "bodies", w.erp.Bodies(), `{"lines":["007","44"],"ref":1} {"lines":["44","45"],"ref":2}`)
	Equal(t, "values still awaited", w.Count("awaited_rows"), 0)
	Contains(t, "the trace", w.call(http.StatusOK, "GET /trace?q=A-1", ""), `"value":"OIL-5L","row":{"item":"44","sku":"OIL-5L"}`, "had been added")
}

func TestARowThatHasBeenUsedIsChangedAtOnce(t *testing.T) {
	w := newWorld(t)
	for order, item := range []string{"1", "2", "3"} {
		w.put("A", item)
		w.Ends(w.order("created", order, "A"), models.Done)
	}
	w.API(models.Manager, "DELETE /tables/skus/rows/A", "")
	w.Parks(w.order("created", 9, "A"), models.RowMissing)
	Equal(t, "bodies", w.erp.Bodies(), `{"lines":["1"],"ref":0} {"lines":["2"],"ref":1} {"lines":["3"],"ref":2}`)
}

func TestAnOlderEventIsNotReplayedOverANewerOne(t *testing.T) {
	w := newWorld(t)
	w.put("X", "1")
	older := w.order("created", 1, "Y")
	w.Parks(older, models.RowMissing)
	newer := w.Send(strings.Replace(Order("created", 1, 2), `{"sku": "A"}, {"sku": "B"}, {"sku": "C"}`, `{"sku": "X"}`, 1))
	w.Ends(newer, models.Done)
	w.put("Y", "2")
	w.Settle()
	Equal(t, "bodies", w.erp.Bodies(), `{"lines":["1"],"ref":1}`)
}

func TestNoItemIsSentWhileAnotherLacksItsRow(t *testing.T) {
	w := newWorld(t)
	w.put("A", "1")
	id := w.order("lines", 1, "A", "B")
	w.Parks(id, models.RowMissing)
	Equal(t, "calls", w.erp.Routes(), "")
	w.put("B", "2")
	w.Ends(id, models.Done)
	Equal(t, "bodies", w.erp.Bodies(), `{"item":"1","sku":"A"} {"item":"2","sku":"B"}`)
}

func TestARowThatComesWhileItsOrderIsParkedStrandsNothing(t *testing.T) {
	const orders = 40
	w := newWorld(t)
	w.Token(models.Manager)
	for n := range orders {
		var both sync.WaitGroup
		both.Go(func() { w.API(models.Manager, fmt.Sprint("PUT /tables/skus/rows/K", n), `{"item": "1"}`) })
		w.order("created", n, fmt.Sprint("K", n))
		both.Wait()
	}
	w.erp.AwaitCalls(orders)
	w.Settle()
	Equal(t, "calls", len(w.erp.Calls("")), orders)
}

func TestALetterWhoseJobWasLostIsFoundAgain(t *testing.T) {
	w := newWorld(t)
	id := w.order("created", 1, "A")
	w.Parks(id, models.RowMissing)
	w.Exec(`INSERT INTO table_rows VALUES ('skus', 'A', '{"item": "1"}')`)
	w.Start(settings)
	w.erp.AwaitCalls(1)
}

func TestARequestThatMayHaveBeenAppliedKeepsItsBytes(t *testing.T) {
	for name, c := range map[string]struct {
		reply Reply
		want  string
	}{
		"in doubt":    {Reply{Cut: true}, "old"},
		"not applied": {Reply{Status: http.StatusTooManyRequests}, "new"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.put("A", "old")
			changed := make(chan struct{})
			w.erp.Answer(func(call Call) Reply {
				if call.Count > 1 {
					return Reply{}
				}
				<-changed
				return c.reply
			})
			id := w.order("created", 1, "A")
			w.erp.AwaitCalls(1)
			w.put("A", "new")
			close(changed)
			w.Ends(id, models.Done)
			Contains(t, "the second request", w.erp.Calls("")[1].Text, c.want)
		})
	}
}

func TestATableIsReadTheOtherWayRound(t *testing.T) {
	w := newWorld(t)
	id := w.order("back", 1, "44")
	w.Parks(id, models.RowMissing)
	w.put("OIL", "44")
	w.Ends(id, models.Done)
	Equal(t, "bodies", w.erp.Bodies(), `"OIL"`)

	w.put("ACEITE", "44")
	Equal(t, "the reason", w.Parks(w.order("back", 2, "44"), models.MappingFailed).Reason.Code, models.SeveralRows)
}

func TestAPersonalKeyIsMaskedAndErased(t *testing.T) {
	const email = "ana@example.com"
	w := newWorld(t)
	id := w.order("account", 1, "A")
	w.Parks(id, models.RowMissing)

	desk := table.Desk{DB: w.DB, Key: w.Node.Key, Config: w.Node.Config(), By: models.Actor{Name: "sam", Role: models.Support}}
	awaited, err := desk.Awaited(t.Context(), deadletter.Filter{}, nil)
	w.Must(err)
	w.Must(desk.Supply(t.Context(), awaited[0].Table, awaited[0].Tag, map[string]string{"account": "C-9"}))
	w.Ends(id, models.Done)
	var shown strings.Builder
	shown.WriteString(awaited[0].Shown)
	for _, path := range []string{"/dead-letters?state=all", "/trace?q=A-1", "/tables/customers/rows"} {
		shown.WriteString(w.API(models.Support, "GET "+path, "").Body)
	}
	records, err := audit.List(t.Context(), w.DB, desk.By, audit.Filter{Action: "table"}, paging.Request{Limit: 1})
	w.Must(err)
	shown.WriteString(records.Items[0].Reason)
	Contains(t, "what support sees", shown.String(), "C-9")
	Equal(t, "whether support sees it", strings.Contains(shown.String(), email), false)
	Equal(t, "whether a part finds it", strings.Contains(w.API(models.Support, "GET /tables/customers/rows?q=ana@ex", "").Body, "C-9"), false)
	Contains(t, "what a manager sees", w.rows("customers"), email)

	w.put("ANA", "1")
	w.Ends(w.order("created", 1, "ANA"), models.Done)
	_, err = retention.Erase(t.Context(), w.DB, w.Node.Config(), w.Node.Key, models.Actor{Name: "ada", Role: models.Admin}, "order:1", "asked")
	w.Must(err)
	Equal(t, "the tables that still have it", w.Holders(email), "")
	Contains(t, "another table", w.rows("skus"), `"sku":"ANA"`)
}
