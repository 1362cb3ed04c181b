package reconcile

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/deliver"
	"relevo/models"
)

const (
	followBatch = 8
	followLease = 20 * time.Second
	followTime  = 3 * time.Second // of one piece
	soonest     = 100 * time.Millisecond
	latest      = 30 * time.Second

	checkPatience    = 2 * time.Minute // short, since the record's newer events wait behind it
	readBackPatience = 24 * time.Hour
)

// FollowCorrections looks after approved corrections: it makes the fresh read
// that their deliveries wait for, and the read-back once those have ended.
func (s *Service) FollowCorrections(ctx context.Context) (more bool, err error) {
	db := s.DB.WithContext(ctx)
	if err := closeOrphanedEdits(db); err != nil {
		return false, err
	}
	for end := time.Now().Add(followTime); time.Now().Before(end); {
		var due []*models.Correction
		err := db.Raw(`
			UPDATE corrections SET due_at = now() + make_interval(secs => ?) WHERE id IN (
				SELECT id FROM corrections WHERE due_at <= now() ORDER BY due_at LIMIT ? FOR UPDATE SKIP LOCKED)
			RETURNING *`, followLease.Seconds(), followBatch).Scan(&due).Error
		if err != nil {
			return false, err
		}
		var group errgroup.Group
		for _, c := range due {
			group.Go(func() error { return s.follow(ctx, c) })
		}
		if err := group.Wait(); err != nil {
			return false, err
		}
		if len(due) > 0 {
			continue
		}
		var soon int64
		if err := db.Model(&models.Correction{}).Where("due_at < now() + interval '1 second'").Count(&soon).Error; err != nil || soon == 0 {
			return false, err
		}
		time.Sleep(soonest)
	}
	return false, nil
}

// closeOrphanedEdits closes the edits of letters that have been dealt with in another way.
func closeOrphanedEdits(db *gorm.DB) error {
	return db.Exec(`
		UPDATE corrections SET state = 'obsolete', closed_at = now(),
			outcome = jsonb_build_object('code', 'letter_closed', 'args', jsonb_build_object('state', letter.state))
		FROM dead_letters letter
		WHERE reconciliation = '' AND corrections.state = 'pending' AND letter.id = letter_id AND letter.state <> 'open'`).Error
}

// follower takes one correction one move further.
type follower struct {
	*Service
	asker
	db       *gorm.DB
	cfg      *config.Config
	c        *models.Correction
	delivery models.Delivery
	now      time.Time
}

func (s *Service) follow(ctx context.Context, c *models.Correction) (err error) {
	f := &follower{Service: s, asker: asker{s.reader(), "correction-" + strconv.FormatInt(c.ID, 10)}, db: s.DB.WithContext(ctx), cfg: s.Config(), c: c}
	if f.now, err = models.Now(f.db); err != nil {
		return err
	}
	// An edit may have several deliveries; the one that is worst off decides.
	err = f.db.Where("correction_id = ?", c.ID).Order("state NOT IN ('waiting', 'running'), state = 'done'").Limit(1).Find(&f.delivery).Error
	if err != nil {
		return err
	}
	reads, cancel := context.WithTimeout(ctx, followLease+maxReadTime(f.cfg.Reconciliations[c.Reconciliation]))
	defer cancel()

	switch d := f.delivery; {
	case d.State == models.Waiting && d.Wait == models.WaitCheck:
		err = f.check(reads)
	case d.State == models.Waiting || d.State == models.Running:
		return f.later(nil)
	case d.State == models.Done && c.Kind == models.Edit:
		return f.end(models.Applied, models.Because(models.EditDelivered))
	case d.State == models.Done && c.FromUpload:
		return f.awaitUpload()
	case d.State == models.Done:
		err = f.readBack(reads)
	default:
		return f.end(models.Failed, cmp.Or(d.Reason, models.Because(models.AllDeclined)))
	}
	switch why, ended := failedRead(reads, err), f.delivery.FinishedAt; {
	case why == nil:
		return err
	case ended != nil && f.now.Sub(*ended) > readBackPatience:
		return f.end(models.Failed, models.Because(models.NotReadBack).After(why))
	default:
		return f.later(why)
	}
}

// later looks again after a pause that grows with the wait. why is shown meanwhile.
func (f *follower) later(why *models.Reason) error {
	return f.at(f.now.Add(min(max(f.now.Sub(*f.c.DecidedAt)/4, soonest), latest)), why)
}

func (f *follower) at(due time.Time, why *models.Reason) error {
	f.c.DueAt, f.c.Outcome = &due, why
	fields := []string{"DueAt"}
	if f.c.State == models.Approved { // one that failed and was replayed keeps its story until there is a better
		fields = append(fields, "Outcome")
	}
	return f.db.Model(f.c).Where("state = ?", f.c.State).Select(fields).Updates(f.c).Error
}

// end closes the correction, unless its delivery has been replayed since it was read.
func (f *follower) end(state models.CorrectionState, why *models.Reason) error {
	return f.locked(func(tx *gorm.DB) error {
		var moving int64
		err := tx.Model(&models.Delivery{}).Where("correction_id = ? AND state IN ('waiting', 'running')", f.c.ID).Count(&moving).Error
		if err != nil || moving > 0 {
			return err
		}
		return end(tx, f.c, state, why)
	})
}

// locked does nothing if another follower has moved the correction on.
func (f *follower) locked(do func(tx *gorm.DB) error) error {
	return f.db.Transaction(func(tx *gorm.DB) error {
		if err := deliver.LockEntities(tx, f.delivery.EntityKey); err != nil {
			return err
		}
		var same int64
		if err := tx.Model(f.c).Where("id = ? AND state = ? AND due_at = ?", f.c.ID, f.c.State, f.c.DueAt).Count(&same).Error; err != nil || same == 0 {
			return err
		}
		return do(tx)
	})
}
