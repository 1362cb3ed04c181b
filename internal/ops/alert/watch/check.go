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
	Address string // of the dashboard, for a config with no dashboard_url
	// Say puts news in the words of a language.
	Say func(cfg *config.Config, language string, news News) Message
}

type topic struct {
	kind    models.AlertKind
	subject string
}

// Check takes every reading once, makes the alerts agree with them, and queues the news.
// It writes only what has changed.
func (w *Watcher) Check(ctx context.Context) error {
	db, cfg := w.DB.WithContext(ctx), w.Config()
	compareErr := w.compare(db, cfg)
	announceErr := w.announce(db, cfg) // whatever went wrong above, it must be possible to tell of that
	return errors.Join(compareErr, announceErr, queueDigest(db, cfg))
}

// compare reads the alerts before the readings, so that it ends none that was raised in between.
func (w *Watcher) compare(db *gorm.DB, cfg *config.Config) error {
	thresholds, err := noteThresholds(db, cfg)
	if err != nil {
		return err
	}
	var open []models.Alert
	if err := db.Where("state <> 'resolved'").Find(&open).Error; err != nil {
		return err
	}
	s := &survey{db: db, cfg: cfg, key: w.Key, thresholds: thresholds, found: map[topic]*models.Reason{}}
	if err := s.take(); err != nil {
		return err
	}

	var failures []error
	for _, a := range open {
		about := topic{a.Kind, a.Subject}
		detail, holds := s.found[about]
		delete(s.found, about)
		switch {
		case holds && asJSON(detail) == asJSON(a.Detail) && ownerOf(cfg, about, "") == a.Owner:
		case holds:
			failures = append(failures, db.Exec(`UPDATE alerts SET detail = ?, owner = ?, seen_at = now() WHERE id = ? AND state <> 'resolved'`,
				asJSON(detail), ownerOf(cfg, about, ""), a.ID).Error)
		case !s.raisedElsewhere(about):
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
	case models.AlertKeyConflict, models.AlertRejectedRequests, models.AlertSilence, models.AlertLoop, models.AlertPollFailing:
		own = ofSource
	case models.AlertDeadLetters, models.AlertSecretExpiring:
		own = cmp.Or(ofSystem, ofSource)
	case models.AlertCorrectionsWaiting, models.AlertApprovalAwaited, models.AlertRunInconclusive:
		if of := cfg.Reconciliations[about.subject]; of != nil {
			own = of.Owner
		}
	case models.AlertDeadlineMissed:
		if deadline := cfg.Deadlines[about.subject]; deadline != nil {
			own = deadline.Owner
		}
	default:
	}
	return cmp.Or(cfg.Rule(about.kind, about.subject).Owner, raisedFor, own, cfg.Owner)
}

// A threshold is an alert that is not Raise's to fire.
type threshold struct {
	Kind    models.AlertKind
	Subject string
	Age     float64 // seconds since it was set, which is the silence of a source with no events
}

// noteThresholds makes the stored thresholds those of the config, and gives those that were there.
func noteThresholds(db *gorm.DB, cfg *config.Config) (stored []threshold, err error) {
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

	err = db.Raw(`SELECT kind, subject, date_part('epoch', now() - since) AS age FROM alert_thresholds`).Scan(&stored).Error
	unwanted := func(t threshold) bool { return !slices.Contains(topics, topic{t.Kind, t.Subject}) }
	if err != nil || len(stored) == len(topics) && !slices.ContainsFunc(stored, unwanted) {
		return stored, err
	}
	return stored, db.Exec(`
		WITH wanted AS (SELECT * FROM unnest(?::text[], ?::text[]) AS topic(kind, subject)),
		     dropped AS (DELETE FROM alert_thresholds WHERE (kind, subject) NOT IN (TABLE wanted))
		INSERT INTO alert_thresholds (kind, subject) TABLE wanted ON CONFLICT DO NOTHING`,
		models.Column(topics, func(t topic) string { return string(t.kind) }), models.Column(topics, func(t topic) string { return t.subject })).Error
}
