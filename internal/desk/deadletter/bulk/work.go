package bulk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"relevo/internal/desk/deadletter"
	"relevo/internal/gateway/deliver"
	"relevo/models"
)

const (
	// Every is how often Work should start. A piece lasts longer, so that the next
	// has begun before it ends.
	Every       = 4 * time.Second
	pieceLength = Every + time.Second
	// An action that has fallen behind, as over a restart, makes up no more than this.
	catchUp = 50 * time.Millisecond
)

// Work does items as they fall due, for some seconds. Any number may run at once.
func (a Actions) Work(ctx context.Context) (more bool, err error) {
	var failures error
	for end := time.Now().Add(pieceLength); time.Now().Before(end); {
		var t turn
		if err := a.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error { return t.take(ctx, a, tx) }); err != nil {
			return false, err
		}
		if t.failure != nil {
			failures = t.failure
		}
		if t.action.ID == 0 || t.wait > time.Until(end) {
			break
		}
		select {
		case <-time.After(t.wait):
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
	return false, failures
}

// turn is one item of the action that is due first, or the wait for it.
type turn struct {
	action  models.BulkAction
	wait    time.Duration
	failure error
}

func (t *turn) take(ctx context.Context, a Actions, tx *gorm.DB) error {
	b := &t.action
	err := tx.Raw(`SELECT * FROM bulk_actions WHERE state = 'running' ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED`).Scan(b).Error
	if err != nil || b.ID == 0 {
		return err
	}
	now, err := models.Now(tx)
	if t.wait = b.DueAt.Sub(now); err != nil || t.wait > 0 {
		return err
	}
	err = tx.Raw(`SELECT target FROM bulk_items WHERE bulk_action_id = ? AND target > ? ORDER BY target LIMIT 1`,
		b.ID, b.LastTarget).Scan(&b.LastTarget).Error
	if err != nil {
		return err
	}
	desk := deadletter.Desk{DB: tx, Key: a.Key, Config: a.Config(), By: models.Actor{Name: b.Actor, Role: models.Support}}
	if err := t.count(tx, apply(ctx, desk, b)); err != nil {
		return err
	}

	if earliest := now.Add(-catchUp); b.DueAt.Before(earliest) {
		b.DueAt = earliest
	}
	if b.DueAt = b.DueAt.Add(time.Duration(float64(time.Second) / b.Rate)); b.Handled() == b.Total {
		b.State, b.FinishedAt = models.BulkDone, &now
	}
	return tx.Select("state", "done", "skipped", "failed", "last_target", "due_at", "finished_at").Updates(b).Error
}

// apply runs in a savepoint, so an item that is refused leaves no trace.
func apply(ctx context.Context, desk deadletter.Desk, b *models.BulkAction) error {
	switch b.Action {
	case models.BulkReplay:
		return desk.Replay(ctx, b.LastTarget, b.Reason, deliver.Waivers{})
	case models.BulkDiscard:
		return desk.Discard(ctx, b.LastTarget, b.Reason)
	case models.BulkAssign:
		return desk.Assign(ctx, b.LastTarget, b.Owner, b.Reason)
	default:
		return desk.Reprocess(ctx, models.EventID(b.LastTarget), b.Reason)
	}
}

// count keeps an item's row only if there is something to say about it.
func (t *turn) count(tx *gorm.DB, outcome error) error {
	b, why := &t.action, models.Because(models.ItemFailed)
	switch refusal, refused := errors.AsType[*models.Refusal](outcome); {
	case outcome == nil:
		b.Done++
		return tx.Exec(`DELETE FROM bulk_items WHERE bulk_action_id = ? AND target = ?`, b.ID, b.LastTarget).Error
	case refused:
		b.Skipped, why = b.Skipped+1, refusal.Reason
	default:
		b.Failed, t.failure = b.Failed+1, fmt.Errorf("item %d of bulk action %d: %w", b.LastTarget, b.ID, outcome)
	}
	stored, err := json.Marshal(why)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE bulk_items SET reason = ?::jsonb WHERE bulk_action_id = ? AND target = ?`, string(stored), b.ID, b.LastTarget).Error
}

// Forget removes the oldest action that ended before a time. Its audit records stay.
func (a Actions) Forget(ctx context.Context, before time.Time) (more bool, err error) {
	var gone int64
	err = a.DB.WithContext(ctx).Raw(`
		WITH action AS (DELETE FROM bulk_actions WHERE id = (SELECT min(id) FROM bulk_actions WHERE finished_at < ?) RETURNING id),
		     items AS (DELETE FROM bulk_items WHERE bulk_action_id IN (SELECT id FROM action))
		SELECT count(*) FROM action`, before).Scan(&gone).Error
	return gone > 0, err
}
