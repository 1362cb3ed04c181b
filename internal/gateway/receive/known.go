package receive

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/models"
)

// knownEntities is what is remembered of the entities of one transaction, which holds their locks.
type knownEntities struct {
	rows    map[knownKey]*models.KnownEntity
	changed map[knownKey]*models.KnownEntity
	renamed models.Names
}

type knownKey struct {
	entity uuid.UUID
	source string
}

// loadKnown costs one query for all the arrivals, and none unless one of them needs it.
func loadKnown(tx *gorm.DB, arrivals []*Arrival, renamed models.Names) (knownEntities, error) {
	known := knownEntities{map[knownKey]*models.KnownEntity{}, map[knownKey]*models.KnownEntity{}, renamed}
	var entities []uuid.UUID
	for _, a := range arrivals {
		if a.tellsCreation() || a.followsNewest() {
			entities = append(entities, a.Event.EntityKey)
		}
	}
	if len(entities) == 0 {
		return known, nil
	}
	var rows []*models.KnownEntity
	err := tx.Raw(`SELECT * FROM known_entities WHERE entity_key = ANY(?) ORDER BY greatest(first_event, newest_event)`, models.UUIDs(entities)).Scan(&rows).Error
	for _, row := range rows {
		known.rows[known.keyOf(row.EntityKey, row.Source)] = row
	}
	return known, err
}

func (k knownEntities) keyOf(entity uuid.UUID, source string) knownKey {
	return knownKey{entity, k.renamed.Root(models.SourceName, source)}
}

// of gives a blank for an entity that is not known yet.
func (k knownEntities) of(event *models.Event) *models.KnownEntity {
	key := k.keyOf(event.EntityKey, event.Source)
	if k.rows[key] == nil {
		k.rows[key] = &models.KnownEntity{EntityKey: event.EntityKey, Source: event.Source}
	}
	return k.rows[key]
}

func (k knownEntities) change(event *models.Event) *models.KnownEntity {
	row := k.of(event)
	k.changed[k.keyOf(event.EntityKey, event.Source)] = row
	return row
}

func (k knownEntities) write() models.Write {
	return models.Put(slices.Collect(maps.Values(k.changed)))
}

// speaksForEntity is false for what is not the sender's word on a real record.
func (a *Arrival) speaksForEntity() bool {
	return a.Cause == "" && a.fingerprint != nil && !a.isCorrection() && !a.Event.Reason.Has(models.TestEvent, models.LiveEvent)
}

func (a *Arrival) tellsCreation() bool { return a.Event.EntityCreatedAt != nil && a.speaksForEntity() }

// followsNewest reports whether the arrival is judged against its entity's newest event.
func (a *Arrival) followsNewest() bool {
	rules := a.Source.Event
	return (rules.ByContent || rules.Change != nil) && a.speaksForEntity()
}

// otherRecord says why an arrival is about another record than the one that is known under its id, if it is.
func (a *Arrival) otherRecord(known *models.KnownEntity) *models.Reason {
	if !a.tellsCreation() || known.RecordCreatedAt == nil || sameSecond(*known.RecordCreatedAt, *a.Event.EntityCreatedAt) {
		return nil
	}
	if a.Source.Event.RecordKey != nil {
		keysDiffer := len(known.RecordKeyHash) > 0 && len(a.recordKeyHash) > 0 && !bytes.Equal(known.RecordKeyHash, a.recordKeyHash)
		if !keysDiffer {
			return nil // somebody has edited the date
		}
	}
	shown := func(at *time.Time) string { return at.In(a.Source.Timezone).Format("2006-01-02 15:04:05 MST") }
	return models.Because(models.RecordIDReused,
		"first", known.FirstEvent.String(), "known", shown(known.RecordCreatedAt), "got", shown(a.Event.EntityCreatedAt))
}

// sameSecond lets a sender give a time's fraction in one topic and not in another.
func sameSecond(a, b time.Time) bool { return a.Unix() == b.Unix() }

// checkRecord sets aside another record under a used id, and remembers one that is new.
func (s *storing) checkRecord(e *entry) error {
	if !e.tellsCreation() {
		return nil
	}
	known := s.known.of(&e.Event)
	if why := e.otherRecord(known); why != nil && !e.forced {
		// If its key is taken, it is a repeat or a conflict of keys, whichever record it is about.
		var taken int64
		err := s.tx.Model(&models.IdempotencyRecord{}).Where("source = ANY(?) AND key_hash = ?", s.namesOf(e), e.Event.KeyHash).Count(&taken).Error
		if taken == 0 {
			e.setAside(models.KeyConflict, why)
		}
		e.isOtherRecord = true
		return err
	}
	newKey := e.recordKeyHash != nil && !bytes.Equal(known.RecordKeyHash, e.recordKeyHash)
	if known.RecordCreatedAt == nil || !sameSecond(*known.RecordCreatedAt, *e.Event.EntityCreatedAt) || newKey {
		s.known.change(&e.Event)
		known.RecordCreatedAt, known.FirstEvent = e.Event.EntityCreatedAt, e.Event.ID
	}
	if newKey {
		known.RecordKeyHash = e.recordKeyHash
	}
	return nil
}

// noteNewest remembers an accepted event, unless a newer one has come before it.
func (s *storing) noteNewest(e *entry) {
	event := &e.Event
	if !e.followsNewest() || event.Position().Compare(s.known.of(event).Newest()) < 0 {
		return
	}
	known := s.known.change(event)
	known.NewestEvent, known.NewestSequence, known.NewestTies, known.NewestType = event.ID, event.Sequence, event.Ties, event.Type
	if e.Source.Event.ByContent {
		known.NewestContent = contentOf(event.Key)
	}
}

// isChangeBack tells a record that has returned to an earlier state from a repeat of the event that
// told of that state. Their keys are the same, where a sender has no id for its events.
func (a *Arrival) isChangeBack(known *models.KnownEntity) bool {
	e := &a.Event
	if !a.Source.Event.ByContent || known.NewestEvent == 0 || known.NewestContent == contentOf(e.Key) {
		return false
	}
	if canRecur := a.Source.Provider.CanRecur; canRecur != nil && !canRecur(e.Type, known.NewestType) {
		return false
	}
	return e.Position().Compare(known.Newest()) > 0
}

// contentOf is the digest in a key that is made of content. A change back has more behind it.
func contentOf(key string) string {
	digest, _, _ := strings.Cut(key[strings.LastIndex(key, ":")+1:], changeBackMark)
	return digest
}

// changeBackMark joins a key that has been used to the event that its record has changed back from.
const changeBackMark = "/"

// acceptChangeBack gives a change back a key of its own.
func (s *storing) acceptChangeBack(e *entry) error {
	e.setKey(e.Event.Key + changeBackMark + s.known.of(&e.Event).NewestEvent.String())
	won, err := s.reserve([]*entry{e})
	if err != nil {
		return err
	}
	if !won[e.Event.ID] {
		return s.repeat(e)
	}
	return s.accept(e)
}
