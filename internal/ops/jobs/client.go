package jobs

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivertype"
	"gorm.io/gorm"
)

const (
	workersPerQueue = 8
	// A job that has much to do snoozes well before jobTimeout, and so lets others have a turn.
	jobTimeout = 5 * time.Minute
	// The pause after a failure grows by retryStep each time, up to longestPause.
	retryStep    = 5 * time.Second
	longestPause = 30 * time.Second
)

// Options are what a node works jobs with.
type Options struct {
	DB       *gorm.DB // River's own statements; no job should be able to keep this pool waiting
	URL      string   // of the database, for one more connection, which listens
	Log      *slog.Logger
	Workers  *river.Workers
	Periodic []*river.PeriodicJob
	// Ended hears how each attempt went. subject is that of job_failed.
	Ended func(ctx context.Context, subject string, err error)
}

// Client is a node's share of the background work.
type Client struct {
	options  Options
	river    *river.Client[*sql.Tx]
	listener *pgxpool.Pool
	cancel   context.CancelFunc
	running  sync.WaitGroup
}

// Every is a periodic job, which one node of all inserts.
func Every(interval time.Duration, args river.JobArgs) *river.PeriodicJob {
	return river.NewPeriodicJob(river.PeriodicInterval(interval),
		func() (river.JobArgs, *river.InsertOpts) { return args, nil }, &river.PeriodicJobOpts{RunOnStart: true})
}

// Backoff is the pause before a job looks again at something that it has waited so long for.
func Backoff(waited time.Duration) time.Duration {
	return min(max(waited/4, 50*time.Millisecond), longestPause)
}

// Start works jobs until Stop.
func Start(ctx context.Context, o Options) (*Client, error) {
	pool, err := o.DB.DB()
	if err != nil {
		return nil, err
	}
	c, ctx := &Client{options: o}, context.WithoutCancel(ctx)
	if c.listener, err = listenerPool(ctx, o.URL); err != nil {
		return nil, err
	}
	queue := river.QueueConfig{MaxWorkers: workersPerQueue}
	c.river, err = river.NewClient(riverdatabasesql.NewWithPgxListener(pool, c.listener), &river.Config{
		Workers:      o.Workers,
		PeriodicJobs: o.Periodic,
		Queues: map[string]river.QueueConfig{
			river.QueueDefault: queue, alertsQueue: queue, webhookQueue: queue, teamsQueue: queue, emailQueue: queue,
			correctionsQueue(""): queue, bulkQueue: {MaxWorkers: 4 * workersPerQueue}, pollsQueue: {MaxWorkers: 1000},
		},
		Middleware:                  []rivertype.Middleware{river.WorkerMiddlewareFunc(c.attempt)},
		RetryPolicy:                 retryPolicy{},
		Logger:                      slog.New(errorsOnly{o.Log.Handler()}),
		FetchCooldown:               20 * time.Millisecond,
		FetchPollInterval:           time.Minute, // a fallback: inserts and announceDue wake the workers
		JobTimeout:                  jobTimeout,
		CompletedJobRetentionPeriod: time.Minute,
		DiscardedJobRetentionPeriod: time.Hour,
		ReindexerSchedule:           river.NeverSchedule(),
	})
	if err == nil {
		err = c.river.Start(ctx)
	}
	if err != nil {
		c.listener.Close()
		return nil, err
	}
	ctx, c.cancel = context.WithCancel(ctx)
	c.running.Go(func() { c.supervise(ctx) })
	return c, nil
}

func listenerPool(ctx context.Context, url string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, errors.New("the database URL is not valid") // the parser's error quotes it
	}
	params := config.ConnConfig.RuntimeParams
	params["application_name"] = cmp.Or(params["application_name"], "relevo")
	return pgxpool.NewWithConfig(ctx, config)
}

// OpenQueues has this node work a reconciliation's jobs as soon as they are inserted.
func (c *Client) OpenQueues(ctx context.Context, reconciliation string) {
	c.openQueue(ctx, runsQueue(reconciliation))
	c.openQueue(ctx, correctionsQueue(reconciliation))
}

// openQueue reports no failure, since announceDue opens any queue that has work.
func (c *Client) openQueue(ctx context.Context, name string) {
	err := c.river.Queues().Add(name, river.QueueConfig{MaxWorkers: workersPerQueue})
	if err != nil && !errors.Is(err, &river.QueueAlreadyAddedError{}) {
		_ = c.river.Queues().Remove(ctx, name) // River keeps a queue that failed to start
	}
}

// Stop interrupts the running jobs, and leaves them to the other nodes or to the next start.
func (c *Client) Stop(ctx context.Context) error {
	c.cancel()
	c.running.Wait()
	defer c.listener.Close()
	if err := c.river.StopAndCancel(ctx); err != nil {
		return err
	}
	_, err := announceDue(c.options.DB.WithContext(ctx))
	return err
}

// attempt is around every job's work.
func (c *Client) attempt(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go c.heartbeat(ctx, job.ID, cancel)

	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return river.JobSnooze(0) // an interruption is no failure
	}
	failure := err
	if _, snoozed := errors.AsType[*river.JobSnoozeError](err); snoozed {
		failure = nil
	}
	subject, _, _ := strings.Cut(job.Kind, ":")
	c.options.Ended(ctx, subject, failure)
	return err
}

// retryPolicy keeps pauses short, since a lane may be waiting for the job.
type retryPolicy struct{}

func (retryPolicy) NextRetry(job *rivertype.JobRow) time.Time {
	return time.Now().Add(min(time.Duration(job.Attempt)*retryStep, longestPause))
}

// errorsOnly keeps River's chatter out of the log.
type errorsOnly struct{ slog.Handler }

func (errorsOnly) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelError }
