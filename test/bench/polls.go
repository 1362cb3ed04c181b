package main

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	polledPage = 250
	idlePasses = 20
	// statsDelay is how long an idle connection may keep its counts of rows to itself.
	statsDelay = 11 * time.Second
)

// polledSettings send the polled orders to the system that the live ones go to.
var polledSettings = strings.Replace(settings, "systems:", `  listed:
    poll:
      system: erp
      list: {path: /listed, query: {since: \($from), cursor: \($cursor)}, items: '.items[]', next: .next}
      key: .order.id
      updated_at: .updated_at
      since: 2020-01-01
    event:
      entity: listed:\(.order.id)
      aliases: [.order.number]
      show: {number: .order.number, customer: .order.name, amount: .order.total, currency: .order.currency}
systems:`, 1) + `  listed:
    source: listed
    steps:
      - {name: create, system: erp, path: /steps/listed, once: 'create-order:\(.order.id)'}
`

// listChanged lists 2 KB orders that changed a second apart.
func (d *destination) listChanged(count int) {
	start := time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC)
	d.mux.HandleFunc("GET /listed", func(w http.ResponseWriter, r *http.Request) {
		since, _ := time.Parse(time.RFC3339, r.URL.Query().Get("since"))
		first, _ := strconv.Atoi(r.URL.Query().Get("cursor"))
		first = max(first, int(since.Sub(start).Seconds()))
		out, next := []byte(`{"items":[`), "null"
		for id := first; id < min(first+polledPage, count); id++ {
			if id > first {
				out = append(out, ',')
			}
			out = fmt.Appendf(out, `{"updated_at":%q,"order":%s}`, start.Add(time.Duration(id)*time.Second).Format(time.RFC3339), orderObject(int64(id)))
		}
		if first+polledPage < count {
			next = strconv.Itoa(first + polledPage)
		}
		_, _ = w.Write(fmt.Appendf(out, `],"next":%s}`, next)) //nolint:gosec // made-up JSON
	})
}

func (s *site) pollOnce() {
	s.api("POST /sources/listed/polls")
	s.await(func() bool { return s.count("passes WHERE state = 'running'") == 0 })
}

func (s *site) rowsWritten() (rows float64) {
	s.sleep(statsDelay)
	must(s.db.Raw(`SELECT sum(n_tup_ins + n_tup_upd + n_tup_del) FROM pg_stat_user_tables`).Scan(&rows).Error)
	return rows
}

// rowsOfIdlePass takes off what the node writes in as long a time with no pass.
func (s *site) rowsOfIdlePass() float64 {
	start, began := s.rowsWritten(), time.Now()
	for range idlePasses {
		s.pollOnce()
	}
	took, afterPasses := time.Since(began), s.rowsWritten()
	s.sleep(took)
	return (afterPasses - start - (s.rowsWritten() - afterPasses)) / idlePasses
}

func polls(b *bench) {
	count := int64(*polled)
	figures := inRounds(func() []float64 {
		s := b.newSite("")
		webhooks := s.accepting()
		s.close()

		s = b.open(b.current, polledSettings, 0)
		defer s.close()
		s.erp.listChanged(*polled)
		idleAccept, idleArrive := s.delays()

		live, began := &load{length: 24 * time.Hour, rate: liveRate}, time.Now()
		var sending sync.WaitGroup
		sending.Go(func() { s.send(live) })
		s.api("POST /sources/listed/polls")
		runsWhile := func(condition string) float64 {
			for s.count("passes WHERE state = 'running' AND "+condition) > 0 {
				s.sleep(250 * time.Millisecond)
			}
			return time.Since(began).Seconds()
		}
		rate := float64(count) / runsWhile(fmt.Sprint("new < ", count))
		passed := runsWhile("true")
		live.ended.Store(true)
		sending.Wait()
		accept, arrive := live.acceptTime.p95(), s.erp.lag.p95()
		if s.count(fmt.Sprint("passes WHERE state = 'done' AND new = ", count)) != 1 {
			panic("the pass went wrong: " + s.api("GET /polls/1"))
		}
		s.await(func() bool { // draining is another measure's
			s.exec("DELETE FROM lanes WHERE fence IS NULL")
			return s.count("lanes") == 0
		})
		return []float64{rate, webhooks, rate / webhooks, passed, s.memory("VmHWM"),
			accept, accept / idleAccept, arrive, arrive / idleArrive, s.rowsOfIdlePass()}
	})
	report(fmt.Sprint("a first pass takes in ", count, " records"), "%.0f/s; webhooks are accepted at %.0f/s: %.2f times", figures[0], figures[1], figures[2])
	report("until its repeat ends", "%.0f s", figures[3])
	report("memory at its peak", "%.0f MB", figures[4])
	report("live p95 to the 200 meanwhile", "%.1f ms, %.1f times", figures[5], figures[6])
	report("live p95 to the destination meanwhile", "%.1f ms, %.1f times", figures[7], figures[8])
	report("rows written by a pass that finds nothing", "%.0f", figures[9])
}
