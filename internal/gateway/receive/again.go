package receive

import (
	"strings"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/register"
	"relevo/models"
)

// ReadAgain reads a stored event that was set aside or skipped once more, under the present
// config. It was verified when it came, so its timestamp is not checked.
func ReadAgain(tx *gorm.DB, cfg *config.Config, id models.EventID) (*Again, error) {
	event, body := models.Event{ID: id}, models.EventBody{EventID: id}
	if err := tx.Take(&event).Error; err != nil {
		return nil, err
	}
	if found := tx.Limit(1).Find(&body); found.Error != nil {
		return nil, found.Error
	} else if found.RowsAffected == 0 {
		return nil, models.Conflict(models.Because(models.BodyPurged))
	}
	source := cfg.Source(event.Source)
	if source == nil {
		return nil, models.Conflict(models.Because(models.SourceGone, "source", event.Source))
	}
	return &Again{event, identifyStored(source, &event, body)}, nil
}

// Rehearse is what a source's rules make of a stored event. It keeps its id and its time.
func Rehearse(source *config.Source, renamed models.Names, event models.Event, body models.EventBody) *Arrival {
	event.Rehearsed = true
	a := identifyStored(source, &event, body)
	if a.fingerprint == nil { // a notice's key is random
		a.setKey(event.Key)
	}
	if a.isPolled() || source.Event.ByState {
		a.keepFirstName(renamed)
	}
	return a
}

func identifyStored(source *config.Source, event *models.Event, body models.EventBody) *Arrival {
	var broken *models.Reason
	stored := content{contentType: body.ContentType, bytes: body.Body}
	if err := stored.decode(); err != nil {
		broken = models.Because(models.BodyUnreadable, "detail", err.Error())
	}
	a := newArrival(source, body, stored, event.CorrelationID)
	if event.Rehearsed {
		a.Event.ID, a.Event.ReceivedAt, a.Event.Rehearsed = event.ID, event.ReceivedAt, true
		a.vars[mapping.Now] = mapping.ClockAt(event.ReceivedAt)
	}
	a.identify(broken)
	if a.Event.Key != "" && strings.HasPrefix(event.Key, a.Event.Key+changeBackMark) {
		a.setKey(event.Key)
	}
	return a
}

// Again is a stored event, and what the receiver makes of it now.
type Again struct {
	stored  models.Event
	arrival *Arrival
}

// Store takes the event through the receiver. forced accepts a conflict: it gets a key of its own if
// its key is taken, and its record becomes the one that is known under its id.
func (again *Again) Store(tx *gorm.DB, key *secret.Key, forced bool) error {
	event, a := again.stored, again.arrival
	a.forced = forced
	if forced {
		if err := a.avoidTakenKey(tx); err != nil {
			return err
		}
	}
	a.Event.ID, a.Event.ReceivedAt = event.ID, event.ReceivedAt
	// A skipped event has reserved its key, which must not now count against it.
	var record models.IdempotencyRecord
	err := tx.Raw(`DELETE FROM stored_records WHERE source = ? AND key_hash = ? AND event_id = ? RETURNING *`,
		event.Source, event.KeyHash, event.ID).Scan(&record).Error
	if err != nil {
		return err
	}
	if err := store(tx, key, []*Arrival{a}); err != nil {
		return err
	}
	p := postgres.NewPipe(tx)
	p.Queue(`UPDATE stored_records SET repeats = $1, repeated_at = $2 WHERE (source, key_hash, event_id) = ($3, $4, $5) AND $1 > 0`,
		record.Repeats, record.RepeatedAt, event.Source, event.KeyHash, event.ID)
	register.DropEmpty(p, []uuid.UUID{event.EntityKey}) // it may have been named by its key, for want of an entity
	return p.Flush()
}
