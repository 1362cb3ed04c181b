package reconcile_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"relevo/internal/desk/reconcile"
	"relevo/models"
	. "relevo/test/apptest"
)

func TestARunFindsEachKindOfDifference(t *testing.T) {
	w := newWorld(t, 12)
	w.erp.remove("2")
	w.erp.setTotal("4", "12.50")
	w.erp.edit("5", func(o *order) { o.Currency = "USD" })
	w.erp.setTotal("6", "10.0")
	w.erp.add(newOrder(7), newOrder(99))
	run := w.run()

	found := w.pending("missing 2, different 4, different 5, duplicate 7, extra 99")
	var stakes []string
	for _, c := range found {
		stakes = append(stakes, c.Stake.Decimal.StringFixed(2)+" "+c.Currency)
	}
	Equal(t, "the stakes", strings.Join(stakes, ", "), "10.00 EUR, 2.50 EUR, 10.00 EUR, 10.00 EUR, 10.00 EUR")
	Equal(t, "the run's figures", fmt.Sprint(run.Truth.Records, run.Copy.Records, run.Compared, run.Differing, run.Truth.Totals), "12 13 13 5 map[EUR:120]")
	Equal(t, "writes", w.erp.writes(), 0)
	w.decide(models.Manager, found[3], "approve", 409) // a duplicate is only reported
	w.decide(models.Manager, found[3], "reject", 200)

	listed := w.API(models.Support, "GET /corrections?kind=missing", "").Body
	Contains(t, "the API's list", listed, `"entity":"order:2"`, `{"field":"total","truth":"10.00","copy":null}`, `{"field":"name","truth":"••••"`)
	w.Await("the working rows to go", func() bool { return w.Count("listed_records")+w.Count("suspects") == 0 })
}

func TestAmountsThatOnlyLookDifferent(t *testing.T) {
	w := newWorld(t, 0, "      system: erp\n    compare:", `      system: erp
      fields: {total: 'if .currency == "USD" then (.total | tonumber) * 0.01 else .currency as $c | .total | from_minor($c) end', currency: .currency, name: .name}
    compare:`, "{as: money}", `{as: money, tolerance: "0.01"}`)
	for id, totals := range [][3]string{{"100.1", "10010", "EUR"}, {"19.99", "1999", "USD"}, {"500", "500", "JPY"}, {"1.00", "101", "EUR"}, {"1.00", "102", "EUR"}} {
		o := newOrder(id)
		o.Total, o.Currency = totals[0], totals[2]
		w.shop.add(o)
		o.Total = totals[1]
		w.erp.add(o)
	}
	w.run()
	w.pending("different 4")
}

func TestASideThatFailsProposesNothing(t *testing.T) {
	t.Parallel()
	listing := func(c Call) bool { return c.URL.Path == "/orders" }
	for name, c := range map[string]struct {
		fault  func(Call, Reply) Reply
		reason string
	}{
		"empty in an outage": {func(Call, Reply) Reply { return JSON(`{"items": []}`) }, "side_empty"},
		"fails on page 3": {func(c Call, good Reply) Reply {
			return map[bool]Reply{true: {Status: 500}, false: good}[c.URL.Query().Get("cursor") == "8"]
		}, "page=3 side=erp after server_failed"},
		"renames its list":  {func(_ Call, good Reply) Reply { return JSON(strings.Replace(good.Body, "items", "rows", 1)) }, "expression=.items[]"},
		"renames its key":   {func(_ Call, good Reply) Reply { return JSON(strings.ReplaceAll(good.Body, `"id"`, `"ref"`)) }, "expression=.id"},
		"spells its totals": {func(_ Call, good Reply) Reply { return JSON(strings.ReplaceAll(good.Body, "10.00", "ten")) }, "field=total"},
		"goes down after its first page": {func(c Call, good Reply) Reply {
			return map[bool]Reply{true: good, false: JSON(`{"items": []}`)}[listing(c) && c.Count == 1]
		}, "gets_find_nothing"},
		"a cursor that repeats": {func(c Call, _ Reply) Reply {
			return asJSON(map[string]any{"items": []order{newOrder(c.Count % 5)}, "next": c.Count})
		}, "listing_endless"},
		"empty pages for ever": {func(c Call, _ Reply) Reply { return asJSON(map[string]any{"items": []order{}, "next": c.Count}) }, "listing_endless"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 30)
			w.erp.setTotal("1", "5.00")
			w.erp.Answer(func(call Call) Reply { return c.fault(call, w.erp.serve(call)) })
			Contains(t, "the reason", w.runWith("", models.RunInconclusive).Reason.Error(), c.reason)
			Equal(t, "corrections and alerts", [2]int{w.Count("corrections"), w.Count("alerts WHERE kind = 'run_inconclusive'")}, [2]int{0, 1})

			w.erp.Answer(w.erp.serve)
			w.run()
			w.pending("different 1")
			Equal(t, "alerts that still fire", w.Count("alerts WHERE kind = 'run_inconclusive' AND state = 'firing'"), 0)
		})
	}
}

