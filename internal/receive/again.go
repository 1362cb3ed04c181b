package receive

import (
	"cmp"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/mapping"
	"relevo/internal/secret"
	"relevo/models"
)

// Again takes a stored event that was set aside or skipped through the receiver
// once more, under the present config. It was verified when it came, so its
// timestamp is not checked. asNew gives it a key of its own, for a conflict.
func Again(tx *gorm.DB, cfg *config.Config, key *secret.Key, id models.EventID, asNew bool) error {
	event, body := models.Event{ID: id}, models.EventBody{EventID: id}
	if err := tx.Take(&event).Error; err != nil {
		return err
	}
	if found := tx.Limit(1).Find(&body); found.Error != nil {
		return found.Error
	} else if found.RowsAffected == 0 {
		return models.Conflict(models.Because(models.BodyPurged))
	}
	source := cfg.Sources[event.Source]
	if source == nil {
		return models.Conflict(models.Because(models.SourceGone, "source", event.Source))
	}

	var broken *models.Reason
	data, err := mapping.Decode(body.ContentType, body.Body)
	if err != nil {
		broken = models.Because(models.BodyUnreadable, "detail", err.Error())
	}
	a := newArrival(source, body, content{body.ContentType, body.Body, data}, event.CorrelationID)
	if a.identify(broken); asNew && a.Cause == "" {
		a.setKey(a.forcedKey())
	}
	a.Event.ID, a.Event.ReceivedAt = event.ID, event.ReceivedAt
	// A skipped event has reserved its key, which must not now count against it.
	var record models.IdempotencyRecord
	err = tx.Raw(`DELETE FROM idempotency_records WHERE source = ? AND key_hash = ? AND event_id = ? RETURNING *`,
		event.Source, event.KeyHash, event.ID).Scan(&record).Error
	if err = cmp.Or(err, store(tx, key, []*Arrival{a})); err != nil || record.Repeats == 0 {
		return err
	}
	return tx.Exec(`UPDATE idempotency_records SET repeats = ?, repeated_at = ? WHERE source = ? AND key_hash = ? AND event_id = ?`,
		record.Repeats, record.RepeatedAt, event.Source, event.KeyHash, event.ID).Error
}
