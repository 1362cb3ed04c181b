package watch

import (
	"errors"
	"log/slog"
	"time"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/models"
)

// While dead letters, late entities or signatures keep coming, the time for which they are gathered doubles between these.
const (
	firstGathering   = 15 * time.Second
	longestGathering = 5 * time.Minute
)

// mayHaveNews picks the alerts that have fired or resolved since their owner last heard, and those that may tell of more.
const mayHaveNews = `announced <> 'resolved' AND (announced = '' OR state = 'resolved'
	OR kind IN ('dead_letters', 'deadline_missed', 'approval_awaited') AND (told_at + make_interval(secs => gathers) > now()) IS NOT TRUE)`

// announce queues the news of each alert, in a transaction of its own, since a worker may be waiting to raise it.
func (w *Watcher) announce(db *gorm.DB, cfg *config.Config) error {
	var alerts []models.Alert
	failures := []error{db.Raw(`SELECT * FROM alerts WHERE ` + mayHaveNews + ` ORDER BY id`).Scan(&alerts).Error}
	for _, a := range alerts {
		if goesOn(a) {
			if more, err := hasUntold(db, a); err != nil || !more {
				failures = append(failures, err)
				continue
			}
		}
		var locked models.Alert
		err := db.Transaction(func(tx *gorm.DB) error {
			err := tx.Raw(`SELECT * FROM alerts WHERE id = ? AND `+mayHaveNews+` FOR UPDATE SKIP LOCKED`, a.ID).Scan(&locked).Error
			if err != nil || locked.ID == 0 {
				return err
			}
			return queueNews(tx, cfg, locked)
		})
		if failures = append(failures, err); err != nil || locked.ID == 0 || goesOn(locked) {
			continue
		}
		level := slog.LevelWarn
		if locked.State == models.AlertResolved {
			level = slog.LevelInfo
		}
		w.Log.Log(db.Statement.Context, level, "alert", "alert", a.ID, "kind", a.Kind, "subject", a.Subject, "state", locked.State)
	}
	return errors.Join(failures...)
}

// goesOn reports whether an alert has been told of, and has not ended.
func goesOn(a models.Alert) bool {
	return a.Announced == models.AlertFiring && a.State != models.AlertResolved
}

// queueNews passes over an alert that has fired and resolved between two checks.
func queueNews(tx *gorm.DB, cfg *config.Config, a models.Alert) error {
	n := models.Notification{
		AlertID: &a.ID, News: models.AlertFiring, Follows: goesOn(a), Detail: a.Detail, Owner: ownerOf(cfg, topic{a.Kind, a.Subject}, a.Owner),
	}
	if a.State == models.AlertResolved {
		n.News = models.AlertResolved
		if err := tx.Exec(`UPDATE alerts SET announced = 'resolved', owner = ? WHERE id = ?`, n.Owner, a.ID).Error; err != nil || a.Announced == "" {
			return err
		}
		return queue(tx, cfg, n)
	}

	items, err := takeItems(tx, cfg, a)
	if err != nil || n.Follows && len(items) == 0 {
		return err
	}
	if all := mentioning(n, items, func(i item) bool { return !i.Reassigned }); !n.Follows || len(all.Mentions) > 0 {
		if err := queue(tx, cfg, all); err != nil {
			return err
		}
	}
	if err := queueForOwnOwners(tx, cfg, n, items); err != nil {
		return err
	}
	now, err := models.Now(tx)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE alerts SET announced = 'firing', owner = ?, told_at = ?, gathers = ? WHERE id = ?`,
		n.Owner, now, int(nextGathering(a, now).Seconds()), a.ID).Error
}

// nextGathering starts short again after a lull as long as the last gathering.
func nextGathering(a models.Alert, now time.Time) time.Duration {
	last := time.Duration(a.Gathers) * time.Second
	if a.ToldAt == nil || now.Sub(*a.ToldAt) > 2*last {
		return firstGathering
	}
	return min(2*last, longestGathering)
}

// queueForOwnOwners mails their own items to those who don't get the alert.
func queueForOwnOwners(tx *gorm.DB, cfg *config.Config, n models.Notification, items []item) error {
	if cfg.Alerts.SMTP == nil {
		return nil
	}
	ownersOf := map[string]map[string]bool{}
	seen := map[string]bool{"": true}
	for _, i := range items {
		if seen[i.Owner] {
			continue
		}
		seen[i.Owner] = true
		for _, address := range addressesIn(i.Owner) {
			if ownersOf[address] == nil {
				ownersOf[address] = map[string]bool{}
			}
			ownersOf[address][i.Owner] = true
		}
	}
	for _, address := range recipients(cfg, n.Owner) {
		delete(ownersOf, address)
	}
	for address, owners := range ownersOf {
		own := mentioning(n, items, func(i item) bool { return owners[i.Owner] })
		own.Owner, own.Follows = address, false
		if err := queueMail(tx, cfg, own); err != nil {
			return err
		}
	}
	return nil
}
