// Package reconcile runs reconciliations: it compares two systems' records, and proposes corrections.
package reconcile

import (
	"log/slog"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/desk/correction"
	"relevo/internal/gateway/remote"
	"relevo/internal/ops/jobs"
)

// The background tasks.
const (
	runTask = "runs"
)

// Service is a node's share of reconciling.
type Service struct {
	DB     *gorm.DB
	Key    *secret.Key
	Config func() *config.Config
	Client *remote.Client
	Jobs   *jobs.Queue
	Log    *slog.Logger

	Corrections *correction.Service
}

// Tasks are what the service does in the background.
func (s *Service) Tasks() []jobs.Task {
	return []jobs.Task{
		{Name: runTask, Queue: jobs.RunsQueue, Every: 5 * time.Second, Run: s.WorkOnRuns},
	}
}
