package watch

import (
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/desk/health"
	"relevo/internal/desk/health/overview"
	"relevo/models"
)

// Digest is how things stand, and what the day before brought.
type Digest struct {
	*overview.Attention
	Letters, Overdue []Named // the oldest of each
	Yesterday        time.Time
	Counts           map[models.TallyKind]int64
}

// queueDigest moves the next time on and queues the mails in one transaction, so that of any number of nodes one does.
// Times that passed while no node ran make one digest. A schedule that is new only sets the next time.
func queueDigest(db *gorm.DB, cfg *config.Config) error {
	digest := cfg.Alerts.Digest
	if digest == nil {
		return nil
	}
	schedule := digest.Cron + " in " + cfg.Timezone.String()
	var next struct {
		Schedule   string
		DueAt, Now time.Time
	}
	if err := db.Raw(`SELECT coalesce(schedule, '') AS schedule, due_at, now() FROM (SELECT) AS one LEFT JOIN next_digest ON true`).Scan(&next).Error; err != nil {
		return err
	}
	following := digest.Schedule.Next(next.Now.In(cfg.Timezone))
	if next.Schedule != schedule {
		return db.Exec(`
			INSERT INTO next_digest (schedule, due_at) VALUES (?, ?)
			ON CONFLICT (one) DO UPDATE SET schedule = excluded.schedule, due_at = excluded.due_at WHERE next_digest.schedule <> excluded.schedule`,
			schedule, following).Error
	}
	if next.DueAt.After(next.Now) {
		return nil
	}
	// When the clocks go back, a time of day comes twice.
	if following.Format(time.DateTime) == next.DueAt.In(cfg.Timezone).Format(time.DateTime) {
		following = digest.Schedule.Next(following)
	}
	return db.Transaction(func(tx *gorm.DB) error {
		moved := tx.Exec(`UPDATE next_digest SET due_at = ? WHERE due_at = ?`, following, next.DueAt)
		if moved.Error != nil || moved.RowsAffected == 0 {
			return moved.Error
		}
		return queueMail(tx, cfg, models.Notification{Digest: true, News: models.AlertFiring, Owner: digest.To})
	})
}

func (w *Watcher) readDigest(db *gorm.DB, cfg *config.Config, at time.Time) (*Digest, error) {
	attention, err := overview.ReadAttention(db, cfg)
	if err != nil {
		return nil, err
	}
	year, month, day := at.In(cfg.Timezone).Date()
	d := &Digest{Attention: attention, Yesterday: time.Date(year, month, day-1, 0, 0, 0, 0, cfg.Timezone), Counts: map[models.TallyKind]int64{}}
	sums, err := health.SumsBetween(db, d.Yesterday, time.Date(year, month, day, 0, 0, 0, 0, cfg.Timezone))
	if err != nil {
		return nil, err
	}
	for _, sum := range sums {
		d.Counts[sum.Kind] += sum.Count
	}
	if d.Letters, err = w.nameFirst(db, cfg, `SELECT `+letterItem+` FROM dead_letters WHERE state = 'open' ORDER BY id`); err != nil {
		return nil, err
	}
	d.Overdue, err = w.nameFirst(db, cfg, `SELECT entity_key, due_at FROM deadlines WHERE due_at <= now() ORDER BY due_at`)
	return d, err
}

func (w *Watcher) nameFirst(db *gorm.DB, cfg *config.Config, query string) ([]Named, error) {
	var mentions []models.Mention
	if err := db.Raw(query+` LIMIT ?`, mostNamed).Scan(&mentions).Error; err != nil {
		return nil, err
	}
	return w.name(db, cfg, mentions)
}
