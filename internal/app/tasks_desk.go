package app

import (
	"context"
	"time"

	"relevo/internal/desk/deadletter/bulk"
	"relevo/internal/ops/jobs"
)

func (a *App) deskTasks() []jobs.Task {
	actions := bulk.Actions{DB: a.taskDB, Key: a.Key, Config: a.Config, Jobs: a.Jobs}
	return []jobs.Task{
		{Name: bulk.Task, Every: bulk.Every, Run: actions.Work},
		{Name: "forget-bulk-actions", Every: time.Hour, Run: func(ctx context.Context) (bool, error) {
			return actions.Forget(ctx, time.Now().Add(-a.Config().Retention.Events))
		}},
	}
}
