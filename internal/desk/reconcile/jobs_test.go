package reconcile_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/riverqueue/river"

	"relevo/internal/ops/jobs"
	"relevo/models"
	. "relevo/test/apptest"
)

// hold makes a system's reads wait until release is called.
func (w *world) hold(b *books) (release func()) {
	released := make(chan struct{})
	b.Answer(func(c Call) Reply {
		select {
		case <-released:
		case <-c.Context().Done():
		}
		return b.serve(c)
	})
	release = sync.OnceFunc(func() { close(released) })
	w.T.Cleanup(release)
	return release
}

// midway leaves a correction of order 1 in its check and a run in its listing, both waiting for the ERP.
func (w *world) midway() (c models.Correction, run int64, release func()) {
	w.T.Helper()
	w.erp.setTotal("1", "5.00")
	w.run()
	c, calls := w.pending("different 1")[0], len(w.erp.Calls(""))
	w.erp.remove("2")
	release = w.hold(w.erp)
	w.decide(models.Manager, c, "approve", 200)
	run = w.begin(w.API(models.Support, "POST /reconciliations/orders/runs", ""))
	w.erp.AwaitCalls(calls + 2)
	return c, run, release
}

// bothEnd checks that what midway left has been done, once.
func (w *world) bothEnd(c models.Correction, id int64) {
	w.T.Helper()
	w.becomes(c, models.Applied)
	run := w.ended(id, models.RunComplete)
	w.pending("missing 2")
	Equal(w.T, "records listed, writes and the ERP's total",
		fmt.Sprint(run.Truth.Records, run.Copy.Records, w.erp.writes(), " ", w.erp.byID("1")[0].Total), "6 5 1 10.00")
}

func TestWorkGoesOnAtOnceOnAnotherNodeWhenItsNodeStops(t *testing.T) {
	w := newWorld(t, 6)
	c, run, release := w.midway()
	first := w.Node
	w.Node = w.Start(w.settings)
	w.Must(first.Stop())
	began := time.Now()
	release()
	w.bothEnd(c, run)
	Equal(t, "it was sooner than a rescue", time.Since(began) < 10*time.Second, true)
	Equal(t, "failures", strings.Count(w.Logs(), "a background task failed"), 0)
}

func TestWorkGoesOnWhenItsNodeIsKilledOrFrozen(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		t.Run(signal.String(), func(t *testing.T) {
			w := newWorld(t, 6)
			c, run, release := w.midway()
			w.Must(w.Node.Stop())
			calls := len(w.erp.Calls(""))
			victim := w.StartProcess(w.settings)
			w.erp.AwaitCalls(calls + 2)
			w.Node = w.Start(w.settings)

			w.Must(victim.Signal(signal))
			release() // a frozen node finds its answers when it wakes
			w.bothEnd(c, run)

			if signal == syscall.SIGSTOP {
				w.Must(victim.Signal(syscall.SIGCONT))
				w.Await("the woken node to leave its reads", func() bool { return w.Count("lanes") == 0 })
				w.runWith(`{"key": 3}`, models.RunComplete)
				w.bothEnd(c, run)
			}
		})
	}
}

func TestASlowCheckIsNotTakenForAbandoned(t *testing.T) {
	w := newWorld(t, 2)
	w.erp.setTotal("1", "5.00")
	w.run()
	c, before := w.pending("different 1")[0], len(w.shop.Calls(""))
	for _, b := range []*books{w.shop, w.erp} {
		b.Answer(func(c Call) Reply {
			if c.Method == "GET" && w.erp.writes() == 0 {
				time.Sleep(13 * time.Second) // the system's own slowness
			}
			return b.serve(c)
		})
	}
	w.approve(c, models.Applied)
	Equal(t, "the ERP's total", w.erp.byID("1")[0].Total, "10.00")
	Equal(t, "reads of the shop", len(w.shop.Calls(""))-before, 1)
}

func TestAnApprovedCorrectionStartsAtOnce(t *testing.T) {
	w := newWorld(t, 5)
	for id := range 5 {
		w.erp.setTotal(fmt.Sprint(id+1), "5.00")
	}
	w.run()
	fastest := time.Hour // of several, since the machine may be busy
	for _, c := range w.corrections(models.Pending) {
		began, calls := time.Now(), len(w.shop.Calls(""))
		w.approve(c, models.Applied)
		took := w.shop.Calls("")[calls].At.Sub(began)
		t.Log("read after", took, "and applied after", time.Since(began))
		fastest = min(fastest, took)
	}
	Equal(t, "the check began within half a second", fastest < 500*time.Millisecond, true)
}

