package app

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"relevo/internal/desk/correction"
	"relevo/internal/desk/deadletter/bulk"
	"relevo/internal/desk/reconcile"
	"relevo/internal/desk/rehearsal"
	"relevo/internal/desk/table"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/receive"
	"relevo/internal/ops/alert"
	"relevo/internal/ops/jobs"
	"relevo/internal/ops/retention"
)

const (
	// alertInterval lets an alert fire and be sent well within 15 s of its condition.
	alertInterval   = 4 * time.Second
	recoverInterval = 30 * time.Second
	noteTimeout     = 5 * time.Second
)

// Reconcile is the node's reconciling, on the given pool.
func (a *App) Reconcile(db *gorm.DB) *reconcile.Service {
	return &reconcile.Service{DB: db, Key: a.Key, Config: a.Config, Reader: a.reader, Log: a.log, Corrections: a.corrections(db)}
}

func (a *App) corrections(db *gorm.DB) *correction.Service {
	return &correction.Service{DB: db, Key: a.Key, Config: a.Config, Reader: a.reader}
}

func (a *App) bulkActions() bulk.Actions {
	return bulk.Actions{DB: a.taskDB, Key: a.Key, Config: a.Config}
}

func (a *App) tables() table.Desk { return table.Desk{DB: a.taskDB, Key: a.Key, Config: a.Config()} }

func (a *App) rehearsals() rehearsal.Desk {
	return rehearsal.Desk{DB: a.taskDB, Key: a.Key, Config: a.Config()}
}

// startJobs starts the background work of every feature.
func (a *App) startJobs(ctx context.Context) (err error) {
	// The periodic one would wait for River's leader, which may be a node that has just died.
	if err := jobs.InsertAlone(a.taskDB.WithContext(ctx), jobs.Recover{}); err != nil {
		return err
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(a.Reconcile(a.taskDB).Work))
	river.AddWorker(workers, river.WorkFunc(a.Reconcile(a.taskDB).StartScheduled))
	river.AddWorker(workers, river.WorkFunc(a.corrections(a.taskDB).Follow))
	river.AddWorker(workers, river.WorkFunc(a.bulkActions().Work))
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[jobs.Rehearsal]) error {
		return a.rehearsals().Work(ctx, job.Args.ID)
	}))
	river.AddWorker(workers, river.WorkFunc(a.Alerts.Send))
	river.AddWorker(workers, river.WorkFunc(a.Polls.Work))
	addWorker[jobs.CheckAlerts](workers, func(ctx context.Context) (bool, error) { return false, a.Alerts.Check(ctx) })
	addWorker[jobs.Recover](workers, func(ctx context.Context) (bool, error) { return false, a.recoverJobs(ctx) })
	addWorker[jobs.Unshelve](workers, func(ctx context.Context) (bool, error) { return queue.Unshelve(ctx, a.taskDB) })
	addWorker[jobs.Purge](workers, func(ctx context.Context) (bool, error) { return retention.Purge(ctx, a.taskDB, a.Config()) })
	addWorker[jobs.ReplayAwaiting](workers, func(ctx context.Context) (bool, error) { return false, a.tables().ReplayAwaiting(ctx) })
	addWorker[jobs.Reread](workers, a.reread)
	addWorker[jobs.ForgetBulkActions](workers, a.bulkActions().Forget)

	a.Jobs, err = jobs.Start(ctx, jobs.Options{
		DB: a.alertDB, URL: a.URL, Log: a.log, Workers: workers, Ended: a.jobEnded,
		Periodic: []*river.PeriodicJob{
			jobs.Every(alertInterval, jobs.CheckAlerts{}),
			jobs.Every(recoverInterval, jobs.Recover{}),
			jobs.Every(time.Minute, jobs.Purge{}),
			jobs.Every(time.Hour, jobs.ForgetBulkActions{}),
		},
	})
	if err == nil {
		a.configureJobs(ctx)
	}
	return err
}

// addWorker is for a job with no arguments. It goes on for as long as work reports more.
func addWorker[T river.JobArgs](workers *river.Workers, work func(context.Context) (more bool, err error)) {
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[T]) error {
		more, err := work(ctx)
		if more && err == nil {
			return river.JobSnooze(0)
		}
		return err
	}))
}

// configureJobs takes up the running config's reconciliations, their schedules and its polls.
func (a *App) configureJobs(ctx context.Context) {
	for name := range a.Config().Reconciliations {
		a.Jobs.OpenQueues(ctx, name)
	}
	if err := jobs.InsertAlone(a.taskDB.WithContext(ctx), jobs.Schedules{}); err != nil {
		a.log.Warn("the schedules will be read again within a minute", "error", err)
	}
	if err := a.Polls.Adopt(ctx); err != nil {
		a.log.Warn("the polls will be taken up within a minute", "error", err)
	}
	if err := a.recoverRereading(ctx); err != nil {
		a.log.Warn("the stored events will be read again within a minute", "error", err)
	}
}

// recoverJobs finds unfinished work that has no job.
func (a *App) recoverJobs(ctx context.Context) error {
	var failures []error
	for _, insertMissing := range []func(context.Context) error{
		a.corrections(a.taskDB).RecoverJobs, a.Reconcile(a.taskDB).RecoverJobs, a.bulkActions().RecoverJobs, a.Alerts.RecoverJobs,
		a.Polls.RecoverJobs, a.recoverUnshelving, a.recoverRereading,
		a.tables().RecoverJobs, a.rehearsals().RecoverJobs,
	} {
		failures = append(failures, insertMissing(ctx))
	}
	return errors.Join(failures...)
}

func (a *App) recoverUnshelving(ctx context.Context) error {
	more, err := queue.Unshelve(ctx, a.taskDB)
	if err != nil || !more {
		return err
	}
	return jobs.InsertMissing(a.taskDB.WithContext(ctx), jobs.Unshelve{})
}

func (a *App) reread(ctx context.Context) (more bool, err error) {
	return receive.Reread(ctx, a.taskDB, a.Key, a.Config())
}

// recoverRereading does the newest events itself, so that a node starts with them in its lists.
func (a *App) recoverRereading(ctx context.Context) error {
	for began := time.Now(); time.Since(began) < time.Second; {
		if more, err := a.reread(ctx); err != nil || !more {
			return err
		}
	}
	return jobs.InsertMissing(a.taskDB.WithContext(ctx), jobs.Reread{})
}

func (a *App) jobEnded(ctx context.Context, task string, err error) {
	if err != nil {
		a.log.Error("a background task failed", "task", task, "error", err)
	}
	a.noteTask(ctx, task, err)
}

func (a *App) noteTask(ctx context.Context, task string, failure error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), noteTimeout) // the task may have failed by running out of time
	defer cancel()
	if err := alert.NoteTask(a.alertDB.WithContext(ctx), a.Config(), task, failure != nil); err != nil {
		a.log.Debug("a task's end was not noted", "task", task, "error", err)
	}
}
