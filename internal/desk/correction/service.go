// Package correction decides on proposed repairs, follows the approved ones, and reads them for the pages.
package correction

import (
	"sync"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/gateway/remote"
	"relevo/internal/ops/jobs"
)

// The background tasks.
const (
	followTask = "corrections"
)

// Service is what a node does with corrections.
type Service struct {
	DB     *gorm.DB
	Key    *secret.Key
	Config func() *config.Config
	Client *remote.Client
	Jobs   *jobs.Queue

	claiming sync.Mutex // held by the one piece that starts followers
}

// Tasks are what the service does in the background.
func (s *Service) Tasks() []jobs.Task {
	return []jobs.Task{
		{Name: followTask, Queue: jobs.CorrectionsQueue, Every: 3 * time.Second, Run: s.FollowCorrections},
	}
}
