// Package poll reads systems' lists, and has the receiver take each record that changed as an event.
//
// One job works all the passes of a source, a page at a time. Each commit is guarded by the poll's
// revision, so what a worker has read of the records still holds when it stores them.
package poll

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/db/groupcommit"
	"relevo/internal/gateway/deliver"
	"relevo/internal/gateway/receive"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

// clockSlack is how far a system's clock, or the zone of its times, may be from Relevo's.
const clockSlack = 24 * time.Hour

// Service is a node's polling.
type Service struct {
	DB       *gorm.DB
	Transact groupcommit.Transact
	Key      *secret.Key
	Config   func() *config.Config
	Calls    deliver.Reader
	Receiver *receive.Receiver
	Log      *slog.Logger
}

// Adopt has the running config's polls taken up at once.
func (s *Service) Adopt(ctx context.Context) error {
	var failures []error
	for _, source := range s.Config().Polled() {
		failures = append(failures, s.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
			poll, running, err := lock(tx, source)
			if err != nil {
				return err
			}
			return wake(tx, source, poll, running)
		}))
	}
	return errors.Join(failures...)
}

// RecoverJobs gives a job to each poll that has none.
func (s *Service) RecoverJobs(ctx context.Context) error {
	var wanted []jobs.Poll
	for _, source := range s.Config().Polled() {
		wanted = append(wanted, jobs.Poll{Source: source.Name})
	}
	return jobs.InsertMissing(s.DB.WithContext(ctx), wanted...)
}

// find gives a source's poll, under whichever of its names. Its ID is zero if there is none yet.
func find(db *gorm.DB, source string) (poll *models.Poll, running []*models.Pass, err error) {
	poll = &models.Poll{}
	err = db.Where("source = ANY("+models.KinSQL(models.SourceName, "?::text")+")", source, source).Order("id").Limit(1).Find(poll).Error
	if err != nil {
		return nil, nil, err
	}
	err = db.Session(&gorm.Session{NewDB: true}).Where("poll_id = ? AND state = 'running'", poll.ID).Order("id").Find(&running).Error
	return poll, running, err
}

// lock is find for a transaction that adds a pass. It makes the poll's row if there is none.
func lock(tx *gorm.DB, source *config.Source) (poll *models.Poll, running []*models.Pass, err error) {
	locking := tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}).Session(&gorm.Session{})
	if poll, running, err = find(locking, source.Name); err != nil || poll.ID != 0 {
		return poll, running, err
	}
	now, err := models.Now(tx)
	if err != nil {
		return nil, nil, err
	}
	poll = &models.Poll{Source: source.Name, Since: now.Truncate(time.Second), Floor: now.Add(-clockSlack).Truncate(time.Second)}
	adopt(poll, source, now)
	if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(poll).Error; err != nil {
		return nil, nil, err
	}
	return find(locking, source.Name)
}

// wake leaves a worker that has a pass to itself, since it looks for more after each commit. One
// that has none is started again, and the new revision keeps the old one from beginning any.
func wake(tx *gorm.DB, source *config.Source, poll *models.Poll, running []*models.Pass) error {
	job := jobs.Poll{Source: source.Name}
	if len(running) > 0 {
		return jobs.InsertMissing(tx, job)
	}
	if err := tx.Model(poll).Update("revision", poll.Revision+1).Error; err != nil {
		return err
	}
	return jobs.Insert(tx, job)
}

// adopt brings a poll's row up to date with its config, and reports whether it had to. The place stays, unless `since` has gone back.
func adopt(poll *models.Poll, source *config.Source, now time.Time) (changed bool) {
	rules := source.Poll
	if poll.Timing != rules.Timing {
		poll.Timing, poll.DueAt, changed = rules.Timing, rules.Next(now.In(source.Timezone)), true
		if rules.Every > 0 {
			poll.DueAt = &now
		}
	}
	if poll.Rules == rules.Rules {
		return changed
	}
	poll.Rules, poll.EditedAt = rules.Rules, now
	if since := rules.Since; !since.IsZero() {
		if since.Before(poll.Since) {
			poll.Place, poll.PassedAt = nil, nil
		}
		poll.Since, poll.Floor = since, since
	}
	return true
}
