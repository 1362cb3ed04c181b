package app

import "relevo/internal/jobs"

func (a *App) deskTasks() []jobs.Task { return nil }