func TestWorkersOfTheSameJobDoItsWorkOnce(t *testing.T) {
	w := newWorld(t, 6)
	c, run, release := w.midway()
	service, calls := w.Node.Reconcile(w.DB), len(w.erp.Calls(""))
	var workers sync.WaitGroup
	for range 3 {
		workers.Go(func() { w.noFailure(service.Work(t.Context(), Job(jobs.Run{ID: run, Reconciliation: "orders"}))) })
		workers.Go(func() { w.noFailure(service.Corrections.Follow(t.Context(), Job(jobs.Correction{ID: c.ID}))) })
	}
	w.erp.AwaitCalls(calls + 6)
	release()
	workers.Wait()
	w.bothEnd(c, run)
}

func (w *world) noFailure(err error) {
	if err != nil && !errors.Is(err, &river.JobSnoozeError{}) {
		w.T.Error(err)
	}
}

func TestALateWorkerLeavesAClosedCorrectionAsItIs(t *testing.T) {
	w := newWorld(t, 2)
	w.erp.setTotal("1", "5.00")
	w.run()
	w.erp.setTotal("1", "7.00")
	c := w.approve(w.pending("different 1")[0], models.Stale)
	w.Must(w.Node.Reconcile(w.DB).Corrections.Follow(t.Context(), Job(jobs.Correction{ID: c.ID})))
	Equal(t, "stale corrections", len(w.corrections(models.Stale)), 1)
}

func TestAStartFindsWorkThatHasNoJob(t *testing.T) {
	w := newWorld(t, 6)
	c, run, release := w.midway()
	w.Must(w.Node.Stop())
	w.Exec("DELETE FROM river_job")
	release()
	w.Node = w.Start(w.settings)
	w.bothEnd(c, run)
}

func TestAFailedCorrectionWhoseReplayHasNoJobIsFound(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ checkedFor, reached string }{
		"waiting for its check": {"0s", "wait = 'check'"}, "not yet read back": {"1h", "state = 'done'"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 2)
			w.erp.setTotal("1", "5.00")
			w.run()
			w.erp.Answer(func(c Call) Reply {
				if c.Method == "PUT" && c.Count == 1 {
					return Reply{Status: 422}
				}
				return w.erp.serve(c)
			})
			failed := w.approve(w.pending("different 1")[0], models.Failed)
			w.Must(w.Node.Jobs.Stop(t.Context()))
			w.Exec("UPDATE deliveries SET checked_until = now() + ?::text::interval", c.checkedFor)
			w.Replay(w.Parks(failed.EventID.String(), models.Refused))
			w.Await("the delivery", func() bool { return w.Count("deliveries WHERE "+c.reached) == 1 })
			w.Exec("DELETE FROM river_job")

			w.Start(w.settings)
			w.becomes(failed, models.Applied)
			Equal(t, "the ERP's total", w.erp.byID("1")[0].Total, "10.00")
		})
	}
}

func TestAnEditIsClosedWithItsLetter(t *testing.T) {
	w := newWorld(t, 0)
	for id, discard := range []func(models.DeadLetter){
		func(letter models.DeadLetter) { w.Act(models.Support, letter, "discard", `{"reason": "x"}`, 200) },
		func(letter models.DeadLetter) { // as the workers close one, with no job
			w.Exec("UPDATE dead_letters SET state = 'discarded', closed_at = now() WHERE id = ?", letter.ID)
			w.Must(jobs.InsertAlone(w.DB, jobs.Recover{}))
		},
	} {
		event := w.Outcome(w.Post("shop", fmt.Sprintf(`{"id": "e%d", "type": "created", "order": {}}`, id)), 422, "invalid")
		letter := w.Parks(event, models.InvalidEvent)
		w.API(models.Support, fmt.Sprintf("POST /dead-letters/%d/edit", letter.ID), `{"reason": "x", "changes": {".order.id": "7"}}`)
		edit := w.pending(fmt.Sprint("edit ", letter.ID))[0]
		discard(letter)
		w.becomes(edit, models.Obsolete)
	}
}
