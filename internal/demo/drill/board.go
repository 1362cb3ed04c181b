package drill

import (
	"context"
	"slices"
	"sync"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/models"
)

// Why drills can't start.
const (
	UnderWay   models.Code = "drills_under_way"
	NoPostgres models.Code = "drills_need_postgres"
	NotOffered models.Code = "drills_not_offered"
)

// Starter is the role that may start drills. They harm no data, but they take
// processor time and memory from a node that may be busy.
const Starter = models.Manager

// Board runs one set of drills at a time on a node, and keeps the last set's
// reports in memory. A nil one has no drills to offer.
type Board struct {
	// Run runs drills, and calls tell whenever a story has grown.
	Run      func(ctx context.Context, names []string, tell func(Report)) error
	Obstacle *models.Reason // why they can't run on this machine
	Systems  []System       // in the demo only

	mu      sync.Mutex
	set     Set
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// Set is the drills that were started together.
type Set struct {
	Reports   []Report
	StartedBy string
	StartedAt time.Time
	Took      time.Duration
	Running   bool
	Trouble   string // why none of them could run
}

// Status is the board at one moment.
type Status struct {
	Set
	Obstacle *models.Reason // to starting another set
	Systems  []System
}

// Status gives the set that is running, or else the last one.
func (b *Board) Status() Status {
	if b == nil {
		return Status{Obstacle: models.Because(NotOffered)}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	status := Status{b.set, b.obstacle(), b.Systems}
	status.Reports = slices.Clone(status.Reports)
	return status
}

func (b *Board) obstacle() *models.Reason {
	if b.set.Running {
		return models.Because(UnderWay)
	}
	return b.Obstacle
}

// Start starts the drill of that name, or with no name all of them, and returns at once.
func (b *Board) Start(ctx context.Context, db *gorm.DB, by models.Actor, name string) error {
	if err := by.Need(Starter); err != nil {
		return err
	}
	if b == nil || name != "" && !slices.Contains(Names, name) {
		return models.NotFound()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if why := b.obstacle(); why != nil {
		return models.Conflict(why)
	}
	if err := audit.Record(db.WithContext(ctx), by, models.AuditRecord{Action: "drill.start", Subject: name}); err != nil {
		return err
	}

	names := Names
	if name != "" {
		names = []string{name}
	}
	b.set = Set{StartedBy: by.Name, StartedAt: time.Now(), Running: true}
	for _, name := range names {
		b.set.Reports = append(b.set.Reports, Report{Name: name, State: Waiting})
	}
	life, cancel := context.WithCancel(context.Background()) // the set outlives its request
	b.cancel = cancel
	b.running.Go(func() {
		defer cancel()
		b.end(b.Run(life, names, b.note))
	})
	return nil
}

func (b *Board) note(report Report) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.set.Reports[slices.IndexFunc(b.set.Reports, func(r Report) bool { return r.Name == report.Name })] = report
}

func (b *Board) end(trouble error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.set.Running, b.set.Took = false, time.Since(b.set.StartedAt)
	if trouble != nil {
		b.set.Trouble = trouble.Error()
	}
}

// Stop cuts short the set that is running, and waits until it has cleared up.
func (b *Board) Stop() {
	b.mu.Lock()
	if b.cancel != nil {
		b.cancel()
	}
	b.mu.Unlock()
	b.running.Wait()
}
