package jobs_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"relevo/internal/ops/jobs"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// An attempt is a job at work, which ends as the test says.
type attempt struct {
	ctx context.Context
	end chan<- error
}

type rig struct {
	*Rig
	attempts chan attempt
}

// someRun is in a queue that no node has opened.
var someRun = jobs.Run{ID: 1, Reconciliation: "Pedidos de ayer"}

func setup(t *testing.T) rig {
	r, workers := rig{New(t), make(chan attempt, 10)}, river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[jobs.Run]) error {
		end := make(chan error)
		r.attempts <- attempt{ctx, end}
		select {
		case err := <-end:
			return err
		case <-t.Context().Done():
			return nil
		}
	}))
	r.Must(jobs.InsertAlone(r.DB, someRun))
	client, err := jobs.Start(t.Context(), jobs.Options{
		DB: r.DB, URL: r.URL, Log: slog.New(slog.DiscardHandler), Workers: workers, Ended: func(context.Context, string, error) {},
	})
	r.Must(err)
	t.Cleanup(func() { r.Must(client.Stop(context.WithoutCancel(t.Context()))) })
	return r
}

func (r rig) next(within time.Duration) (a attempt) {
	r.T.Helper()
	select {
	case a = <-r.attempts:
	case <-time.After(within):
		r.T.Fatal("no attempt began within", within)
	}
	return a
}

func TestAJobThatIsAboutToFinishRunsAgainWhenItIsInserted(t *testing.T) {
	r := setup(t)
	first := r.next(time.Minute)
	r.Must(r.DB.Transaction(func(tx *gorm.DB) error {
		err := jobs.Insert(tx, someRun)
		first.end <- nil
		return err
	}))
	r.next(3 * time.Second)
}

func TestAStaleWorkerIsStoppedAndCannotFinishTheRescuedJob(t *testing.T) {
	r := setup(t)
	stale := r.next(time.Minute)
	r.Await("the rescue", func() bool {
		r.Exec("UPDATE river_job SET attempted_at = attempted_at - interval '1 minute' WHERE id = 1")
		return len(r.attempts) > 0
	})
	rescued := r.next(time.Second)
	<-stale.ctx.Done()
	stale.end <- nil
	rescued.end <- river.JobSnooze(time.Hour)
	r.Await("the snooze", func() bool { return r.Count("river_job WHERE state = 'scheduled'") == 1 })
}

func TestASnoozeEndsOnTime(t *testing.T) {
	r := setup(t)
	a := r.next(time.Minute)
	for range 3 {
		a.end <- river.JobSnooze(300 * time.Millisecond)
		a = r.next(3 * time.Second)
	}
	a.end <- errors.New("a failure")
	r.next(10 * time.Second)
}

func TestOnlyInsertWakesAJobThatSnoozes(t *testing.T) {
	r := setup(t)
	r.next(time.Minute).end <- river.JobSnooze(time.Hour)
	r.Await("the snooze", func() bool { return r.Count("river_job WHERE state = 'scheduled'") == 1 })
	r.Must(jobs.InsertMissing(r.DB, someRun))
	Equal(t, "jobs, and those that snooze", [2]int{r.Count("river_job"), r.Count("river_job WHERE state = 'scheduled'")}, [2]int{1, 1})
	r.Must(jobs.InsertAlone(r.DB, someRun))
	r.next(3 * time.Second)
}
