package app_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"relevo/internal/app"
	"relevo/internal/gateway/receive"
	"relevo/models"
	. "relevo/test/apptest"
)

func TestPausingFromThePageAndTellingTheImpact(t *testing.T) {
	r := New(t)
	r.System("ERP", func(c Call) Reply {
		switch c.URL.Path {
		case "/orders/2":
			return InTurn(Reply{Status: 500}, Reply{})(c)
		case "/orders/3":
			return Reply{Status: 422}
		}
		return Reply{}
	})
	r.Start(toERP)
	for order := 1; order <= 3; order++ {
		r.Send(Order("created", order, 1))
	}
	r.Settle()
	admin, support := signedIn(r, "admin@example.com", models.Admin), signedIn(r, "ana@example.com", models.Support)
	support.post("/systems/erp/pause").is(403)
	admin.post("/systems/erp/pause", "reason", "upgrade <tonight>").post("/flows/orders/pause", "reason", "a loop").is(200, "a loop", "/flows/orders/resume")
	r.Send(Order("created", 4, 1))
	r.Send(Order("created", 4, 2))
	support.get("/trace?q=A-4").is(200, "admin@example.com", "upgrade &lt;tonight&gt;")

	rows := strings.Split(strings.TrimSpace(support.get("/impact?system=erp&format=csv").page), "\r\n")
	Equal(t, "rows", len(rows), 4)
	for i, want := range []string{"A-4,Ana Muñoz,34.50,,Still waiting", "A-3,Ana Muñoz,34.50,,Did not arrive", "A-2,Ana Muñoz,34.50,,Arrived late"} {
		Contains(t, "a row", rows[i+1], want)
	}
	support.get("/impact?system=erp&show=all").is(200, "A-1").get("/impact?from=2020-01-01&to=2020-01-02").is(200, "No order was affected")

	admin.post("/systems/erp/resume").post("/flows/orders/resume").is(200)
	r.Settle()
}

func TestAcknowledgingAndTestingFromThePage(t *testing.T) {
	r := New(t)
	r.System("ERP", Always(Reply{Status: 422}))
	hook := r.System("HOOK", nil)
	r.Start(toERP + "alerts: {webhook: '${HOOK}'}")
	r.Parks(r.Send(Order("created", 1, 1)), models.Refused)
	r.Must(r.Node.Alerts.Check(t.Context()))

	support := signedIn(r, "ana@example.com", models.Support).get("/alerts")
	support.post(support.find(`action="(/alerts/\d+/acknowledge)"`)).is(200, "ana@example.com took it on")
	support.get(support.find(`href="(/dead-letters\?system[^"]+)"`)).is(200, "A-1").post("/alerts/test").is(403)
	signedIn(r, "admin@example.com", models.Admin).post("/alerts/test").is(200)
	r.Await("the test", func() bool { return strings.Contains(hook.Bodies(), "[test]") })
}

// A sender is several connections that post until the test has seen enough.
// Each goes on to the next node when one does not answer 200, as a proxy would.
type sender struct {
	nodes         [2]atomic.Pointer[app.App]
	sent, refused atomic.Int64
	stopping      atomic.Bool
	running       sync.WaitGroup
}

func (s *sender) start(r *Rig) {
	client := &http.Client{Transport: &http.Transport{}}
	stored := func(node *app.App, order int) bool {
		signed := r.Sign(node, "shop", receive.Pasted{Body: []byte(Order("created", order, 1))})
		request, _ := http.NewRequestWithContext(r.T.Context(), signed.Method, signed.URL, bytes.NewReader(signed.Body))
		for name, value := range signed.Headers {
			request.Header.Set(name, value)
		}
		answer, err := client.Do(request)
		return err == nil && answer.Body.Close() == nil && answer.StatusCode == http.StatusOK
	}
	for range 3 {
		s.running.Go(func() {
			defer client.CloseIdleConnections()
			for !s.stopping.Load() && r.T.Context().Err() == nil {
				order := int(s.sent.Add(1))
				for try := order; !stored(s.nodes[try%2].Load(), order) && r.T.Context().Err() == nil; try++ {
					s.refused.Add(1)
				}
			}
		})
	}
}

