package deliver_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
)

// sendMany queues orders of a type, in batches.
func sendMany(r *Rig, eventType string, count int) {
	r.T.Helper()
	for from := 0; from < count; from += 1000 {
		var events []string
		for order := from; order < min(count, from+1000); order++ {
			events = append(events, fmt.Sprintf(`{"id": "%s-%d", "type": %[1]q, "order": {"id": "%[1]s-%[2]d"}}`, eventType, order))
		}
		Equal(r.T, "a batch's status", r.Post("shop", "["+strings.Join(events, ",")+"]").Status, 200)
	}
}

func batched(cfg string) string {
	return strings.Replace(cfg, "    event:\n", "    event:\n      each: 'if type == \"array\" then .[] end'\n", 1)
}

func TestAHungSystemHoldsUpNoOther(t *testing.T) {
	r := New(t)
	erp, crm := r.System("ERP", r.Hang), r.System("CRM", nil)
	r.Start(batched(flows(`
  stuck: {source: shop, types: [stuck], steps: [{name: call, system: erp, repeatable: true}]}
  healthy: {source: shop, types: [healthy], steps: [{name: call, system: crm, repeatable: true}]}`)))
	sendMany(r, "stuck", 10_000)
	erp.AwaitCalls(16)
	r.Ends(r.Send(Order("healthy", 1, 1)), models.Done)
	Equal(t, "calls to the healthy system", len(crm.Calls("")), 1)
	Equal(t, "deliveries still stuck", r.Count("deliveries WHERE state IN ('waiting', 'running')"), 10_000)
}

func TestTwoNodesShareConcurrency(t *testing.T) {
	r := New(t)
	var inFlight, most atomic.Int64
	release := make(chan struct{})
	erp := r.System("ERP", func(Call) Reply {
		defer inFlight.Add(-1)
		for now, seen := inFlight.Add(1), most.Load(); now > seen && !most.CompareAndSwap(seen, now); {
			seen = most.Load()
		}
		<-release
		return Reply{}
	})
	cfg := batched(oneStep(quick+", concurrency: 3", anyway))
	r.Start(cfg)
	r.Start(cfg)
	sendMany(r, "created", 90)
	for done := range 90 { // one ends only while all three places are taken
		erp.AwaitCalls(min(done+3, 90))
		release <- struct{}{}
	}
	r.Settle()
	Equal(t, "the most calls at once", most.Load(), 3)
}

func TestTwoNodesShareARate(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	cfg := batched(oneStep(quick+", rate: 20/s", anyway))
	r.Start(cfg)
	r.Start(cfg)
	began := time.Now()
	sendMany(r, "created", 41)
	r.Settle()
	for n, call := range erp.Calls("") {
		if earliest := time.Duration(n)*50*time.Millisecond - 20*time.Millisecond; call.At.Sub(began) < earliest {
			t.Fatalf("call %d came after %v, before the rate allowed it at %v", n, call.At.Sub(began), earliest)
		}
	}
	Equal(t, "deliveries that used more than one attempt", r.Count("deliveries WHERE attempts <> 1"), 0)
}

func TestAnOpenBreakerLetsOneProbeThrough(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", Always(Reply{Status: 500}))
	cfg := batched(oneStep("concurrency: 4, retry: {first: 10ms}, breaker: {failures: 3, cooldown: 1h}", anyway))
	r.Start(cfg)
	r.Start(cfg)
	sendMany(r, "created", 30)
	closed := func() bool {
		return r.Count("systems WHERE open_until > now() AND NOT EXISTS (SELECT FROM lanes WHERE fence IS NOT NULL)") == 1
	}
	r.Await("the breaker to open", closed)
	Equal(t, "alerts", r.Count("alerts WHERE kind = 'breaker_open' AND state = 'firing'"), 1)
	for range 3 {
		before := len(erp.Calls(""))
		r.Exec("UPDATE systems SET open_until = now()")
		r.Await("the probe to fail", closed)
		Equal(t, "probes", len(erp.Calls(""))-before, 1)
	}

	erp.Answer(nil)
	r.Exec("UPDATE systems SET open_until = now()")
	r.Settle()
	Equal(t, "deliveries done", r.Count("deliveries WHERE state = 'done'"), 30)
	Equal(t, "attempts that made no call", r.Count("attempts")-len(erp.Calls("")), 0)
	Equal(t, "alerts afterwards", r.Count("alerts WHERE state = 'firing'"), 0)
}

func TestRefusalsDoNotOpenTheBreaker(t *testing.T) {
	r := New(t)
	r.System("ERP", Always(Reply{Status: 422}))
	r.Start(batched(oneStep("concurrency: 1, breaker: {failures: 2, cooldown: 1h}", anyway)))
	sendMany(r, "created", 6)
	r.Settle()
	Equal(t, "letters", r.Count("dead_letters"), 6)
}

func TestAnOutageStaysWithinTheBudgetAndThenDrains(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", Always(Reply{Status: 500}))
	cfg := batched(oneStep("retry: {first: 1ms, max: 1ms, attempts: 1000}, breaker: {failures: 100000}", anyway))
	r.Start(cfg)
	r.Start(cfg)
	const events = 20
	began := time.Now()
	sendMany(r, "created", events)
	erp.AwaitCalls(events + 25)
	calls, elapsed := len(erp.Calls("")), time.Since(began)
	if allowed := 0.2*float64(calls) + 10 + 5*elapsed.Seconds(); float64(calls-events) > allowed {
		t.Fatalf("%d retries in %v, where the budget allows %.0f", calls-events, elapsed, allowed)
	}
	erp.Answer(nil)
	r.Settle()
	Equal(t, "deliveries done", r.Count("deliveries WHERE state = 'done'"), events)
}

func TestRetryAfterHoldsTheWholeSystem(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		header string
		hold   time.Duration
	}{
		"seconds":     {"600", 10 * time.Minute},
		"a date":      {"Fri, 01 Jan 2100 00:20:00 GMT", 20 * time.Minute},
		"a year":      {"31536000", time.Hour},
		"a past date": {"Mon, 01 Jan 2001 00:00:00 GMT", 0},
		"nonsense":    {"soon", 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := New(t)
			headers := map[string]string{"Retry-After": c.header, "Date": time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC).Format(http.TimeFormat)}
			erp := r.System("ERP", InTurn(Reply{Status: 503, Headers: headers}, Reply{}))
			r.Start(oneStep(quick, byPerson))
			id := r.Send(Order("created", 1, 1))
			if c.hold > 0 {
				r.Await("the hold", func() bool { return r.Delivery(id).Wait == models.WaitRetry })
				Equal(t, "a hold of the right length", r.Count("systems WHERE extract(epoch FROM held_until - now()) BETWEEN ? AND ?",
					c.hold.Seconds()-60, c.hold.Seconds()), 1)
				r.Send(Order("created", 2, 1))
				r.Exec("UPDATE systems SET held_until = now() + interval '300 ms'")
				r.Exec("UPDATE deliveries SET due_at = now(); UPDATE lanes SET due_at = now()")
			}
			r.Settle()
			r.Ends(id, models.Done)
			Equal(t, "attempts during the hold", r.Count("attempts, systems WHERE status = 200 AND started_at < held_until"), 0)
			Equal(t, "attempts that made no call", r.Count("attempts")-len(erp.Calls("")), 0)
		})
	}
}
