// Package jobs runs Relevo's background tasks as River jobs.
//
// A task is a named function that does a short piece of whatever is due, and is
// safe to run twice at once. What is due lives in the feature's own rows, so a
// job carries nothing, and one that is lost with its node is not missed: the
// next tick finds the same work.
package jobs

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"gorm.io/gorm"
)

// Task is one kind of background work.
type Task struct {
	Name  string
	Queue string        // one of those below; if empty, the one for the rest
	Every time.Duration // one node of all starts it this often
	// Run does a piece of some seconds. If it reports more, another starts at once.
	Run func(ctx context.Context) (more bool, err error)
}

// Each queue has workers of its own, so that work which waits for a system holds up no other kind.
const (
	AlertsQueue      = "alerts"
	RunsQueue        = "runs"
	CorrectionsQueue = "corrections"
)

var queues = map[string]river.QueueConfig{
	river.QueueDefault: {MaxWorkers: 8},
	AlertsQueue:        {MaxWorkers: 12},
	RunsQueue:          {MaxWorkers: 24},
	CorrectionsQueue:   {MaxWorkers: 8},
}

const pieceTimeout = 5 * time.Minute

type piece struct {
	Task string `json:"task"`
}

func (piece) Kind() string { return "task" }

// Queue is a node's share of the background work.
type Queue struct {
	river.WorkerDefaults[piece]
	client *river.Client[*sql.Tx]
	tasks  map[string]Task
	ended  func(ctx context.Context, task string, err error)
}

// New makes a queue. ended hears how each piece went.
func New(db *gorm.DB, log *slog.Logger, ended func(ctx context.Context, task string, err error)) (*Queue, error) {
	pool, err := db.DB()
	if err != nil {
		return nil, err
	}
	q := &Queue{tasks: map[string]Task{}, ended: ended}
	workers := river.NewWorkers()
	river.AddWorker(workers, q)
	q.client, err = river.NewClient(riverdatabasesql.New(pool), &river.Config{
		Workers:                     workers,
		Queues:                      queues,
		Logger:                      slog.New(errorsOnly{log.Handler()}),
		FetchPollInterval:           250 * time.Millisecond,
		JobTimeout:                  pieceTimeout,
		RescueStuckJobsAfter:        pieceTimeout,
		MaxAttempts:                 1,
		CompletedJobRetentionPeriod: time.Minute,
		DiscardedJobRetentionPeriod: time.Hour,
		ReindexerSchedule:           river.NeverSchedule(),
	})
	return q, err
}

// Start runs the tasks until Stop.
func (q *Queue) Start(ctx context.Context, tasks []Task) error {
	for _, task := range tasks {
		q.tasks[task.Name] = task
		q.client.PeriodicJobs().Add(river.NewPeriodicJob(river.PeriodicInterval(task.Every),
			func() (river.JobArgs, *river.InsertOpts) { return q.job(task.Name) }, &river.PeriodicJobOpts{RunOnStart: true}))
	}
	return q.client.Start(context.WithoutCancel(ctx))
}

func (q *Queue) job(task string) (river.JobArgs, *river.InsertOpts) {
	return piece{task}, &river.InsertOpts{Queue: q.tasks[task].Queue}
}

// Stop cuts the running pieces short, and waits for them.
func (q *Queue) Stop(ctx context.Context) error { return q.client.StopAndCancel(ctx) }

// Kick has a task run as soon as tx commits, without waiting for its next tick.
func (q *Queue) Kick(tx *gorm.DB, task string) error {
	args, options := q.job(task)
	var err error
	if own, inTx := tx.Statement.ConnPool.(*sql.Tx); inTx {
		_, err = q.client.InsertTx(tx.Statement.Context, own, args, options)
	} else {
		_, err = q.client.Insert(tx.Statement.Context, args, options)
	}
	return err
}

// Work runs one piece, for River.
func (q *Queue) Work(ctx context.Context, job *river.Job[piece]) error {
	task, known := q.tasks[job.Args.Task]
	if !known {
		return nil // another version's
	}
	more, err := task.Run(ctx)
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil
	}
	if q.ended(ctx, task.Name, err); more && err == nil {
		return river.JobSnooze(0)
	}
	return nil
}

// errorsOnly keeps River's chatter out of the log.
type errorsOnly struct{ slog.Handler }

func (errorsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelError }
