// Package alert keeps one alert for each condition that needs its owner.
package alert

import (
	"gorm.io/gorm"

	"relevo/models"
)

// Raise fires the alert of a kind about a subject, or notes that it was seen again.
func Raise(tx *gorm.DB, kind models.AlertKind, subject, owner string) error {
	return tx.Exec(`
		INSERT INTO alerts (kind, subject, state, owner, count, fired_at, seen_at)
		VALUES (?, ?, 'firing', ?, 1, now(), now())
		ON CONFLICT (kind, subject) WHERE state <> 'resolved'
		DO UPDATE SET count = alerts.count + 1, seen_at = now()`, kind, subject, owner).Error
}

// Resolve ends the alert of a kind about a subject, if there is one.
func Resolve(tx *gorm.DB, kind models.AlertKind, subject string) error {
	return tx.Exec(`UPDATE alerts SET state = 'resolved' WHERE kind = ? AND subject = ? AND state <> 'resolved'`,
		kind, subject).Error
}
