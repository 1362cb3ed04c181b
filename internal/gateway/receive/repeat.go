package receive

import (
	"bytes"
	"encoding/hex"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"
	"gorm.io/gorm"

	"relevo/internal/ops/alert"
	"relevo/models"
)

// forcedKey is the key under which a manager takes a conflict as a new event.
func (a *Arrival) forcedKey() string {
	return a.Event.Key + "#" + hex.EncodeToString(a.fingerprint[:6])
}

// avoidTakenKey gives an arrival that a manager has accepted a key of its own, if other data has its key.
func (a *Arrival) avoidTakenKey(tx *gorm.DB) error {
	if a.Cause != "" || a.fingerprint == nil {
		return nil
	}
	var taken int64
	err := tx.Model(&models.IdempotencyRecord{}).
		Where("source = ANY("+models.KinSQL(models.SourceName, "?::text")+")", a.Source.Name, a.Source.Name).
		Where("key_hash = ? AND fingerprint <> ?", a.Event.KeyHash, a.fingerprint).Count(&taken).Error
	if taken > 0 {
		a.setKey(a.forcedKey())
	}
	return err
}

// namesOf are those under which an entry's source may have stored a key.
func (s *storing) namesOf(e *entry) pgtype.Array[string] {
	return models.Array(s.renamed.Kin(models.SourceName, e.Event.Source))
}

// withoutFormerKeys leaves out the entries whose keys were taken under another name of their source.
func (s *storing) withoutFormerKeys(entries []*entry) (kept []*entry, err error) {
	for _, e := range entries {
		var taken int64
		if names := s.namesOf(e); len(names.Elements) > 1 {
			err := s.tx.Model(&models.IdempotencyRecord{}).Where("source = ANY(?) AND key_hash = ?", names, e.Event.KeyHash).Count(&taken).Error
			if err != nil {
				return nil, err
			}
		}
		if taken == 0 {
			kept = append(kept, e)
		}
	}
	return kept, nil
}

// repeat handles an arrival whose key is taken: by the same data, or by other data.
func (s *storing) repeat(e *entry) error {
	var records []models.IdempotencyRecord
	err := s.tx.Raw(`
		UPDATE idempotency_records SET repeats = repeats + 1, repeated_at = ?
		WHERE source = ANY(?) AND key_hash = ANY(?) AND fingerprint = ?
		RETURNING event_id, refs, CASE WHEN state = 'waiting' AND EXISTS (
			SELECT FROM deliveries WHERE event_id = idempotency_records.event_id AND state = 'running') THEN 'running' ELSE state END AS state`,
		s.now, s.namesOf(e), models.Array([][]byte{e.Event.KeyHash, models.Hash(e.forcedKey())}), e.fingerprint).Scan(&records).Error
	if err != nil {
		return err
	}
	if len(records) == 0 {
		return s.conflict(e)
	}
	first := records[0]
	if e.original.Event.ID != 0 { // a replay, which the sender's own retry has overtaken
		e.Event.State, e.Event.Reason = models.Skipped, models.Because(models.AlreadyReceived, "first", first.EventID.String())
		s.add(e, Duplicate)
	}
	e.result = Result{ID: first.EventID, Key: e.Event.Key, Outcome: Duplicate, State: first.State, References: first.Refs}
	return nil
}

func (s *storing) conflict(e *entry) error {
	var first models.IdempotencyRecord
	if err := s.tx.Where("source = ANY(?) AND key_hash = ?", s.namesOf(e), e.Event.KeyHash).Take(&first).Error; err != nil {
		return err
	}
	e.setAside(models.KeyConflict, models.Because(models.KeyReused, "first", first.EventID.String()))
	return s.keepAside(e)
}

// keepAside stores an event as a dead letter, unless its sender is only retrying one that is.
func (s *storing) keepAside(e *entry) error {
	event, outcome := &e.Event, Invalid
	if e.Cause == models.KeyConflict {
		outcome = Conflict
	}
	letter := &models.DeadLetter{
		EventID: event.ID, Source: event.Source, Entity: event.Entity, EntityKey: event.EntityKey,
		Cause: e.Cause, Reason: *event.Reason, State: models.LetterOpen, Owner: e.Source.Owner, CreatedAt: s.now,
		Fingerprint: models.Hash(string(e.Cause) + string(event.KeyHash) + string(e.fingerprint)),
	}

	var same []*models.DeadLetter
	err := s.tx.Where("source = ? AND fingerprint = ? AND state IN ('open', 'discarded')", letter.Source, letter.Fingerprint).Find(&same).Error
	if at := slices.IndexFunc(s.letters, func(l *models.DeadLetter) bool {
		return l.Source == letter.Source && bytes.Equal(l.Fingerprint, letter.Fingerprint)
	}); at >= 0 {
		same = append(same, s.letters[at])
	}
	if len(same) == 0 {
		event.State, s.letters = models.Dead, append(s.letters, letter)
		s.add(e, outcome)
		if err != nil || e.Cause != models.KeyConflict {
			return err
		}
		return alert.Raise(s.tx, models.AlertKeyConflict, e.Source.Name, e.Source.Owner)
	}

	if e.original.Event.ID != 0 {
		event.State, event.Reason = models.Skipped, models.Because(models.AlreadyReceived, "first", same[0].EventID.String())
		s.add(e, outcome)
	}
	e.result = Result{ID: same[0].EventID, Key: event.Key, Outcome: outcome, State: models.Dead, Reason: &letter.Reason}
	if same[0].State == models.LetterDiscarded {
		e.result.State = models.Discarded
	}
	return err
}