func (s *sender) awaitMore(r *Rig) {
	enough := s.sent.Load() + 25
	r.Await("more traffic", func() bool { return s.sent.Load() > enough })
}

func (s *sender) stop(r *Rig, erp *System) {
	r.T.Helper()
	s.stopping.Store(true)
	s.running.Wait()
	r.Settle()
	sent := int(s.sent.Load())
	Equal(r.T, "events that are done, and calls", [2]int{r.Count("events WHERE state = 'done'"), len(erp.Calls(""))}, [2]int{sent, sent})
}

func TestARollingRestartLosesNothing(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	var s sender
	s.nodes[0].Store(r.Start(toERP))
	s.nodes[1].Store(r.Start(toERP))
	s.start(r)
	for i := range s.nodes {
		s.awaitMore(r)
		r.Must(s.nodes[i].Load().Stop())
		s.awaitMore(r)
		s.nodes[i].Store(r.Start(toERP))
	}
	s.awaitMore(r)
	s.stop(r, erp)
	Equal(t, "nodes", r.Count("nodes"), 2)
}

func TestReloadingDropsNoRequestAndShowsEachNodesConfig(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	var s sender
	s.nodes[0].Store(r.Start(toERP))
	s.nodes[1].Store(r.Start(toERP))
	s.start(r)
	file := filepath.Join(t.TempDir(), "relevo.yaml")
	reload := func(text string) {
		r.Must(os.WriteFile(file, []byte(strings.NewReplacer("${ERP}", erp.URL, "${SECRET}", Secret).Replace(text)), 0o600))
		r.Node.ReloadFile(t.Context(), file)
		s.awaitMore(r)
	}
	reload("owner: [")
	Equal(t, "alerts about the config", r.Count("alerts WHERE kind = 'job_failed' AND subject LIKE 'config on %'"), 1)
	reload(toERP + "timezone: Europe/Madrid")
	s.stop(r, erp)
	Equal(t, "requests that were dropped, and failing tasks", [2]int{int(s.refused.Load()), r.Count("failing_tasks")}, [2]int{0, 0})

	r.Await("the node to say so", func() bool { return r.Count("nodes WHERE digest = ?", r.Node.Config().Digest) == 1 })
	signedIn(r, "admin@example.com", models.Admin).get("/settings").is(200, "timezone: Europe/Madrid", "Not every node", s.nodes[1].Load().Config().Digest)
}

func TestWaitingWorkSurvivesARenamedStep(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.Start(toERP)
	r.API(models.Admin, "POST /systems/erp/pause", "")
	id := r.Send(Order("created", 1, 1))
	r.Reload(strings.Replace(toERP, "name: create", "name: add", 1))
	r.API(models.Admin, "POST /systems/erp/resume", "")
	r.Await("its turn", func() bool { return r.Delivery(id).State == models.Dead })
	r.Replay(r.Parks(id, models.MappingFailed))
	r.Ends(id, models.Done)
	Equal(t, "calls", erp.Routes(), "POST /orders/1")
}

func TestLogsFollowAnEventAndItsTraceGoesOn(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.Start(toERP)
	const traceparent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"
	request := r.Sign(r.Node, "shop", receive.Pasted{Body: []byte(Order("created", 1, 1))})
	request.Headers["traceparent"], request.Headers["X-Correlation-Id"] = traceparent, "c-17"
	r.Deliver(request)
	r.Await("the delivery's line", func() bool { return strings.Contains(r.Logs(), `"msg":"delivery"`) })
	_, line, _ := strings.Cut(r.Logs(), `"msg":"delivery"`)
	line, _, _ = strings.Cut(line, "\n")
	Contains(t, "the line", line, `"event":"ev_1"`, `"key":"created-1-1"`, `"entity":"order:1"`, `"version":`, `"source":"shop"`, `"system":"erp"`,
		`"attempt":1`, `"state":"done"`, `"duration_ms":`, `"correlation_id":"c-17"`)
	Equal(t, "the traceparent that the ERP got", erp.Calls("")[0].Header.Get("traceparent"), traceparent)
}
