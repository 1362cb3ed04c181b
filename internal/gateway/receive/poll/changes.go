package poll

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc64"
	"slices"
	"time"

	"relevo/internal/db/postgres"
	"relevo/internal/gateway/receive"
	"relevo/models"
)

// KeyShared is why a record was set aside.
const KeyShared models.Code = "poll_key_shared" // expression

// A change is a record whose row has to be written.
type change struct {
	record  *receive.Record
	row     models.PolledRecord
	last    *models.PolledRecord // nil if the poll has never met it
	arrival *receive.Arrival     // nil if it is only to be remembered
	// stale is set for an older version, whose event leaves the row with the newer.
	stale bool
	// doubted is set if it is as it last stood, and yet its entity has had a webhook since.
	doubted bool
}

// recordsOf reads the records of a page that the pass is about.
func (w *worker) recordsOf(items []any) (records []*receive.Record) {
	byKey := make(map[string]*receive.Record, len(items))
	for _, item := range items {
		record := receive.ReadRecord(w.source, item)
		other := byKey[record.Key]
		if !w.covers(record) || other != nil && bytes.Equal(other.Fingerprint, record.Fingerprint) {
			continue
		}
		records = append(records, record)
		// Two records under one key would each be a change of the other, at every pass.
		if other != nil && record.Key != "" {
			if cmp.Or(record.Latest.Compare(other.Latest), bytes.Compare(record.Fingerprint, other.Fingerprint)) < 0 {
				record, other = other, record
			}
			other.Key, other.Fault = "", models.Because(KeyShared, "expression", w.rules.Key.Source)
		}
		byKey[record.Key] = record
	}
	return records
}

// covers draws the lines that the system may not have been told, or not heed.
func (w *worker) covers(record *receive.Record) bool {
	switch {
	case !record.Dated():
		return true
	case readsChanges(w.pass):
		return !record.Latest.Before(w.poll.Floor)
	}
	return !record.Latest.Before(*w.pass.From) && !record.Earliest.Truncate(time.Second).After(*w.pass.To)
}

// changesIn holds records against how they last stood.
func (w *worker) changesIn(records []*receive.Record) (changes []*change, err error) {
	all := make([]*change, len(records))
	for i, record := range records {
		all[i] = &change{record: record, row: w.rowOf(record)}
	}
	if err := w.readLast(all); err != nil {
		return nil, err
	}
	if err := w.doubt(all); err != nil {
		return nil, err
	}
	for _, c := range all {
		changed := w.judge(c)
		w.note(c.record, c.row.Key, changed && (c.last == nil || !sameTime(c.last.ChangedAt, c.row.ChangedAt)))
		if changed {
			changes = append(changes, c)
		}
	}
	if err := w.dropEchoes(changes); err != nil || w.pass.Kind != models.PassPreview {
		return changes, err
	}
	return nil, w.forecast(changes)
}

func (w *worker) rowOf(record *receive.Record) models.PolledRecord {
	row := models.PolledRecord{PollID: w.poll.ID, Digest: w.hash(string(record.Fingerprint)), ReadAt: w.Now}
	if row.Key = row.Digest; record.Key != "" {
		row.Key = w.hash(record.Key)
	}
	if record.Dated() {
		row.ChangedAt = new(record.Earliest.Truncate(time.Microsecond))
	}
	return row
}

func (w *worker) hash(text string) int64 { return int64(binary.BigEndian.Uint64(w.Key.Hash(text))) }

// shapeOf is a digest of the names of a record's fields.
func shapeOf(value any) (shape int64) {
	object, _ := value.(map[string]any)
	for name, member := range object {
		shape += int64(crc64.Checksum([]byte(name), shapeTable)) * (2*shapeOf(member) + 1)
	}
	return shape
}

var shapeTable = crc64.MakeTable(crc64.ECMA)

func sameTime(a, b *time.Time) bool {
	return a == nil && b == nil || a != nil && b != nil && a.Equal(*b)
}

// readLast finds each record's row by its content too, since an edit may have given it another key.
func (w *worker) readLast(changes []*change) error {
	var byDigest, byKey []*models.PolledRecord
	p := postgres.NewPipe(w.db)
	if len(changes) > 0 {
		const rows = `SELECT * FROM polled_records WHERE (poll_id = $1) IS TRUE AND `
		postgres.Select(p, &byDigest, rows+`digest = ANY($2)`, w.poll.ID, models.Column(changes, func(c *change) int64 { return c.row.Digest }))
		postgres.Select(p, &byKey, rows+`key = ANY($2)`, w.poll.ID, models.Column(changes, func(c *change) int64 { return c.row.Key }))
	}
	if err := p.Flush(); err != nil {
		return err
	}
	digests, keys := map[int64]*models.PolledRecord{}, map[int64]*models.PolledRecord{}
	for _, row := range byDigest {
		digests[row.Digest] = row
	}
	for _, row := range byKey {
		keys[row.Key] = row
	}
	for _, c := range changes {
		c.last = keys[c.row.Key]
		if alike := digests[c.row.Digest]; alike != nil && (c.last == nil || alike.ReadAt.After(c.last.ReadAt)) {
			c.last = alike
		}
	}
	return nil
}

