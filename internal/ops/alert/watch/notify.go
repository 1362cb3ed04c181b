package watch

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/config"
	"relevo/models"
)

// SendTask is the name of the task that sends notifications.
const SendTask = "alerts.send"

// NoChannel is why a test can't be sent.
const NoChannel models.Code = "no_channel"

const (
	sendTimeout = 10 * time.Second
	// A notification that is claimed stays with its node this long.
	sendLease = 3 * sendTimeout
	// The pause after a failure doubles between these.
	firstPause   = 5 * time.Second
	longestPause = 10 * time.Minute
	giveUpAfter  = 24 * time.Hour
	perPiece     = 20
)

func configured(cfg *config.Config) (channels []models.Channel) {
	if cfg.Alerts.Webhook != "" {
		channels = append(channels, models.ChannelWebhook)
	}
	if cfg.Alerts.SMTP != nil {
		channels = append(channels, models.ChannelEmail)
	}
	return channels
}

func queue(tx *gorm.DB, cfg *config.Config, n models.Notification) error {
	for _, channel := range configured(cfg) {
		err := tx.Exec(`INSERT INTO notifications (alert_id, channel, news, owner, detail, due_at) VALUES (?, ?, ?, ?, nullif(?::jsonb, 'null'), now())`,
			n.AlertID, channel, n.News, n.Owner, asJSON(n.Detail)).Error
		if err != nil {
			return err
		}
	}
	return nil
}

// QueueTest sends a test through every channel, and tries at once what they still owe.
func QueueTest(ctx context.Context, db *gorm.DB, cfg *config.Config, by models.Actor) error {
	if err := by.Need(models.Admin); err != nil {
		return err
	}
	if len(configured(cfg)) == 0 {
		return models.Conflict(models.Because(NoChannel))
	}
	return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		return cmp.Or(tx.Exec(`UPDATE notifications SET due_at = now() WHERE due_at IS NOT NULL AND failure <> ''`).Error,
			queue(tx, cfg, models.Notification{News: models.AlertFiring, Owner: cfg.Owner}),
			audit.Record(tx, by, models.AuditRecord{Action: "alert.test"}))
	})
}

// Channel is how a channel is doing.
type Channel struct {
	Name    models.Channel
	Last    models.Notification // the last that it tried; zero if none
	Waiting int64
}

// Failing reports whether its last try failed.
func (c Channel) Failing() bool { return c.Last.Failure != "" }

// Channels reads those of the config.
func Channels(db *gorm.DB, cfg *config.Config) (channels []Channel, err error) {
	for _, name := range configured(cfg) {
		c := Channel{Name: name}
		err = cmp.Or(err,
			db.Where("channel = ? AND tried_at IS NOT NULL", name).Order("tried_at DESC").Limit(1).Find(&c.Last).Error,
			db.Model(&models.Notification{}).Where("channel = ? AND due_at IS NOT NULL", name).Count(&c.Waiting).Error)
		channels = append(channels, c)
	}
	return channels, err
}

// Send sends some of the notifications that are due. The channels go side by
// side, so that one that hangs delays no other.
func (w *Watcher) Send(ctx context.Context) (more bool, err error) {
	cfg := w.Config()
	channels := configured(cfg)
	sent, failures := make([]int, len(channels)), make([]error, len(channels))
	var sending sync.WaitGroup
	for i, channel := range channels {
		sending.Go(func() {
			for went := true; went && sent[i] < perPiece; sent[i]++ {
				went, failures[i] = w.sendNext(ctx, cfg, channel)
			}
		})
	}
	sending.Wait()
	for _, count := range sent {
		more = more || count == perPiece
	}
	return more, errors.Join(failures...)
}

// sendNext reports whether one went. An alert's end never overtakes its start.
func (w *Watcher) sendNext(ctx context.Context, cfg *config.Config, channel models.Channel) (went bool, err error) {
	db := w.DB.WithContext(ctx)
	var n models.Notification
	err = db.Raw(`
		UPDATE notifications SET tries = tries + 1, due_at = now() + make_interval(secs => ?) WHERE id = (
			SELECT id FROM notifications n WHERE channel = ? AND due_at <= now() AND NOT EXISTS (
				SELECT FROM notifications WHERE alert_id = n.alert_id AND channel = n.channel AND id < n.id AND due_at IS NOT NULL)
			ORDER BY tries, id LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING *`, sendLease.Seconds(), channel).Scan(&n).Error
	if err != nil || n.ID == 0 {
		return false, err
	}
	m, err := w.compose(db, cfg, n)
	if err != nil {
		return false, err
	}

	limited, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	send := postWebhook
	if channel == models.ChannelEmail {
		send = sendEmail
	}
	failure := send(limited, cfg, m)
	if failure == nil {
		return true, db.Exec(`UPDATE notifications SET due_at = NULL, tried_at = now(), sent_at = now(), failure = '' WHERE id = ?`, n.ID).Error
	}
	w.Log.Warn("an alert was not sent", "channel", channel, "attempt", n.Tries, "error", failure)
	pause := min(firstPause<<min(n.Tries-1, 10), longestPause)
	return false, db.Exec(`
		UPDATE notifications SET tried_at = now(), failure = ?,
			due_at = CASE WHEN created_at > now() - make_interval(secs => ?) THEN now() + make_interval(secs => ?) END
		WHERE id = ?`, models.Clip(failure.Error(), 300), giveUpAfter.Seconds(), pause.Seconds(), n.ID).Error
}
