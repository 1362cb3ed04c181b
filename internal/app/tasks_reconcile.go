package app

import "relevo/internal/jobs"

func (a *App) reconcileTasks() []jobs.Task { return nil }
