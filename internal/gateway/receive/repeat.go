package receive

import (
	"bytes"
	"encoding/hex"
	"slices"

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

// repeat handles an arrival whose key is taken: by the same data, or by other data.
func (s *storing) repeat(e *entry, first *models.IdempotencyRecord) error {
	if !bytes.Equal(first.Fingerprint, e.fingerprint) {
		forced, err := s.recordOf(e, models.Hash(e.forcedKey()))
		if err != nil {
			return err
		}
		if forced == nil || !bytes.Equal(forced.Fingerprint, e.fingerprint) {
			e.conflict(models.Because(models.KeyReused, "first", first.EventID.String()))
			return s.keepAside(e)
		}
		first = forced
	}
	first.Repeats++
	if e.original.Event.ID != 0 { // a replay, which the sender's own retry has overtaken
		e.Event.State, e.Event.Reason = models.Skipped, models.Because(models.AlreadyReceived, "first", first.EventID.String())
		s.add(e, Duplicate)
	}
	e.result = Result{ID: first.EventID, Key: e.Event.Key, Outcome: Duplicate, State: first.State, References: first.Refs}
	return nil
}

// conflict sets an arrival aside for a reason that quotes none of its data, and so needs no masking.
func (a *Arrival) conflict(why *models.Reason) {
	a.Cause, a.Flows, a.Event.Reason, a.Event.Milestones = models.KeyConflict, nil, why, nil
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
	err := s.pipe.DB().Where("source = ? AND fingerprint = ? AND state IN ('open', 'discarded')", letter.Source, letter.Fingerprint).Find(&same).Error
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
		return alert.Raise(s.pipe.DB(), models.AlertKeyConflict, e.Source.Name, e.Source.Owner)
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