func TestRowsThatMoveBetweenPagesAreNoDifference(t *testing.T) {
	w := newWorld(t, 14)
	w.erp.Answer(func(c Call) Reply {
		if c.URL.Path == "/orders" { // so that some are listed twice, and some never
			w.erp.change(func(all []order) []order {
				slices.Reverse(all)
				return all
			})
		}
		return w.erp.serve(c)
	})
	Equal(t, "some were suspected", w.run().Suspects > 0, true)
	w.pending("")
}

func TestWhatIsInTransitIsCarriedOver(t *testing.T) {
	w := newWorld(t, 3)
	fresh := newOrder(10)
	fresh.UpdatedAt = ago(time.Minute)
	w.shop.add(fresh, newOrder(11))
	w.erp.Answer(func(c Call) Reply {
		if c.Method == "POST" {
			return Reply{Status: 429}
		}
		return w.erp.serve(c)
	})
	w.Reload(strings.Replace(w.settings, "retry: {first: 10ms}, settle", "retry: {first: 1h}, settle", 1))
	w.webhook("11")
	Equal(t, "in transit", w.run().InTransit, 2)
	w.pending("")

	// By the next run it has left the window, and is looked at all the same.
	w.shop.edit("10", func(o *order) { o.UpdatedAt = ago(100 * time.Hour) })
	w.run()
	w.pending("missing 10")
}

func TestAnOldOrderThatOnlyOneSideListsIsFoundByGet(t *testing.T) {
	w := newWorld(t, 3)
	for _, id := range []string{"1", "2"} {
		w.erp.edit(id, func(o *order) { o.UpdatedAt = ago(1000 * time.Hour) })
	}
	w.shop.setTotal("2", "11.00")
	w.run()
	w.pending("different 2")
}

func TestWhenAndSinceLeaveRecordsOut(t *testing.T) {
	w := newWorld(t, 3, "      key: .id\n", "      key: .id\n      when: .total != \"0\"\n", "    truth:", "    since: "+ago(2*time.Hour)+"\n    truth:")
	w.shop.setTotal("1", "0") // a draft, which is no extra in the ERP
	old, cancelled := newOrder(8), newOrder(2)
	old.UpdatedAt, cancelled.Total = ago(3*time.Hour), "0"
	w.shop.add(old)
	w.erp.add(cancelled) // and so no duplicate
	w.shop.Answer(func(c Call) Reply {
		c.URL.RawQuery = "cursor=" + c.URL.Query().Get("cursor") // it ignores the window
		return w.shop.serve(c)
	})
	w.run()
	w.pending("")
}

func TestMatchingSummariesSpareTheListings(t *testing.T) {
	w := newWorld(t, 3, "      key: .id\n", "      key: .id\n      summary: {path: /orders/summary, count: .count, updated_at: .last}\n")
	pages := func() int { return len(w.erp.Calls("GET /orders")) - len(w.erp.Calls("GET /orders/")) }
	w.run()
	Equal(t, "the second run's reason", w.run().Reason.Code, models.SummariesMatch)
	Equal(t, "pages listed", pages(), 1)

	w.erp.setTotal("1", "5.00") // which the summary does not show
	w.Exec("UPDATE runs SET started_at = started_at - interval '25 hours'")
	w.run()
	w.pending("different 1")
	w.erp.remove("2")
	w.run()
	w.pending("different 1, missing 2")
}

