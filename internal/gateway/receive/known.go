package receive

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"relevo/internal/db/postgres"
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

// readKnown gives what is filled in when the pipe is flushed. It asks nothing unless an arrival needs it.
func readKnown(p *postgres.Pipe, arrivals []*Arrival) *[]*models.KnownEntity {
	var entities []uuid.UUID
	for _, a := range arrivals {
		if a.tellsCreation() || a.followsNewest() {
			entities = append(entities, a.Event.EntityKey)
		}
	}
	var rows []*models.KnownEntity
	if len(entities) > 0 {
		postgres.Select(p, &rows, `SELECT * FROM known_entities WHERE entity_key = ANY($1) ORDER BY greatest(first_event, newest_event)`, postgres.Keys(entities))
	}
	return &rows
}

func newKnown(rows []*models.KnownEntity, renamed models.Names) knownEntities {
	known := knownEntities{map[knownKey]*models.KnownEntity{}, map[knownKey]*models.KnownEntity{}, renamed}
	for _, row := range rows {
		known.rows[known.keyOf(row.EntityKey, row.Source)] = row
	}
	return known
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

func (k knownEntities) write(p *postgres.Pipe) {
	postgres.Write(p, slices.Collect(maps.Values(k.changed)), `
		INSERT INTO known_entities
		SELECT entity_key, source, created_at, key_hash, first_event, newest_event, sequence::numeric, ties::numeric[], type, content
		FROM @rows AS known(entity_key, source, created_at, key_hash, first_event, newest_event, sequence, ties, type, content)
		ON CONFLICT (entity_key, source) DO UPDATE
		SET (record_created_at, record_key_hash, first_event, newest_event, newest_sequence, newest_ties, newest_type, newest_content) = (
			excluded.record_created_at, excluded.record_key_hash, excluded.first_event, excluded.newest_event,
			excluded.newest_sequence, excluded.newest_ties, excluded.newest_type, excluded.newest_content)`,
		func(row *postgres.Row, k *models.KnownEntity) {
			row.Add(
				k.EntityKey, k.Source, k.RecordCreatedAt, k.RecordKeyHash, int64(k.FirstEvent), int64(k.NewestEvent),
				models.DecimalText(k.NewestSequence), k.NewestTies.Literal(), k.NewestType, k.NewestContent,
			)
		})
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
		taken, err := s.recordOf(e, e.Event.KeyHash)
		if taken == nil {
			e.conflict(why)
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
