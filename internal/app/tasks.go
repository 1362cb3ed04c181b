package app

import (
	"context"
	"slices"

	"relevo/internal/jobs"
)

// startTasks starts the background work of every feature.
func (a *App) startTasks(ctx context.Context) error {
	return a.Jobs.Start(ctx, slices.Concat(a.deskTasks(), a.reconcileTasks(), a.operationsTasks()))
}

func (a *App) taskEnded(_ context.Context, task string, err error) {
	if err != nil {
		a.log.Error("a background task failed", "task", task, "error", err)
	}
}

func (a *App) operationsTasks() []jobs.Task { return nil }
