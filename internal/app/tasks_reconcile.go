package app

import (
	"gorm.io/gorm"

	"relevo/internal/desk/correction"
	"relevo/internal/desk/reconcile"
	"relevo/internal/ops/jobs"
)

// Reconcile is the node's reconciling, on the given pool.
func (a *App) Reconcile(db *gorm.DB) *reconcile.Service {
	return &reconcile.Service{DB: db, Key: a.Key, Config: a.Config, Client: a.Client, Jobs: a.Jobs, Log: a.log, Corrections: a.corrections(db)}
}

func (a *App) corrections(db *gorm.DB) *correction.Service {
	return &correction.Service{DB: db, Key: a.Key, Config: a.Config, Client: a.Client, Jobs: a.Jobs}
}

func (a *App) reconcileTasks() []jobs.Task {
	return append(a.Reconcile(a.taskDB).Tasks(), a.corrections(a.taskDB).Tasks()...)
}
