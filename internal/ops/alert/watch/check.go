// Package watch fires and resolves alerts from periodic readings, and tells their owners.
package watch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"slices"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/models"
)

// Watcher fires and resolves alerts, and tells their owners. Any number may run at once.
type Watcher struct {
	DB      *gorm.DB
	Key     *secret.Key
	Config  func() *config.Config
	Log     *slog.Logger
	Address string // of the dashboard, for a config with no public_url
	// Say puts an alert in words: a title, and a sentence on what was measured.
	Say func(models.Alert) (title, detail string)
}

type topic struct {
	kind    models.AlertKind
	subject string
}

// Check takes every reading once, and makes the alerts agree with them. It
// reports whether there is now news to send.
func (w *Watcher) Check(ctx context.Context) (news bool, err error) {
	db, cfg := w.DB.WithContext(ctx), w.Config()
	err = cmp.Or(noteThresholds(db, cfg), w.compare(db, cfg))
	// Whatever went wrong above, it must be possible to tell of that.
	news, announceErr := w.announce(db, cfg)
	return news, errors.Join(err, announceErr)
}

// compare reads the alerts before the readings, so that it ends none that was raised in between.
func (w *Watcher) compare(db *gorm.DB, cfg *config.Config) error {
	var open []models.Alert
	if err := db.Where("state <> 'resolved'").Find(&open).Error; err != nil {
		return err
	}
	s := &survey{db: db, cfg: cfg, key: w.Key, found: map[topic]*models.Reason{}}
	if err := s.take(); err != nil {
		return err
	}

	var failures []error
	for _, a := range open {
		about := topic{a.Kind, a.Subject}
		detail, holds := s.found[about]
		delete(s.found, about)
		switch {
		case holds:
			failures = append(failures, db.Exec(`UPDATE alerts SET detail = ?, owner = ?, seen_at = now() WHERE id = ? AND state <> 'resolved'`,
				asJSON(detail), ownerOf(cfg, about, ""), a.ID).Error)
		case !s.leftToItsFeature(about):
			failures = append(failures, db.Exec(`
				UPDATE alerts SET state = 'resolved', resolved_at = now() WHERE id = ? AND count = ? AND state <> 'resolved'`, a.ID, a.Count).Error)
		}
	}
	for about, detail := range s.found {
		failures = append(failures, db.Exec(`
			INSERT INTO alerts (kind, subject, state, owner, detail, count, fired_at, seen_at)
			VALUES (?, ?, 'firing', ?, ?, 1, now(), now()) ON CONFLICT DO NOTHING`,
			about.kind, about.subject, ownerOf(cfg, about, ""), asJSON(detail)).Error)
	}
	return errors.Join(failures...)
}

func asJSON(detail *models.Reason) string {
	text, _ := json.Marshal(detail) // it holds only text
	return string(text)
}

// ownerOf is the rule's owner, or else whoever the alert was raised for, or else the subject's.
func ownerOf(cfg *config.Config, about topic, raisedFor string) string {
	var ofSystem, ofSource string
	if system := cfg.Systems[about.subject]; system != nil {
		ofSystem = cfg.OwnerOf(system)
	}
	if source := cfg.Sources[about.subject]; source != nil {
		ofSource = source.Owner
	}
	var own string
	switch about.kind {
	case models.AlertContractDrift, models.AlertOldestWaiting, models.AlertQueueDepth, models.AlertRetryRate, models.AlertBreakerOpen:
		own = ofSystem
	case models.AlertKeyConflict, models.AlertRejectedRequests, models.AlertSilence, models.AlertLoop:
		own = ofSource
	case models.AlertDeadLetters, models.AlertSecretExpiring:
		own = cmp.Or(ofSystem, ofSource)
	default:
	}
	return cmp.Or(cfg.Rule(about.kind, about.subject).Owner, raisedFor, own, cfg.Owner)
}

// noteThresholds tells Raise which alerts are not its to fire. It also keeps
// since when, which is where the silence of a source with no events starts.
func noteThresholds(db *gorm.DB, cfg *config.Config) error {
	sources, systems := slices.Sorted(maps.Keys(cfg.Sources)), slices.Sorted(maps.Keys(cfg.Systems))
	var topics []topic
	note := func(kind models.AlertKind, subjects ...string) {
		for _, subject := range subjects {
			if rule := cfg.Rule(kind, subject); rule.Over > 0 || rule.Off && kind != models.AlertSilence {
				topics = append(topics, topic{kind, subject})
			}
		}
	}
	note(models.AlertKeyConflict, sources...)
	note(models.AlertSilence, sources...)
	note(models.AlertContractDrift, systems...)
	note(models.AlertBreakerOpen, systems...)
	note(models.AlertRunInconclusive, slices.Sorted(maps.Keys(cfg.Reconciliations))...)
	note(models.AlertJobFailed, "")
	return db.Exec(`
		WITH wanted AS (SELECT * FROM unnest(?::text[], ?::text[]) AS topic(kind, subject)),
		     dropped AS (DELETE FROM alert_thresholds WHERE (kind, subject) NOT IN (TABLE wanted))
		INSERT INTO alert_thresholds (kind, subject) TABLE wanted ON CONFLICT DO NOTHING`,
		models.Column(topics, func(t topic) string { return string(t.kind) }), models.Column(topics, func(t topic) string { return t.subject })).Error
}

// announce queues the news of each alert that has fired or resolved since its
// owner last heard. One that did both between two checks is passed over.
func (w *Watcher) announce(db *gorm.DB, cfg *config.Config) (news bool, err error) {
	var changed []models.Alert
	err = db.Transaction(func(tx *gorm.DB) error {
		err := tx.Raw(`
			SELECT * FROM alerts WHERE announced <> 'resolved' AND (announced = '' OR state = 'resolved')
			ORDER BY id FOR UPDATE SKIP LOCKED`).Scan(&changed).Error
		for _, a := range changed {
			n := models.Notification{AlertID: &a.ID, News: models.AlertFiring, Detail: a.Detail, Owner: ownerOf(cfg, topic{a.Kind, a.Subject}, a.Owner)}
			if a.State == models.AlertResolved {
				n.News = models.AlertResolved
			}
			err = cmp.Or(err, tx.Model(&a).Updates(map[string]any{"announced": n.News, "owner": n.Owner}).Error)
			if n.News == models.AlertFiring || a.Announced != "" {
				err, news = cmp.Or(err, queue(tx, cfg, n)), true
			}
		}
		return err
	})
	if err != nil {
		return false, err
	}
	for _, a := range changed {
		level := slog.LevelWarn
		if a.State == models.AlertResolved {
			level = slog.LevelInfo
		}
		w.Log.Log(db.Statement.Context, level, "alert", "alert", a.ID, "kind", a.Kind, "subject", a.Subject, "state", a.State)
	}
	return news, nil
}
