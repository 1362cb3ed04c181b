package correction

import (
	"cmp"
	"context"
	"reflect"
	"strconv"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/desk/compare"
	"relevo/internal/gateway/queue"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

const (
	// admissionTime is how long a move's reads may wait for their systems' limits, beyond their own timeouts.
	admissionTime = 20 * time.Second
	soonest       = 50 * time.Millisecond
	// Up to this, the job waits in its worker; beyond it, it snoozes.
	longestSleep = 100 * time.Millisecond

	checkPatience    = 2 * time.Minute // short, since the record's newer events wait behind it
	readBackPatience = 24 * time.Hour
)

// RecoverJobs gives a job to each correction that Follow has something to do for.
func (s *Service) RecoverJobs(ctx context.Context) error {
	db := s.DB.WithContext(ctx)
	var unfinished []jobs.Correction
	err := db.Raw(`
		SELECT id, reconciliation FROM corrections c WHERE state IN ('approved', 'failed') AND (outcome->>'code') IS DISTINCT FROM ?
			AND (state = 'approved' OR EXISTS (SELECT FROM deliveries WHERE correction_id = c.id AND finished_at > c.closed_at))
		UNION SELECT id, reconciliation FROM corrections
			WHERE id IN (SELECT correction_id FROM deliveries WHERE correction_id IS NOT NULL AND finished_at IS NULL)
		UNION SELECT id, reconciliation FROM corrections c WHERE reconciliation = '' AND state = 'pending'
			AND EXISTS (SELECT FROM dead_letters WHERE id = c.letter_id AND state <> 'open')`, models.AwaitsUpload).Scan(&unfinished).Error
	if err != nil {
		return err
	}
	return jobs.InsertMissing(db, unfinished...)
}

// Follow makes the fresh read that a correction's delivery waits for, and the read-back once that has ended.
func (s *Service) Follow(ctx context.Context, job *river.Job[jobs.Correction]) error {
	reader := compare.Reader{
		DB:          s.DB,
		Calls:       s.Reader,
		Correlation: "correction-" + strconv.FormatInt(job.Args.ID, 10),
	}
	for {
		f := &follower{Service: s, reader: reader, db: s.DB.WithContext(ctx), cfg: s.Config(), since: job.CreatedAt}
		again, err := f.move(ctx, job.Args.ID)
		switch {
		case err != nil || again == 0:
			return err
		case again > longestSleep:
			return river.JobSnooze(again)
		}
		if err := jobs.Sleep(ctx, again); err != nil {
			return err
		}
	}
}

// follower takes one correction one move further. Each move gives the time
// until the next, or 0 if there is none.
type follower struct {
	*Service
	reader   compare.Reader
	db       *gorm.DB
	cfg      *config.Config
	since    time.Time // the approval or the replay
	now      time.Time
	c        *models.Correction
	delivery models.Delivery
}

func (f *follower) move(ctx context.Context, id int64) (again time.Duration, err error) {
	if f.now, err = models.Now(f.db); err != nil {
		return 0, err
	}
	if f.c, f.delivery, err = load(f.db, id); err != nil {
		return 0, err
	}
	reads, cancel := context.WithTimeout(ctx, f.readTime())
	defer cancel()

	switch c, d := f.c, f.delivery; {
	case c.State == models.Pending:
		return 0, closeOrphanedEdit(f.db, id)
	case d.State == models.Waiting && d.Wait == models.WaitCheck:
		again, err = f.check(reads)
	case d.State == models.Waiting || d.State == models.Running:
		return f.wait(jobs.Backoff(f.now.Sub(f.since)), nil)
	case c.State != models.Approved && !f.deliveredSinceClosing():
		return 0, nil
	case d.State == models.Done && c.Kind == models.Edit:
		return f.end(models.Applied, models.Because(models.EditDelivered))
	case d.State == models.Done && c.FromUpload:
		return f.awaitUpload()
	case d.State == models.Done:
		again, err = f.readBack(reads)
	default:
		return f.end(models.Failed, cmp.Or(d.Reason, models.Because(models.AllDeclined)))
	}
	switch why, ended := failedRead(reads, err), f.delivery.FinishedAt; {
	case why == nil:
		return again, err
	case ended != nil && f.now.Sub(*ended) > readBackPatience:
		return f.end(models.Failed, models.Because(models.NotReadBack).After(why))
	default:
		return f.wait(jobs.Backoff(f.now.Sub(f.since)), why)
	}
}

// load reads a correction and its delivery. An edit may have several; the one that is worst off decides.
func load(db *gorm.DB, id int64) (c *models.Correction, d models.Delivery, err error) {
	c = &models.Correction{}
	if err := db.Where("id = ?", id).Find(c).Error; err != nil {
		return nil, d, err
	}
	err = db.Where("correction_id = ?", id).Order("state NOT IN ('waiting', 'running'), state = 'done', finished_at DESC, id").Limit(1).Find(&d).Error
	return c, d, err
}

// deliveredSinceClosing reports whether a replay has given a closed correction another outcome.
func (f *follower) deliveredSinceClosing() bool {
	return f.c.ClosedAt != nil && f.delivery.FinishedAt != nil && f.delivery.FinishedAt.After(*f.c.ClosedAt)
}

// closeOrphanedEdit closes an edit whose letter has been dealt with in another way.
func closeOrphanedEdit(db *gorm.DB, id int64) error {
	return db.Exec(`
		UPDATE corrections SET state = 'obsolete', closed_at = now(),
			outcome = jsonb_build_object('code', 'letter_closed', 'args', jsonb_build_object('state', letter.state))
		FROM dead_letters letter
		WHERE corrections.id = ? AND corrections.state = 'pending' AND letter.id = letter_id AND letter.state <> 'open'`, id).Error
}

// wait shows why until the next move. A correction that failed and was replayed keeps its outcome meanwhile.
func (f *follower) wait(again time.Duration, why *models.Reason) (time.Duration, error) {
	if f.c.State != models.Approved || reflect.DeepEqual(f.c.Outcome, why) {
		return again, nil
	}
	return f.commit(func(tx *gorm.DB) (time.Duration, error) { return again, f.setOutcome(tx, why) })
}

func (f *follower) setOutcome(tx *gorm.DB, why *models.Reason) error {
	return tx.Model(f.c).Select("Outcome").Updates(&models.Correction{Outcome: why}).Error
}

func (f *follower) end(state models.CorrectionState, why *models.Reason) (time.Duration, error) {
	return f.commit(func(tx *gorm.DB) (time.Duration, error) { return 0, End(tx, f.c, state, why) })
}

// commit writes only if the correction and its delivery are as the move found them.
// If another worker, a run or a replay has come between, the next move starts afresh.
func (f *follower) commit(write func(tx *gorm.DB) (time.Duration, error)) (again time.Duration, err error) {
	again = soonest
	err = f.db.Transaction(func(tx *gorm.DB) error {
		if err := queue.LockEntities(tx, f.delivery.EntityKey); err != nil {
			return err
		}
		c, d, err := load(tx, f.c.ID)
		if err != nil || !reflect.DeepEqual(progress(c, d), progress(f.c, f.delivery)) {
			return err
		}
		again, err = write(tx)
		return err
	})
	return again, err
}

// progress is what changes when a correction or its delivery moves on.
func progress(c *models.Correction, d models.Delivery) []any {
	return []any{c.State, c.ClosedAt, d.ID, d.State, d.Wait, d.CheckedUntil, d.FinishedAt}
}
