package jobs

import (
	"context"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"
)

// River rescues a dead node's job only after the longest time that a job may take, and finds
// the end of a snooze only by polling each queue. This file makes both prompt and cheap.
const (
	heartbeatInterval = 2 * time.Second
	// A running job with no heartbeat for this long is started again. A shorter time
	// would do so to a node that is only slow; a longer one delays work after a crash.
	abandonedAfter    = 15 * time.Second
	superviseInterval = 5 * time.Second
	// superviseGap bounds the rate of statements when many jobs snooze.
	superviseGap = 20 * time.Millisecond
)

// heartbeat keeps a job from being rescued until ctx ends, and stops its work once it has been restarted.
func (c *Client) heartbeat(ctx context.Context, id int64, stop context.CancelFunc) {
	for Sleep(ctx, heartbeatInterval) == nil {
		beat := c.options.DB.WithContext(ctx).Exec(`UPDATE river_job SET attempted_at = now() WHERE id = ? AND state = 'running'`, id)
		if beat.Error == nil && beat.RowsAffected == 0 {
			stop()
		}
	}
}

// supervise runs on every node, since the one that has died may be River's leader.
func (c *Client) supervise(ctx context.Context) {
	postponed, unsubscribe := c.river.SubscribeConfig(&river.SubscribeConfig{
		ChanSize: 1, Kinds: []river.EventKind{river.EventKindJobSnoozed, river.EventKindJobFailed},
	})
	defer unsubscribe()
	for Sleep(ctx, superviseGap) == nil {
		next, err := c.superviseOnce(ctx)
		if err != nil {
			c.options.Log.Debug("the jobs were not supervised", "error", err) // River reports a database that is down
		}
		select {
		case <-ctx.Done():
		case <-postponed:
		case <-time.After(next):
		}
	}
}

// superviseOnce rescues abandoned jobs, wakes the workers of those that are due, and says when to come again.
func (c *Client) superviseOnce(ctx context.Context) (next time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, abandonedAfter)
	defer cancel()
	db, next := c.options.DB.WithContext(ctx), superviseInterval
	err = db.Exec(restart+` WHERE id IN (
		SELECT id FROM river_job WHERE state = 'running' AND attempted_at < now() - make_interval(secs => ?) FOR UPDATE SKIP LOCKED)`,
		abandonedAfter.Seconds()).Error
	if err != nil {
		return next, err
	}
	queues, err := announceDue(db)
	for _, queue := range queues {
		c.openQueue(ctx, queue.Name)
		if queue.NextIn > 0 {
			next = min(next, time.Duration(queue.NextIn*float64(time.Second)))
		}
	}
	return next, err
}

type waitingQueue struct {
	Name   string
	NextIn float64 // seconds until another of its jobs falls due; 0 if none will
}

// announceDue tells every node of the queues that have a job due, as River does of an insert.
func announceDue(db *gorm.DB) (queues []waitingQueue, err error) {
	err = db.Raw(`
		SELECT queue AS name, coalesce(date_part('epoch', min(scheduled_at) FILTER (WHERE scheduled_at > now()) - now()), 0) AS next_in,
			CASE WHEN min(scheduled_at) <= now() THEN pg_notify(current_schema() || '.river_insert', json_build_object('queue', queue)::text) END
		FROM river_job WHERE state IN ('available', 'scheduled', 'retryable') GROUP BY queue`).Scan(&queues).Error
	return queues, err
}

// Sleep is for a wait that is too short for a snooze, which takes River up to a quarter of a second.
func Sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}