func TestTheWindowLeavesNoGap(t *testing.T) {
	w := newWorld(t, 1)
	w.run()
	w.Exec("UPDATE runs SET started_at = now() - interval '10 days'")
	lost := newOrder(5)
	lost.UpdatedAt = ago(9 * 24 * time.Hour)
	w.shop.add(lost)
	w.runWith(`{"from": "`+ago(2*time.Hour)+`"}`, models.RunComplete) // a narrow run moves nothing on
	w.pending("")
	w.run()
	w.pending("missing 5")
}

func TestLaterRunsRefreshCloseAndRemember(t *testing.T) {
	w := newWorld(t, 4)
	for _, id := range []string{"1", "2", "3"} {
		w.erp.setTotal(id, "5.00")
	}
	w.run()
	first := w.pending("different 1, different 2, different 3")
	w.erp.setTotal("1", "6.00")
	w.erp.setTotal("2", "10.00")
	w.decide(models.Support, first[2], "reject", 403)
	w.decide(models.Manager, first[2], "reject", 200)

	w.run()
	refreshed := w.pending("different 1")[0]
	Equal(t, "the refreshed one", fmt.Sprint(refreshed.ID, *refreshed.Differences[0].Copy), fmt.Sprint(first[0].ID, "6.00"))
	Equal(t, "the obsolete one", w.corrections(models.Obsolete)[0].Key, "2")
	Equal(t, "approving what was seen before", w.API(models.Manager, fmt.Sprintf("POST /corrections/%d/approve", refreshed.ID),
		fmt.Sprintf(`{"version": "%x"}`, first[0].Seen[:6])).Status, 409)

	w.erp.setTotal("3", "7.00")
	w.runWith(`{"key": 3}`, models.RunComplete)
	w.pending("different 1, different 3")
}

func TestOtherWaysToList(t *testing.T) {
	t.Parallel()
	const byCursor = `list: {path: /orders, query: {since: \($from), cursor: \($cursor)}, items: '.items[]', next: .next}`
	page := func(b *books, c Call) []order {
		n, _ := strconv.Atoi(c.URL.Query().Get("page") + strings.Trim(c.Text[max(0, strings.Index(c.Text, "<Page>")):max(0, strings.Index(c.Text, "</Page>"))], "<Page>"))
		all := b.where(func(order) bool { return true })
		return all[min((max(n, 1)-1)*pageSize, len(all)):min(max(n, 1)*pageSize, len(all))]
	}
	linked := func(origin string) func(*books, Call) Reply {
		return func(b *books, c Call) Reply {
			reply := asJSON(page(b, c))
			if len(page(b, c)) == pageSize {
				reply.Headers = map[string]string{"Link": fmt.Sprintf(`<%s/orders?page=%d>; rel="next"`, origin, c.Count+1)}
			}
			return reply
		}
	}
	for name, c := range map[string]struct {
		list   string
		answer func(*books, Call) Reply
		state  models.RunState
	}{
		"page numbers":     {`list: {path: '/orders?page=\($page)', items: .}`, func(b *books, c Call) Reply { return asJSON(page(b, c)) }, models.RunComplete},
		"links":            {`list: {path: /orders, items: '.[]', next_url: $links.next}`, linked(""), models.RunComplete},
		"a link elsewhere": {`list: {path: /orders, items: '.[]', next_url: $links.next}`, linked("https://other.invalid"), models.RunInconclusive},
		"SOAP": {`list: {path: /orders, soap: {body: '<List><Page>\($page)</Page></List>'}, items: '.Orders.Order? // []'}`, func(b *books, c Call) Reply {
			var rows strings.Builder
			for _, o := range page(b, c) {
				fmt.Fprintf(&rows, "<Order><id>%s</id><total>%s</total><currency>EUR</currency><name>%s</name></Order>", o.ID, o.Total, o.Name)
			}
			return JSON(`<Envelope><Body><Orders>` + rows.String() + `</Orders></Body></Envelope>`)
		}, models.RunComplete},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 9, byCursor, c.list)
			for _, b := range []*books{w.shop, w.erp} {
				b.Answer(func(call Call) Reply {
					if call.URL.Path == "/orders" {
						return c.answer(b, call)
					}
					return b.serve(call)
				})
			}
			w.erp.setTotal("9", "1.00")
			if run := w.runWith("", c.state); c.state == models.RunComplete {
				Equal(t, "records listed", run.Copy.Records, 9)
				w.pending("different 9")
			}
		})
	}
}

func TestARunCanBeCancelledAndGoesOnAfterARestart(t *testing.T) {
	w := newWorld(t, 10)
	w.erp.remove("10")
	w.erp.Answer(w.Hang)
	id := w.begin(w.API(models.Support, "POST /reconciliations/orders/runs", ""))
	Equal(t, "a second run", w.API(models.Support, "POST /reconciliations/orders/runs", "").Status, 409)
	w.erp.AwaitCalls(1)
	Equal(t, "cancelling", w.API(models.Support, fmt.Sprintf("POST /runs/%d/cancel", id), "").Status, 200)
	w.ended(id, models.RunCancelled)

	id = w.begin(w.API(models.Support, "POST /reconciliations/orders/runs", ""))
	w.erp.AwaitCalls(2)
	listed := len(w.shop.Calls(""))
	w.Must(w.Node.Stop())
	w.erp.Answer(w.erp.serve)
	w.Node = w.Start(w.settings)
	w.ended(id, models.RunComplete)
	w.pending("missing 10")
	Equal(t, "calls to the shop after the restart", len(w.shop.Calls(""))-listed, 1)
}

func TestAScheduleStartsOneRunAcrossNodes(t *testing.T) {
	w := newWorld(t, 1, "    truth:", "    schedule: 0 3 29 2 *\n    truth:")
	nodes := []*reconcile.Service{w.Node.Reconcile(w.DB), w.Start(w.settings).Reconcile(w.DB)}
	w.noFailure(nodes[0].StartScheduled(t.Context(), nil))
	Equal(t, "runs before their time", w.Count("runs"), 0)
	w.Exec("UPDATE schedules SET due_at = now()")
	var workers sync.WaitGroup
	for n := range 8 {
		workers.Go(func() { w.noFailure(nodes[n%2].StartScheduled(t.Context(), nil)) })
	}
	workers.Wait()
	w.ended(1, models.RunComplete)
	Equal(t, "runs, and schedules at 03:00 in Madrid", [2]int{w.Count("runs"), w.Count("schedules WHERE due_at::time = '02:00'")}, [2]int{1, 1})
}

func TestAScheduleThatIsReloadedKeepsItsTime(t *testing.T) {
	w := newWorld(t, 1)
	w.Reload(strings.Replace(w.settings, "    truth:", "    schedule: '@every 2s'\n    truth:", 1))
	began := time.Now()
	w.Await("two runs", func() bool { return w.Count("runs WHERE state = 'complete'") >= 2 })
	Equal(t, "they were on time", time.Since(began) < 15*time.Second, true)
}

func TestARunKeepsToASystemsLimits(t *testing.T) {
	w := newWorld(t, 40, "settle: 0s", "settle: 0s, rate: 20/s")
	w.erp.Answer(func(c Call) Reply {
		if c.Count == 2 {
			return Reply{Status: 429, Headers: map[string]string{"Retry-After": "0.5"}}
		}
		return w.erp.serve(c)
	})
	w.run()
	calls := w.erp.Calls("")
	Equal(t, "it waited as it was asked", calls[2].At.Sub(calls[1].At) >= 500*time.Millisecond, true)
	Equal(t, "it kept to the rate", calls[10].At.Sub(calls[1].At) >= 500*time.Millisecond+8*50*time.Millisecond-20*time.Millisecond, true)
}
