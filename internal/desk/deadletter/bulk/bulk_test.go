package bulk_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"relevo/internal/desk/deadletter"
	"relevo/internal/desk/deadletter/bulk"
	"relevo/internal/ops/jobs"
	"relevo/models"
	"relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const settings = apptest.Shop + `
systems:
  erp: {url: '${ERP}'}
flows:
  orders:
    source: shop
    types: [order.confirmed]
    late: skip
    steps: [{name: create, system: erp, path: /orders, repeatable: false}]
`

var refuse = apptest.Always(apptest.Reply{Status: http.StatusUnprocessableEntity})

type rig struct {
	*apptest.Rig
	erp *apptest.System
}

// setup leaves so many refused orders, and an ERP that would now take them.
func setup(t *testing.T, refused int) rig {
	r := rig{Rig: apptest.New(t)}
	r.erp = r.System("ERP", refuse)
	r.Start(settings)
	for order := range refused {
		r.Send(apptest.Order("order.confirmed", order, 1))
	}
	r.Settle()
	r.erp.Answer(nil)
	return r
}

func (r rig) start(body string) string {
	r.T.Helper()
	answer := r.API(models.Manager, "POST /bulk-actions", body)
	var started struct{ ID string }
	if err := json.Unmarshal([]byte(answer.Body), &started); err != nil || answer.Status != http.StatusOK {
		r.T.Fatalf("%s: %d %s", body, answer.Status, answer.Body)
	}
	return started.ID
}

// ends waits for an action, and checks its state and its total, done, skipped and failed.
func (r rig) ends(id, want string) {
	r.T.Helper()
	var b models.BulkAction
	r.Await("the bulk action to end", func() bool {
		r.Must(r.DB.Where("id = ?", id).Take(&b).Error)
		return b.State != models.BulkRunning
	})
	apptest.Equal(r.T, "the bulk action", fmt.Sprintf("%s %d %d %d %d", b.State, b.Total, b.Done, b.Skipped, b.Failed), want)
}

func TestTenClicksAtOnceReplayOnce(t *testing.T) {
	r := setup(t, 1)
	r.Token(models.Support)
	var clicks sync.WaitGroup
	var taken, refused atomic.Int64
	for range 10 {
		clicks.Go(func() {
			switch r.API(models.Support, "POST /dead-letters/1/replay", "").Status {
			case http.StatusOK:
				taken.Add(1)
			case http.StatusConflict:
				refused.Add(1)
			}
		})
	}
	clicks.Wait()
	r.Settle()
	apptest.Equal(t, "clicks taken and refused", fmt.Sprint(taken.Load(), refused.Load()), "1 9")
	apptest.Equal(t, "calls", len(r.erp.Calls("")), 2)
	apptest.Equal(t, "audit records", r.Count("audit_records WHERE action = 'dead_letter.replay'"), 1)
}

func TestNotEvenAManagersBulkReplayWaivesAGuard(t *testing.T) {
	r := setup(t, 3)
	r.Ends(r.Send(apptest.Order("order.confirmed", 0, 2)), models.Done) // supersedes one
	r.Post("shop", strings.Replace(apptest.Order("order.confirmed", 1, 1), "34.50", "1", 1))
	r.erp.Answer(apptest.Always(apptest.Reply{Cut: true}))
	r.Parks(r.Send(apptest.Order("order.confirmed", 9, 1)), models.OutcomeUnknown)
	r.erp.Answer(nil)
	calls := len(r.erp.Calls(""))

	actions := bulk.Actions{DB: r.DB, Key: r.Node.Key, Config: r.Node.Config}
	preview, err := actions.Preview(t.Context(), bulk.Selection{Action: models.BulkReplay, Letters: deadletter.Filter{State: models.LetterOpen}})
	r.Must(err)
	apptest.Contains(t, "the preview", fmt.Sprint(*preview), "{5 5 ", "{letter_superseded 1}", "{letter_conflicts 1}", "{letter_in_doubt 1}")

	r.ends(r.start(`{"action": "replay", "filter": {}}`), "done 5 2 3 0")
	r.Settle()
	apptest.Equal(t, "new calls", len(r.erp.Calls(""))-calls, 2)
	apptest.Equal(t, "open letters", r.Count("dead_letters WHERE state = 'open'"), 3)
}

func TestItCarriesOnAfterARestartAndCountsEachLetterOnce(t *testing.T) {
	r := setup(t, 30)
	id := r.start(`{"action": "replay", "filter": {"cause": "refused"}, "rate": "10/s"}`)
	r.erp.AwaitCalls(32)
	r.Must(r.Node.Stop())
	apptest.Equal(t, "actions cut short", r.Count("bulk_actions WHERE state = 'running' AND done > 0"), 1)

	r.Start(settings)
	r.Start(settings)
	r.ends(id, "done 30 30 0 0")
	r.Settle()
	apptest.Equal(t, "calls", len(r.erp.Calls("")), 60)
	apptest.Equal(t, "replays on record", r.Count("audit_records WHERE action = 'dead_letter.replay' AND actor = 'manager@example.com'"), 30)
	apptest.Equal(t, "actions that kept their rate", r.Count("bulk_actions WHERE finished_at - created_at >= interval '2.9 seconds'"), 1)
}

func TestItCarriesOnAfterItsNodeIsKilled(t *testing.T) {
	r := setup(t, 20)
	r.Must(r.Node.Jobs.Stop(t.Context()))
	id := r.start(`{"action": "replay", "filter": {}, "rate": "5/s"}`)
	victim := r.StartProcess(settings)
	r.erp.AwaitCalls(22)
	r.Must(victim.Kill())
	r.Exec("UPDATE river_job SET attempted_at = attempted_at - interval '15 seconds'")
	r.Start(settings)
	r.ends(id, "done 20 20 0 0")
	apptest.Equal(t, "replays on record", r.Count("audit_records WHERE action = 'dead_letter.replay'"), 20)
}

func TestWorkersOfTheSameActionKeepItsRateAndItsCount(t *testing.T) {
	r := setup(t, 20)
	id := r.start(`{"action": "replay", "filter": {}, "rate": "20/s"}`)
	actions := bulk.Actions{DB: r.DB, Key: r.Node.Key, Config: r.Node.Config}
	var workers sync.WaitGroup
	for range 3 {
		workers.Go(func() {
			if err := actions.Work(t.Context(), apptest.Job(jobs.BulkAction{ID: 1})); err != nil {
				t.Error(err)
			}
		})
	}
	workers.Wait()
	r.ends(id, "done 20 20 0 0")
	r.Settle()
	apptest.Equal(t, "calls", len(r.erp.Calls("")), 40)
	apptest.Equal(t, "actions that kept their rate", r.Count("bulk_actions WHERE finished_at - created_at >= interval '0.95 seconds'"), 1)
}

func TestCancellingLeavesTheRestAlone(t *testing.T) {
	r := setup(t, 3)
	id := r.start(`{"action": "discard", "filter": {}, "rate": "1/h", "reason": "tests"}`)
	r.Await("the first", func() bool { return r.Count("dead_letters WHERE state = 'discarded'") == 1 })
	apptest.Equal(t, "cancel", r.API(models.Support, "POST /bulk-actions/"+id+"/cancel", "").Status, http.StatusOK)
	apptest.Equal(t, "cancel again", r.API(models.Support, "POST /bulk-actions/"+id+"/cancel", "").Status, http.StatusConflict)
	r.Exec("UPDATE bulk_actions SET due_at = now()")
	r.Must(jobs.InsertAlone(r.DB, jobs.BulkAction{ID: 1}))

	r.ends(r.start(`{"action": "assign", "ids": ["1", "2", "2", "3", "99"], "owner": " Ana@Example.com"}`), "done 4 2 2 0")
	r.ends(id, "cancelled 3 1 0 0")
	apptest.Equal(t, "open and assigned", r.Count("dead_letters WHERE state = 'open' AND owner = 'ana@example.com'"), 2)
}

func TestAnItemThatBreaksStopsNoOther(t *testing.T) {
	r := setup(t, 3)
	r.Exec("ALTER TABLE dead_letters ADD CHECK (id <> 2 OR state = 'open')")
	r.ends(r.start(`{"action": "replay", "filter": {}}`), "done 3 2 0 1")
	r.Await("job_failed", func() bool { return r.Count("alerts WHERE kind = 'job_failed' AND subject = 'bulk-actions'") == 1 })
}

func TestAMistakenRequestActsOnNothing(t *testing.T) {
	r := setup(t, 1)
	for _, body := range []string{
		`{"action": "replay"}`, `{"action": "replay", "ids": []}`, `{"action": "replay", "ids": ["x"]}`,
		`{"action": "replay", "filter": {"sistem": "crm"}}`, `{"action": "replay", "filter": {"cause": "other"}}`,
		`{"action": "replay", "filter": {}, "ids": ["1"]}`, `{"action": "replay", "filter": {}, "force": true}`,
		`{"action": "replay", "filter": {}, "rate": 0}`, `{"action": "replay", "filter": {}, "rate": "NaN"}`,
		`{"action": "discard", "filter": {}}`, `{"action": "assign", "filter": {}}`, `{"action": "erase", "filter": {}}`,
	} {
		apptest.Equal(t, body, r.API(models.Admin, "POST /bulk-actions", body).Status, http.StatusUnprocessableEntity)
	}
	apptest.Equal(t, "actions", r.Count("bulk_actions"), 0)
	r.ends(r.start(`{"action": "replay", "filter": {"system": "crm"}}`), "done 0 0 0 0")
}

func TestReprocessingSendsOnlyWhatAFlowNowTakes(t *testing.T) {
	r := setup(t, 0)
	paid := r.Send(apptest.Order("order.paid", 1, 1))
	r.Send(apptest.Order("order.viewed", 2, 1))
	r.Ends(r.Send(apptest.Order("order.confirmed", 3, 2)), models.Done)
	r.Ends(r.Send(apptest.Order("order.confirmed", 3, 1)), models.Skipped) // late

	r.Reload(strings.Replace(settings, "[order.confirmed]", "[order.confirmed, order.paid]", 1))
	r.ends(r.start(`{"action": "reprocess", "filter": {"source": "shop"}}`), "done 3 1 2 0")
	r.Ends(paid, models.Done)
	r.ends(r.start(`{"action": "reprocess", "ids": ["`+paid+`"]}`), "done 1 0 1 0")
	r.Outcome(r.Post("shop", apptest.Order("order.paid", 1, 1)), http.StatusOK, "duplicate")
	apptest.Equal(t, "calls", len(r.erp.Calls("")), 2)
}

func TestReprocessingKeepsATestEventOutOfALiveSource(t *testing.T) {
	r := setup(t, 0)
	r.Reload(strings.NewReplacer("provider: hmac", "provider: stripe", "${SECRET}", "whsec_${SECRET}").Replace(settings))
	r.Ends(r.Send(strings.Replace(apptest.Order("order.confirmed", 1, 1), "{", `{"livemode": false,`, 1)), models.Skipped)
	r.ends(r.start(`{"action": "reprocess", "filter": {}}`), "done 1 0 1 0")
	apptest.Equal(t, "deliveries", r.Count("deliveries"), 0)
}
