package watch

import (
	"context"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/config"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

// NoChannel is why a test can't be sent.
const NoChannel models.Code = "no_channel"

const (
	sendTimeout = 10 * time.Second
	// The pause after a failure doubles between these.
	firstPause   = 5 * time.Second
	longestPause = 10 * time.Minute
	giveUpAfter  = 24 * time.Hour
)

func configured(cfg *config.Config) (channels []models.Channel) {
	if cfg.Alerts.Webhook != "" {
		channels = append(channels, models.ChannelWebhook)
	}
	if cfg.Alerts.Teams != "" {
		channels = append(channels, models.ChannelTeams)
	}
	if cfg.Alerts.SMTP != nil {
		channels = append(channels, models.ChannelEmail)
	}
	return channels
}

var senders = map[models.Channel]func(context.Context, *config.Config, parcel) error{
	models.ChannelWebhook: postWebhook, models.ChannelTeams: postToTeams, models.ChannelEmail: sendEmail,
}

// queue stores a piece of news for each channel.
func queue(tx *gorm.DB, cfg *config.Config, n models.Notification) (err error) {
	for _, n.Channel = range configured(cfg) {
		if n.Channel == models.ChannelEmail {
			err = queueMail(tx, cfg, n)
		} else {
			err = store(tx, n)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// queueMail stores a mail for each address, since each has its language and may fail alone.
func queueMail(tx *gorm.DB, cfg *config.Config, n models.Notification) error {
	n.Channel = models.ChannelEmail
	for _, n.Recipient = range recipients(cfg, n.Owner) {
		if err := store(tx, n); err != nil {
			return err
		}
	}
	return nil
}

// store also inserts the job that sends it.
func store(tx *gorm.DB, n models.Notification) error {
	n.Pending = true
	if err := tx.Create(&n).Error; err != nil {
		return err
	}
	return jobs.Insert(tx, jobs.Notification{ID: n.ID, Channel: n.Channel})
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
		var failed []jobs.Notification
		if err := tx.Raw(`SELECT id, channel FROM notifications WHERE pending AND failure <> '' ORDER BY id`).Scan(&failed).Error; err != nil {
			return err
		}
		for _, job := range failed {
			if err := jobs.Insert(tx, job); err != nil {
				return err
			}
		}
		if err := queue(tx, cfg, models.Notification{News: models.AlertFiring, Owner: cfg.Owner}); err != nil {
			return err
		}
		return audit.Record(tx, by, models.AuditRecord{Action: "alert.test"})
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
		if err := db.Where("channel = ? AND tried_at IS NOT NULL", name).Order("tried_at DESC").Limit(1).Find(&c.Last).Error; err != nil {
			return nil, err
		}
		if err := db.Model(&models.Notification{}).Where("channel = ? AND pending", name).Count(&c.Waiting).Error; err != nil {
			return nil, err
		}
		channels = append(channels, c)
	}
	return channels, nil
}

// RecoverJobs gives a job to each notification that is pending in a channel of the config.
func (w *Watcher) RecoverJobs(ctx context.Context) error {
	db := w.DB.WithContext(ctx)
	var pending []jobs.Notification
	err := db.Raw(`SELECT id, channel FROM notifications WHERE pending AND channel IN ? ORDER BY id`, configured(w.Config())).Scan(&pending).Error
	if err != nil {
		return err
	}
	return jobs.InsertMissing(db, pending...)
}

// Send sends one notification. A channel that fails snoozes the job instead of
// failing it, since job_failed tells of each channel under a subject of its own.
func (w *Watcher) Send(ctx context.Context, job *river.Job[jobs.Notification]) error {
	db, cfg := w.DB.WithContext(ctx), w.Config()
	var n models.Notification
	if err := db.Where("id = ? AND pending", job.Args.ID).Find(&n).Error; err != nil || !slices.Contains(configured(cfg), n.Channel) {
		return err
	}
	var earlier int64
	err := db.Model(&models.Notification{}).
		Where("alert_id = ? AND channel = ? AND recipient = ? AND id < ? AND pending", n.AlertID, n.Channel, n.Recipient, n.ID).Count(&earlier).Error
	if err != nil {
		return err
	}
	if earlier > 0 { // an alert's end never overtakes its start
		return river.JobSnooze(jobs.Backoff(time.Since(n.CreatedAt)))
	}
	p, err := w.compose(db, cfg, n)
	if err != nil {
		return err
	}

	limited, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	failure := senders[n.Channel](limited, cfg, p)
	if failure == nil {
		return db.Exec(`UPDATE notifications SET pending = false, tries = tries + 1, tried_at = now(), sent_at = now(), failure = '' WHERE id = ?`, n.ID).Error
	}
	w.Log.Warn("an alert was not sent", "channel", n.Channel, "attempt", n.Tries+1, "error", failure)
	err = db.Exec(`
		UPDATE notifications SET pending = created_at > now() - make_interval(secs => ?), tries = tries + 1, tried_at = now(), failure = ?
		WHERE id = ? AND pending`, giveUpAfter.Seconds(), models.Clip(failure.Error(), 300), n.ID).Error
	if err != nil {
		return err
	}
	return river.JobSnooze(min(firstPause<<min(n.Tries, 10), longestPause))
}
