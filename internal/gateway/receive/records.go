package receive

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"relevo/internal/db/postgres"
	"relevo/models"
)

// records are the idempotency records that one transaction has read or made. The entity's lock keeps copies
// of one event apart. Should two entities take one key at once, the unique index fails the second.
type records struct {
	byKey    map[recordKey]*models.IdempotencyRecord // nil for a key that is free
	reserved []*models.IdempotencyRecord
}

type recordKey struct{ source, hash string }

// recordColumns tell an event that is being sent from one that waits.
const recordColumns = `source, key_hash, fingerprint, event_id, refs, CASE WHEN state = 'waiting' AND EXISTS (
	SELECT FROM deliveries WHERE event_id = idempotency_records.event_id AND state = 'running') THEN 'running' ELSE state END AS state`

// readRecords gives what is filled in when the pipe is flushed.
func readRecords(p *postgres.Pipe, arrivals []*Arrival) *[]*models.IdempotencyRecord {
	var found []*models.IdempotencyRecord
	if len(arrivals) > 0 {
		postgres.Select(p, &found, `
			SELECT record.* FROM @rows AS key(source, hash),
			LATERAL (SELECT `+recordColumns+` FROM idempotency_records WHERE (source, key_hash) = (key.source, key.hash) LIMIT 1) AS record`,
			postgres.Rows(arrivals, func(row *postgres.Row, a *Arrival) { row.Add(a.Event.Source, a.Event.KeyHash) }))
	}
	return &found
}

// newRecords leaves out the arrivals whose keys may be under another name of their source.
func newRecords(arrivals []*Arrival, found []*models.IdempotencyRecord, renamed models.Names) records {
	r := records{byKey: make(map[recordKey]*models.IdempotencyRecord, len(arrivals))}
	for _, a := range arrivals {
		if renamed.Find(models.SourceName, a.Event.Source) == nil {
			r.byKey[recordKey{a.Event.Source, string(a.Event.KeyHash)}] = nil
		}
	}
	for _, record := range found {
		r.byKey[recordKey{renamed.Root(models.SourceName, record.Source), string(record.KeyHash)}] = record
	}
	return r
}

func (s *storing) recordKey(e *entry, hash []byte) recordKey {
	return recordKey{s.renamed.Root(models.SourceName, e.Event.Source), string(hash)}
}

// recordOf gives the record of a key of an entry's source, or nil if the key is free.
func (s *storing) recordOf(e *entry, hash []byte) (*models.IdempotencyRecord, error) {
	key := s.recordKey(e, hash)
	if record, known := s.records.byKey[key]; known {
		return record, nil
	}
	var found []*models.IdempotencyRecord
	postgres.Select(s.pipe, &found, `SELECT `+recordColumns+` FROM idempotency_records WHERE source = ANY($1) AND key_hash = $2`,
		s.renamed.Kin(models.SourceName, e.Event.Source), hash)
	err := s.pipe.Flush()
	s.records.byKey[key] = append(found, nil)[0]
	return s.records.byKey[key], err
}

// reserve takes an entry's key for it.
func (s *storing) reserve(e *entry) {
	record := &models.IdempotencyRecord{
		Source: e.Event.Source, KeyHash: e.Event.KeyHash, Fingerprint: e.fingerprint, EventID: e.Event.ID, State: e.Event.State,
	}
	s.records.byKey[s.recordKey(e, record.KeyHash)], s.records.reserved = record, append(s.records.reserved, record)
}

// writeRecords inserts in the order of the keys, so that two groups can't deadlock. Repeats counts those of this transaction.
func (s *storing) writeRecords() {
	slices.SortFunc(s.records.reserved, func(a, b *models.IdempotencyRecord) int {
		return cmp.Or(strings.Compare(a.Source, b.Source), bytes.Compare(a.KeyHash, b.KeyHash))
	})
	postgres.Write(s.pipe, s.records.reserved, `
		INSERT INTO stored_records (source, key_hash, fingerprint, event_id, created_at, repeats)
		SELECT *, 0 FROM @rows AS new`,
		func(row *postgres.Row, r *models.IdempotencyRecord) {
			row.Add(r.Source, r.KeyHash, r.Fingerprint, int64(r.EventID), s.now)
		})
	for _, r := range s.records.byKey {
		if r != nil && r.Repeats > 0 {
			s.pipe.Queue(`UPDATE stored_records SET repeats = repeats + $3, repeated_at = $4 WHERE (source, key_hash) = ($1, $2)`,
				r.Source, r.KeyHash, r.Repeats, s.now)
		}
	}
}
