package bulk

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"relevo/internal/desk/deadletter"
	"relevo/internal/gateway/flow"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

const (
	// An action that has fallen behind, as over a restart, makes up no more than this.
	catchUp = 50 * time.Millisecond
	// Up to this, the job waits for its next item in its worker; beyond it, it snoozes.
	longestSleep = time.Second
	// After turnTime the job lets others have its worker, or reports the items that have failed.
	turnTime        = time.Minute
	failingTurnTime = 5 * time.Second
)

// RecoverJobs gives a job to each action that is running.
func (a Actions) RecoverJobs(ctx context.Context) error {
	db := a.DB.WithContext(ctx)
	var running []jobs.BulkAction
	if err := db.Raw(`SELECT id FROM bulk_actions WHERE state = 'running'`).Scan(&running).Error; err != nil {
		return err
	}
	return jobs.InsertMissing(db, running...)
}

// Work does an action's items as they fall due.
func (a Actions) Work(ctx context.Context, job *river.Job[jobs.BulkAction]) error {
	var failure error
	for began := time.Now(); ; {
		var item item
		if err := a.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error { return item.do(ctx, a, tx, job.Args.ID) }); err != nil {
			return err
		}
		failure = cmp.Or(item.failure, failure)
		switch {
		case item.action.State != models.BulkRunning, failure != nil && time.Since(began)+item.wait > failingTurnTime:
			return failure
		case failure == nil && (item.wait > longestSleep || time.Since(began) > turnTime):
			return river.JobSnooze(item.wait)
		}
		if err := jobs.Sleep(ctx, item.wait); err != nil {
			return err
		}
	}
}

// item is an action's next item, or the wait for it.
type item struct {
	action  models.BulkAction
	wait    time.Duration
	failure error
}

// do holds the action's row, so the item's effect and its count are one commit, however many workers try.
func (it *item) do(ctx context.Context, a Actions, tx *gorm.DB, id int64) error {
	b := &it.action
	err := tx.Raw(`SELECT * FROM bulk_actions WHERE id = ? FOR UPDATE`, id).Scan(b).Error
	if err != nil || b.State != models.BulkRunning {
		return err
	}
	now, err := models.Now(tx)
	if err != nil {
		return err
	}
	if b.DueAt.After(now) {
		it.wait = b.DueAt.Sub(now)
		return nil
	}
	err = tx.Raw(`SELECT target FROM bulk_items WHERE bulk_action_id = ? AND target > ? ORDER BY target LIMIT 1`,
		b.ID, b.LastItem).Scan(&b.LastItem).Error
	if err != nil {
		return err
	}
	desk := deadletter.Desk{DB: tx, Key: a.Key, Config: a.Config(), By: models.Actor{Name: b.Actor, Role: models.Support}}
	if err := it.count(tx, apply(ctx, desk, b)); err != nil {
		return err
	}

	if earliest := now.Add(-catchUp); b.DueAt.Before(earliest) {
		b.DueAt = earliest
	}
	b.DueAt = b.DueAt.Add(time.Duration(float64(time.Second) / b.Rate))
	if b.Handled() == b.Total {
		b.State, b.FinishedAt = models.BulkDone, &now
	}
	return tx.Select("state", "done", "skipped", "failed", "last_item", "due_at", "finished_at").Updates(b).Error
}

// apply runs in a savepoint, so an item that is refused leaves no trace.
func apply(ctx context.Context, desk deadletter.Desk, b *models.BulkAction) error {
	switch b.Action {
	case models.BulkReplay:
		return desk.Replay(ctx, b.LastItem, b.Reason, flow.Waivers{})
	case models.BulkDiscard:
		return desk.Discard(ctx, b.LastItem, b.Reason)
	case models.BulkAssign:
		return desk.Assign(ctx, b.LastItem, b.Owner, b.Reason)
	default:
		return desk.Reprocess(ctx, models.EventID(b.LastItem), b.Reason)
	}
}

// count keeps an item's row only if there is something to say about it.
func (it *item) count(tx *gorm.DB, outcome error) error {
	b, why := &it.action, models.Because(models.ItemFailed)
	switch refusal, refused := errors.AsType[*models.Refusal](outcome); {
	case outcome == nil:
		b.Done++
		return tx.Exec(`DELETE FROM bulk_items WHERE bulk_action_id = ? AND target = ?`, b.ID, b.LastItem).Error
	case refused:
		b.Skipped, why = b.Skipped+1, refusal.Reason
	default:
		b.Failed, it.failure = b.Failed+1, fmt.Errorf("item %d of bulk action %d: %w", b.LastItem, b.ID, outcome)
	}
	stored, err := json.Marshal(why)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE bulk_items SET reason = ?::jsonb WHERE bulk_action_id = ? AND target = ?`, string(stored), b.ID, b.LastItem).Error
}

// Forget removes the oldest action that retention no longer keeps. Its audit records stay.
func (a Actions) Forget(ctx context.Context) (more bool, err error) {
	before := time.Now().Add(-a.Config().Retention.Events)
	var gone int64
	err = a.DB.WithContext(ctx).Raw(`
		WITH action AS (DELETE FROM bulk_actions WHERE id = (SELECT min(id) FROM bulk_actions WHERE finished_at < ?) RETURNING id),
		     items AS (DELETE FROM bulk_items WHERE bulk_action_id IN (SELECT id FROM action))
		SELECT count(*) FROM action`, before).Scan(&gone).Error
	return gone > 0, err
}
