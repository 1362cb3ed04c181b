package watch_test

import (
	"database/sql"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"gorm.io/gorm"

	"relevo/internal/ops/alert/watch"
	"relevo/internal/ops/jobs"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
	"relevo/views/i18n"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const flows = `
systems: {erp: {url: '${ERP}', owner: erp@example.com, idempotency: {kept: 1h}, retry: {first: 1ms, max: 5ms, budget: 1000%}, breaker: {failures: 1000}}}
flows: {orders: {source: shop, steps: [{name: create, system: erp, path: /orders, expect: {schema: {required: [id]}}}]}}
`

var created = JSON(`{"id": 1}`)

type scene struct {
	*Rig
	erp  *System
	text string
}

func newScene(t *testing.T) *scene {
	t.Helper()
	s := &scene{Rig: New(t)}
	s.erp = s.System("ERP", Always(created))
	return s
}

func (s *scene) check() {
	s.T.Helper()
	s.Must(s.Node.Alerts.Check(s.T.Context()))
}

func (s *scene) send(orders int) {
	for order := range orders {
		s.Send(Order("created", order, 1))
	}
}

func (s *scene) pause()  { s.API(models.Admin, "POST /systems/erp/pause", "") }
func (s *scene) resume() { s.API(models.Admin, "POST /systems/erp/resume", ""); s.Settle() }
func (s *scene) heal()   { s.erp.Answer(Always(created)); s.Settle() }

func (s *scene) age(table, column string) {
	s.Exec(fmt.Sprintf("UPDATE %s SET %s = %[2]s - interval '2 days'", table, column))
}

func (s *scene) discardAll() {
	var letters []models.DeadLetter
	s.Must(s.DB.Where("state = 'open'").Find(&letters).Error)
	for _, letter := range letters {
		s.Act(models.Support, letter, "discard", `{"reason": "a test"}`, 200)
	}
}

const reconciled = `
reconciliations:
  orders:
    owner: books@example.com
    entity: order:\($key)
    truth: {system: erp, list: {path: /a, items: '.items[]'}, get: {path: '/a/\($key)', found: .}, key: .id, fields: {total: .total}}
    copy: {system: erp, list: {path: /b, items: '.items[]'}, get: {path: '/b/\($key)', found: .}, key: .id, fields: {total: .total}}
`

func (s *scene) reconcile(answer func(Call) Reply) {
	s.erp.Answer(answer)
	started := s.API(models.Support, "POST /reconciliations/orders/runs", "")
	Equal(s.T, "the start of a run: "+started.Body, started.Status/100, 2)
	s.Await("the run to end", func() bool { return s.Count("runs WHERE state = 'running'") == 0 })
}

const twoManagers = `
owner: ops@example.com
approvals: [{over: 1000, managers: 2}]
sources: {shop: {provider: hmac, secrets: [{value: '${SECRET}'}], event: {entity: 'order:\(.id)', show: {number: '"A-" + .id', amount: .total}}}}` + flows

// signEdit leaves an edit of a large order with one of its two approvals. Orders are numbered from 1.
func (s *scene) poll(reply Reply) {
	s.erp.Answer(Always(reply))
	s.API(models.Support, "POST /sources/shop/polls", "")
}

func (s *scene) signEdit(order int) {
	s.erp.Answer(Always(Reply{Status: 422}))
	letter := s.Parks(s.Send(fmt.Sprintf(`{"id": "%d", "type": "created", "total": 5000}`, order)), models.Refused)
	s.API(models.Support, fmt.Sprintf("POST /dead-letters/%d/edit", letter.ID), `{"changes": {".total": 5001}}`)
	Contains(s.T, "the first approval", s.API(models.Manager, fmt.Sprintf("POST /corrections/%d/approve", order), "").Body, `"state":"pending"`)
}

type kindCase struct {
	subject, owner string
	config         string
	cause, cure    func(*scene)
}

var kindCases = map[models.AlertKind]kindCase{
	models.AlertKeyConflict: {"shop", "ops@example.com", Shop + flows, func(s *scene) {
		s.send(1)
		for _, total := range []string{"1", "2", "3"} {
			s.Outcome(s.Post("shop", strings.Replace(Order("created", 0, 1), "34.50", total, 1)), 422, "conflict")
		}
	}, (*scene).discardAll},

	models.AlertContractDrift: {"erp", "erp@example.com", Shop + flows, func(s *scene) {
		s.erp.Answer(Always(JSON(`{}`)))
		s.send(3)
		s.Settle()
	}, (*scene).discardAll},

	models.AlertDeadLetters: {"erp", "erp@example.com", Shop + flows, func(s *scene) {
		s.erp.Answer(Always(Reply{Status: 422}))
		s.send(3)
		s.Settle()
	}, (*scene).discardAll},

	models.AlertOldestWaiting: {"erp", "erp@example.com", Shop + flows, func(s *scene) {
		s.pause()
		s.send(3)
		s.age("deliveries", "created_at")
	}, (*scene).resume},

	models.AlertQueueDepth: {"erp", "night@example.com", Shop + flows + `alerts: {rules: [{kind: queue_depth, over: 2, owner: night@example.com}]}`,
		func(s *scene) { s.pause(); s.send(3) }, (*scene).resume},

	models.AlertRetryRate: {"erp", "erp@example.com", Shop + flows, func(s *scene) {
		s.erp.Answer(Always(Reply{Status: 500}))
		s.send(5)
	}, func(s *scene) { s.heal(); s.age("tallies", "minute") }},

	models.AlertBreakerOpen: {"erp", "erp@example.com", Shop + strings.Replace(flows, "failures: 1000", "failures: 2, cooldown: 100ms", 1), func(s *scene) {
		s.erp.Answer(Always(Reply{Status: 500}))
		s.send(3)
	}, (*scene).heal},

	models.AlertRejectedRequests: {"shop", "ops@example.com", Shop + flows, func(s *scene) {
		for range 11 {
			s.Do("POST", s.Node.Hooks+"/hooks/shop", nil, []byte("{}"))
		}
	}, func(s *scene) { s.age("tallies", "minute") }},

	models.AlertSilence: {"shop", "ops@example.com", Shop + "    silence: 6h" + flows,
		func(s *scene) { s.age("alert_thresholds", "since") }, func(s *scene) { s.send(1) }},

	models.AlertLoop: {"shop", "ops@example.com", Shop + flows, func(s *scene) {
		s.erp.Answer(func(c Call) Reply { // each write comes back as a webhook
			if c.Count < 25 {
				s.Post("shop", Order("updated", 1, c.Count+1))
			}
			return created
		})
		s.Send(Order("updated", 1, 1))
		s.erp.AwaitCalls(25)
	}, func(s *scene) { s.Settle(); s.age("events", "received_at") }},

	models.AlertSecretExpiring: {"shop", "ops@example.com", Shop + flows, func(s *scene) {
		until := time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
		s.Reload(strings.Replace(s.text, "'${SECRET}'}", "'${SECRET}', until: "+until+"}, {value: the-new-secret}", 1))
		s.send(1)
	}, func(s *scene) { s.Reload(strings.Replace(s.text, "'${SECRET}'", "the-new-secret", 1)) }},

	models.AlertJobFailed: {"retention", "ops@example.com", Shop + flows, func(s *scene) {
		s.Exec("ALTER TABLE sweeps RENAME TO lost")
		s.Must(jobs.InsertAlone(s.DB, jobs.Purge{}))
	}, func(s *scene) {
		s.Exec("ALTER TABLE lost RENAME TO sweeps")
		s.Must(jobs.InsertAlone(s.DB, jobs.Purge{}))
	}},

	models.AlertRunInconclusive: {"orders", "books@example.com", Shop + flows + reconciled,
		func(s *scene) { s.reconcile(Always(Reply{Status: 400})) }, func(s *scene) { s.reconcile(Always(JSON(`{"items": []}`))) }},

	models.AlertCorrectionsWaiting: {"orders", "books@example.com", Shop + flows + reconciled, func(s *scene) {
		s.reconcile(func(c Call) Reply {
			return map[string]Reply{
				"/a": JSON(`{"items": [{"id": 1, "total": 5}]}`), "/a/1": JSON(`{"id": 1, "total": 5}`), "/b": JSON(`{"items": []}`), "/b/1": JSON(`{}`),
			}[c.URL.Path]
		})
		s.age("corrections", "created_at")
	}, func(s *scene) { s.API(models.Manager, "POST /corrections/1/reject", `{"reason": "a test"}`) }},

	models.AlertApprovalAwaited: {"edits", "ops@example.com", twoManagers, func(s *scene) { s.signEdit(1) },
		func(s *scene) { s.API(models.Admin, "POST /corrections/1/approve", "") }},

	models.AlertNameMissing: {"orders", "ops@example.com", Shop + flows, func(s *scene) {
		s.send(1)
		s.Settle()
		s.Reload(strings.Replace(s.text, "{orders: {", "{sales: {", 1))
	}, func(s *scene) { s.Reload(strings.Replace(s.text, "{orders: {", "{sales: {was: orders, ", 1)) }},

	models.AlertDeadlineMissed: {"ship", "boss@example.com", shipping + flows,
		func(s *scene) { s.payLate(1) }, func(s *scene) { s.ship(1) }},

	models.AlertReceiverStopped: {"receiver", "ops@example.com", Shop + flows, (*scene).stopReceiver, (*scene).startReceiver},

	models.AlertPollFailing: {"shop", "ops@example.com", Shop + "    poll: {system: erp, list: {items: .items}, key: .id}" + flows,
		func(s *scene) { s.poll(Reply{Status: 400}) }, func(s *scene) { s.poll(JSON(`{"items": []}`)) }},

	models.AlertDatabaseBehind: {"database", "ops@example.com", Shop + flows, func(s *scene) {
		rewind := s.Snapshot()
		s.send(1)
		s.Settle()
		rewind()
	}, (*scene).resume},
}

func TestEveryKindFiresOnceAndResolves(t *testing.T) { //nolint:tparallel // New marks each subtest
	t.Parallel()
	for _, kind := range models.AlertKinds {
		t.Run(string(kind), func(t *testing.T) {
			s, c := newScene(t), kindCases[kind]
			s.text = c.config
			s.Start(c.config)
			s.check()
			Equal(t, "alerts at first", s.Count("alerts"), 0)

			c.cause(s)
			s.Await("the alert", func() bool {
				s.check()
				return s.Count("alerts WHERE kind = ? AND detail IS NOT NULL OR kind = 'run_inconclusive'", kind) > 0
			})
			var fired models.Alert
			s.Must(s.DB.Where("kind = ?", kind).Take(&fired).Error)
			Equal(t, "state, subject and owner", [3]string{string(fired.State), fired.Subject, fired.Owner}, [3]string{"firing", c.subject, c.owner})
			for _, language := range []string{"en", "es"} {
				l := i18n.For(time.UTC, language)
				title, detail := l.Alert(s.Node.Config(), fired)
				Equal(t, "words are missing", strings.Contains(title+detail+l.T("alert."+string(kind)+".steps"), i18n.Missing), false)
			}

			Contains(t, "the answer", s.API(models.Support, fmt.Sprintf("POST /alerts/%d/acknowledge", fired.ID), "").Body, `"state":"acknowledged"`)
			s.check()
			Contains(t, "the list", s.API(models.Support, "GET /alerts?state=acknowledged&kind="+string(kind), "").Body, `"runbook":"/runbook#`+string(kind))
			Equal(t, "alerts of the kind", s.Count("alerts WHERE kind = ?", kind), 1)

			c.cure(s)
			s.Await("its end", func() bool { s.check(); return s.Count("alerts WHERE kind = ? AND state <> 'resolved'", kind) == 0 })
			Equal(t, "acknowledging it now", s.API(models.Support, fmt.Sprintf("POST /alerts/%d/acknowledge", fired.ID), "").Status, 409)
		})
	}
}

func TestAThresholdHoldsBackWhatWouldFireAtOnce(t *testing.T) {
	s := newScene(t)
	s.erp.Answer(Always(JSON(`{}`)))
	s.Start(Shop + flows + `alerts: {rules: [{kind: contract_drift, over: 1}, {kind: dead_letters, enabled: false}]}`)
	s.check()
	s.Parks(s.Send(Order("created", 1, 1)), models.ContractDrift)
	s.check()
	Equal(t, "alerts at the threshold", s.Count("alerts"), 0)
	s.Parks(s.Send(Order("created", 2, 1)), models.ContractDrift)
	s.check()
	Equal(t, "alerts above it", s.Count("alerts"), 1)
}

func TestACheckThatFindsNoChangeWritesNothing(t *testing.T) {
	s := newScene(t)
	s.erp.Answer(Always(Reply{Status: 422}))
	s.Start(Shop + "    silence: 6h" + flows)
	s.Parks(s.Send(Order("created", 1, 1)), models.Refused)
	s.check()
	s.Must(s.DB.Transaction(func(tx *gorm.DB) error {
		watcher := *s.Node.Alerts
		watcher.DB = tx
		return watcher.Check(t.Context())
	}, &sql.TxOptions{ReadOnly: true}))
	Equal(t, "alerts", s.Count("alerts"), 1)
}

// It leaves the first check to the nodes' own timer.
func TestTwoNodesTellOnceAndWithin15Seconds(t *testing.T) {
	s := newScene(t)
	hook := s.System("HOOK", nil)
	text := Shop + flows + `alerts: {webhook: '${HOOK}/x', rules: [{kind: queue_depth, over: 2}]}`
	nodes := []*watch.Watcher{s.Start(text).Alerts, s.Start(text).Alerts}
	s.pause()
	s.send(20)
	began := time.Now()
	hook.AwaitCalls(1)
	Equal(t, "told within 15 s", time.Since(began) < 15*time.Second, true)

	s.resume()
	var racing sync.WaitGroup
	for i := range 6 {
		racing.Go(func() {
			if err := nodes[i%2].Check(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	racing.Wait()
	s.Await("the news of its end", func() bool { return s.Count("notifications WHERE sent_at IS NOT NULL") >= 2 })
	calls := hook.Calls("")
	Equal(t, "alerts, notifications and calls", [3]int{s.Count("alerts"), s.Count("notifications"), len(calls)}, [3]int{1, 2, 2})
	Contains(t, "the first", calls[0].Text, `"text":"[firing] The queue for the ERP is long`, "/events?waiting_for=erp", "/runbook#queue_depth", "Order A-0")
	Contains(t, "the second", calls[1].Text, `"state":"resolved"`)
}
