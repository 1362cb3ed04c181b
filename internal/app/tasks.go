package app

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"relevo/internal/gateway/deliver"
	"relevo/internal/ops/alert"
	"relevo/internal/ops/alert/watch"
	"relevo/internal/ops/jobs"
	"relevo/internal/ops/retention"
	"relevo/models"
	"relevo/views/i18n"
)

const (
	// alertInterval lets an alert fire and be sent well within 15 s of its condition.
	alertInterval = 4 * time.Second
	noteTimeout   = 5 * time.Second
)

// startTasks starts the background work of every feature.
func (a *App) startTasks(ctx context.Context) error {
	return a.Jobs.Start(ctx, slices.Concat(a.deskTasks(), a.reconcileTasks(), a.operationsTasks()))
}

func (a *App) operationsTasks() []jobs.Task {
	return []jobs.Task{
		{Name: "alerts.check", Queue: jobs.AlertsQueue, Every: alertInterval, Run: a.checkAlerts},
		{Name: watch.SendTask, Queue: jobs.AlertsQueue, Every: alertInterval, Run: a.Alerts.Send},
		{Name: "resume", Every: 3 * time.Second, Run: func(ctx context.Context) (bool, error) {
			return deliver.Unshelve(ctx, a.taskDB)
		}},
		{Name: "retention", Every: time.Minute, Run: func(ctx context.Context) (bool, error) {
			return retention.Purge(ctx, a.taskDB, a.Config())
		}},
	}
}

func (a *App) checkAlerts(ctx context.Context) (more bool, err error) {
	news, err := a.Alerts.Check(ctx)
	if news {
		err = errors.Join(err, a.Jobs.Kick(a.alertDB.WithContext(ctx), watch.SendTask))
	}
	return false, err
}

func sayAlert(a models.Alert) (title, detail string) { return i18n.English().Alert(a) }

func (a *App) taskEnded(ctx context.Context, task string, err error) {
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

// reloadTask names this machine's reading of the config, as the subject of job_failed.
func reloadTask() string {
	host, _ := os.Hostname() // only a label
	return "config on " + host
}