func (c *change) isAsTold() bool {
	return c.lastEvent() != 0 && c.last.Digest == c.row.Digest && c.last.Key == c.row.Key
}

// doubt finds the records that may have changed, with a webhook, and changed back with none. A list may lag its webhooks by `overlap`.
func (w *worker) doubt(changes []*change) error {
	same := slices.DeleteFunc(slices.Clone(changes), func(c *change) bool { return !c.isAsTold() })
	if !w.source.TakesWebhooks() || !readsChanges(w.pass) || len(same) == 0 {
		return nil
	}
	var keys []int64
	p := postgres.NewPipe(w.db)
	postgres.SelectValues(p, &keys, `
		SELECT record_key FROM @rows AS record(record_key, event, read_at)
		WHERE (SELECT received_at FROM stored_events
			WHERE entity_key = (SELECT entity_key FROM stored_events WHERE id = event) AND id > event AND (source = ANY($1)) IS TRUE
			ORDER BY id DESC LIMIT 1) BETWEEN read_at AND $2`,
		postgres.Rows(same, func(row *postgres.Row, c *change) { row.Add(c.row.Key, int64(c.last.EventID), c.last.ReadAt) }),
		w.renamed.Kin(models.SourceName, w.source.Name), w.Now.Add(-w.rules.Overlap))
	err := p.Flush()
	for _, c := range same {
		c.doubted = slices.Contains(keys, c.row.Key)
	}
	return err
}

// judge reports whether a record's row has to be written, and gives it an arrival if it is an event.
func (w *worker) judge(c *change) (changed bool) {
	row, last := &c.row, cmp.Or(c.last, &models.PolledRecord{})
	same := last.Digest == row.Digest
	if c.isAsTold() && !c.doubted {
		return false
	}
	row.Shape, row.EventID, row.Sequence, row.Former = shapeOf(c.record.Stable), last.EventID, last.Sequence, last.Former
	// An edit that asks for other fields makes every record differ, though none has changed.
	reshaped := c.last != nil && last.ReadAt.Before(w.poll.EditedAt) && last.Shape != row.Shape && c.record.Dated() && sameTime(last.ChangedAt, row.ChangedAt)
	older := c.record.Dated() && last.ChangedAt != nil && c.record.Latest.Before(*last.ChangedAt)

	switch {
	case c.doubted:
	case c.last == nil && w.precedesPoll(c.record):
		return true
	case (same || reshaped) && (last.EventID != 0 || !w.wantsUntold(c.record)):
		return !same || last.Key != row.Key
	case older && last.Former == row.Digest: // the list has come from a copy that lags
		return false
	}
	// What is listed later is newer, whatever the system's clock has done, unless the source's own `sequence` says otherwise.
	c.stale = older && !w.source.Event.SequenceOptional && !last.ChangedAt.After(last.ReadAt)
	how := receive.Polled{Correlation: w.correlation(), AskedAt: w.Now, Behind: w.goesBehind(), After: last.EventID, Unchanged: c.doubted}
	if !c.stale {
		how.Least, row.Former = last.Sequence, last.Digest
	}
	c.arrival = receive.AsPolled(w.source, w.renamed, c.record, how)
	w.dateIfForgotten(c)
	return true
}

func (w *worker) isFirstPass() bool { return readsChanges(w.pass) && w.poll.PassedAt == nil }

func (w *worker) goesBehind() bool { return w.isFirstPass() || !readsChanges(w.pass) }

// precedesPoll reports whether a record stood like this before the poll began. The first pass looks
// further back than that, so as to know a change from a clock that is behind when it sees one.
func (w *worker) precedesPoll(record *receive.Record) bool {
	return w.isFirstPass() && record.Dated() && record.Latest.Before(w.poll.Since)
}

// wantsUntold reports whether a record that has so far only been remembered is now asked for.
func (w *worker) wantsUntold(record *receive.Record) bool {
	return w.goesBehind() && !w.precedesPoll(record)
}

// dateIfForgotten is for the first pass after the database has gone back. A record
// whose own date can't show that it changed since then may already have been delivered.
func (w *worker) dateIfForgotten(c *change) {
	catchingUp := w.LostUpTo != nil && (w.poll.PassedAt == nil || w.poll.PassedAt.Before(*w.LostUpTo)) && w.poll.Since.Before(*w.LostUpTo)
	if catchingUp && (!c.record.Dated() || c.record.Latest.After(w.Now)) {
		c.arrival.Event.OccurredAt = w.LostUpTo
	}
}
