package correction

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/desk/compare"
	"relevo/internal/gateway/deliver"
	"relevo/models"
)

const (
	// followedAtOnce is counted for each reconciliation, so that one whose system hangs holds up no other.
	followedAtOnce = 8
	followTime     = time.Minute      // for which one piece starts followers
	placeTime      = 20 * time.Second // that a follower's reads may spend waiting for their systems to let them in
	soonest        = 100 * time.Millisecond
	latest         = 30 * time.Second

	checkPatience    = 2 * time.Minute // short, since the record's newer events wait behind it
	readBackPatience = 24 * time.Hour
)

// FollowCorrections looks after approved corrections: it makes the fresh read
// that their deliveries wait for, and the read-back once those have ended.
func (s *Service) FollowCorrections(ctx context.Context) (more bool, err error) {
	if err := closeOrphanedEdits(s.DB.WithContext(ctx)); err != nil {
		return false, err
	}
	var followers errgroup.Group
	err = s.startFollowers(ctx, &followers)
	return false, errors.Join(err, followers.Wait())
}

// startFollowers gives each correction a follower as it falls due, for as long as any is on the move.
func (s *Service) startFollowers(ctx context.Context, followers *errgroup.Group) error {
	if !s.claiming.TryLock() {
		return nil
	}
	defer s.claiming.Unlock()
	db := s.DB.WithContext(ctx)
	for end := time.Now().Add(followTime); time.Now().Before(end); {
		c, err := claimCorrection(db)
		if err != nil {
			return err
		}
		if c.ID != 0 {
			followers.Go(func() error { return s.follow(ctx, c) })
			continue
		}
		var moving bool
		err = db.Raw(`SELECT EXISTS (SELECT FROM corrections
			WHERE due_at IS NOT NULL AND (fence IS NOT NULL OR due_at < now() + interval '1 second'))`).Scan(&moving).Error
		if err != nil || !moving {
			return err
		}
		time.Sleep(soonest)
	}
	return nil
}

// claimCorrection leases the correction that has been due longest. It has no id if there is none.
func claimCorrection(db *gorm.DB) (*models.Correction, error) {
	c := &models.Correction{}
	err := db.Raw(`
		UPDATE corrections SET fence = gen_random_uuid(), due_at = now() + make_interval(secs => ?) WHERE id = (
			SELECT id FROM corrections WHERE due_at <= now() AND reconciliation NOT IN (
				SELECT reconciliation FROM corrections WHERE fence IS NOT NULL AND due_at > now() GROUP BY 1 HAVING count(*) >= ?)
			ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING *`, lease.Seconds(), followedAtOnce).Scan(c).Error
	return c, err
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
	reader   compare.Reader
	db       *gorm.DB
	cfg      *config.Config
	c        *models.Correction
	delivery models.Delivery
	now      time.Time
}

// follow holds a correction's lease for one move.
func (s *Service) follow(ctx context.Context, c *models.Correction) error {
	held, letGo := context.WithCancelCause(ctx)
	defer letGo(nil)
	f := &follower{Service: s, reader: compare.Reader{Calls: deliver.Reader{DB: s.DB, Config: s.Config, Client: s.Client}, Correlation: "correction-" + strconv.FormatInt(c.ID, 10)}, db: s.DB.WithContext(held), cfg: s.Config(), c: c}
	go keepLease(f.db, "corrections", c.ID, *c.Fence, letGo)
	if err := f.move(held); !errors.Is(context.Cause(held), errNotOurs) {
		return err
	}
	return nil
}

func (f *follower) move(ctx context.Context) (err error) {
	c := f.c
	if f.now, err = models.Now(f.db); err != nil {
		return err
	}
	// An edit may have several deliveries; the one that is worst off decides.
	err = f.db.Where("correction_id = ?", c.ID).Order("state NOT IN ('waiting', 'running'), state = 'done'").Limit(1).Find(&f.delivery).Error
	if err != nil {
		return err
	}
	reads, cancel := context.WithTimeout(ctx, placeTime+maxReadTime(f.cfg.Reconciliations[c.Reconciliation]))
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

// at lets the correction go until a time. why is shown meanwhile.
func (f *follower) at(due time.Time, why *models.Reason) error {
	if f.c.State != models.Approved { // one that failed and was replayed keeps its story until there is a better
		return f.release(f.db, due)
	}
	return f.stillOurs(f.db).Select("DueAt", "Fence", "Outcome").Updates(&models.Correction{DueAt: &due, Outcome: why}).Error
}

// stillOurs is the correction's row, unless another follower has taken it or a run has closed it.
func (f *follower) stillOurs(db *gorm.DB) *gorm.DB {
	return db.Model(&models.Correction{}).Where("id = ? AND state = ? AND fence = ?", f.c.ID, f.c.State, f.c.Fence)
}

// end closes the correction, unless its delivery has been replayed since it was read.
func (f *follower) end(state models.CorrectionState, why *models.Reason) error {
	return f.locked(func(tx *gorm.DB) error {
		var moving int64
		err := tx.Model(&models.Delivery{}).Where("correction_id = ? AND state IN ('waiting', 'running')", f.c.ID).Count(&moving).Error
		if err != nil {
			return err
		}
		if moving > 0 {
			return f.release(tx, f.now)
		}
		return End(tx, f.c, state, why)
	})
}

// release lets the correction go until a time, with its story as it is.
func (f *follower) release(tx *gorm.DB, due time.Time) error {
	return f.stillOurs(tx).Updates(map[string]any{"due_at": due, "fence": nil}).Error
}

// locked does nothing if another follower has moved the correction on.
func (f *follower) locked(do func(tx *gorm.DB) error) error {
	return f.db.Transaction(func(tx *gorm.DB) error {
		if err := deliver.LockEntities(tx, f.delivery.EntityKey); err != nil {
			return err
		}
		var same int64
		if err := f.stillOurs(tx).Count(&same).Error; err != nil || same == 0 {
			return err
		}
		return do(tx)
	})
}
