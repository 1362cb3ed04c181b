package reconcile

import (
	"log/slog"
	"sync"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/gateway/deliver"
	"relevo/internal/gateway/remote"
	"relevo/internal/ops/jobs"
)

// The background tasks.
const (
	runTask    = "runs"
	followTask = "corrections"
)

// Service is a node's share of reconciling.
type Service struct {
	DB     *gorm.DB
	Key    *secret.Key
	Config func() *config.Config
	Client *remote.Client
	Jobs   *jobs.Queue
	Log    *slog.Logger

	claiming sync.Mutex // held by the one piece that starts followers
}

// Tasks are what the service does in the background.
func (s *Service) Tasks() []jobs.Task {
	return []jobs.Task{
		{Name: runTask, Queue: jobs.RunsQueue, Every: 5 * time.Second, Run: s.WorkOnRuns},
		{Name: followTask, Queue: jobs.CorrectionsQueue, Every: 3 * time.Second, Run: s.FollowCorrections},
	}
}

func (s *Service) reader() deliver.Reader {
	return deliver.Reader{DB: s.DB, Config: s.Config, Client: s.Client}
}
