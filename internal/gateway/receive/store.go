package receive

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/gateway/deliver"
	"relevo/models"
)

// storing is one transaction's arrivals. It works on copies, since it may be
// rolled back and the arrivals stored again.
type storing struct {
	tx          *gorm.DB
	key         *secret.Key
	now         time.Time
	tallies     models.Tallies
	known       knownEntities
	renamed     models.Names
	fromSenders bool // and so refused while the receiver is stopped

	events     []*models.Event
	bodies     []*models.EventBody
	terms      []*models.EventTerms
	deliveries []*models.Delivery
	letters    []*models.DeadLetter
}

type entry struct {
	Arrival
	original      *Arrival
	isOtherRecord bool // than the one that is known under its id
}

// store writes events, their idempotency records and their deliveries, and sets
// each arrival's result. One that has an id is being replayed, and keeps its row.
func store(tx *gorm.DB, key *secret.Key, arrivals []*Arrival) error {
	return (&storing{tx: tx, key: key}).store(arrivals)
}

func (s *storing) store(arrivals []*Arrival) error {
	if len(arrivals) == 0 {
		return nil
	}
	entries, err := s.number(arrivals)
	if err != nil {
		return err
	}
	if s.known, err = loadKnown(s.tx, arrivals, s.renamed); err != nil {
		return err
	}
	for _, e := range entries {
		if err := s.checkRecord(e); err != nil {
			return err
		}
	}
	won, err := s.reserve(entries)
	if err != nil {
		return err
	}
	for _, e := range entries {
		switch {
		case e.Cause != "":
			err = s.keepAside(e)
		case e.fingerprint == nil || won[e.Event.ID]:
			err = s.accept(e)
		case e.followsNewest() && !e.isOtherRecord && e.isChangeBack(s.known.of(&e.Event)):
			err = s.acceptChangeBack(e)
		default:
			err = s.repeat(e)
		}
		if err != nil {
			return err
		}
		if e.original.result = e.result; e.original.Event.ID == 0 { // a replay was counted when it came
			s.tallies.Count(models.TallyKind(e.result.Outcome), e.Source.Name, 0)
		}
	}
	if err := s.save(slices.ContainsFunc(arrivals, func(a *Arrival) bool { return a.Event.ID != 0 })); err != nil {
		return err
	}
	return deliver.WeighLetters(s.tx, arrivals[0].Source.Config, s.key, s.events)
}

// number gives ids under the entities' locks, so that an entity's events are
// committed in the order of their ids.
func (s *storing) number(arrivals []*Arrival) ([]*entry, error) {
	entities := make([]uuid.UUID, len(arrivals))
	for i, a := range arrivals {
		entities[i] = a.Event.EntityKey
	}
	var drawn []struct {
		ID      models.EventID
		Now     time.Time
		Stopped bool
		Renamed bool
	}
	err := s.tx.Raw(`
		SELECT nextval('events_id_seq') AS id, clock_timestamp() AS now, EXISTS (SELECT FROM pauses WHERE kind = 'receiver') AS stopped,
			EXISTS (SELECT FROM names WHERE kind = 'source' AND joined_at IS NOT NULL) AS renamed
		FROM (?) AS locked, generate_series(1, ?) WHERE locked.count > 0`, deliver.Locking(entities), len(arrivals)).Scan(&drawn).Error
	if err != nil {
		return nil, err
	}
	if drawn[0].Stopped && s.fromSenders {
		return nil, errStopped
	}
	if drawn[0].Renamed {
		if s.renamed, err = models.LoadRenamed(s.tx); err != nil {
			return nil, err
		}
	}
	s.now = drawn[0].Now
	entries := make([]*entry, len(arrivals))
	for i, a := range arrivals {
		e := &entry{Arrival: *a, original: a}
		if e.Event.ID == 0 {
			e.Event.ID, e.Event.ReceivedAt = drawn[i].ID, s.now
		}
		if e.Event.State = models.Waiting; len(e.Flows) == 0 {
			e.Event.State = models.Skipped
		}
		entries[i] = e
	}
	return entries, nil
}

// reserve lets the unique index say which arrivals are the first with their
// keys. They go in in the order of their keys, so that two groups can't deadlock.
func (s *storing) reserve(entries []*entry) (won map[models.EventID]bool, err error) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.Cause != "" || e.fingerprint == nil })
	if entries, err = s.withoutFormerKeys(entries); err != nil || len(entries) == 0 {
		return nil, err
	}
	slices.SortStableFunc(entries, func(a, b *entry) int {
		return cmp.Or(strings.Compare(a.Event.Source, b.Event.Source), bytes.Compare(a.Event.KeyHash, b.Event.KeyHash))
	})
	var ids []models.EventID
	err = s.tx.Raw(`
		INSERT INTO idempotency_records (source, key_hash, fingerprint, event_id, state, repeats, created_at)
		SELECT *, 0, ?::timestamptz FROM unnest(?::text[], ?::bytea[], ?::bytea[], ?::bigint[], ?::text[])
		ON CONFLICT DO NOTHING RETURNING event_id`, s.now,
		models.Column(entries, func(e *entry) string { return e.Event.Source }),
		models.Column(entries, func(e *entry) []byte { return e.Event.KeyHash }),
		models.Column(entries, func(e *entry) []byte { return e.fingerprint }),
		models.Column(entries, func(e *entry) int64 { return int64(e.Event.ID) }),
		models.Column(entries, func(e *entry) string { return string(e.Event.State) })).Scan(&ids).Error
	won = make(map[models.EventID]bool, len(ids))
	for _, id := range ids {
		won[id] = true
	}
	return won, err
}

func (s *storing) accept(e *entry) error {
	place := s.placeAmongTies
	if e.isCorrection() {
		place = s.placeCorrection
	}
	if err := place(e); err != nil {
		return err
	}
	s.noteNewest(e)
	s.add(e, Accepted)
	for _, flow := range e.Flows {
		s.deliveries = append(s.deliveries, e.newDelivery(flow))
	}
	return nil
}

func (s *storing) add(e *entry, outcome Outcome) {
	event := &e.Event
	if event.KeyHash == nil {
		event.KeyHash = []byte{}
	}
	e.Body.EventID = event.ID
	e.result = Result{ID: event.ID, Key: event.Key, Outcome: outcome, State: event.State, Reason: event.Reason}

	texts := []string{event.Entity, event.Entity[strings.LastIndex(event.Entity, ":")+1:], event.Key, event.CorrelationID, event.Labels["number"]}
	for _, link := range event.Links {
		texts = append(texts, models.LinkTerm(link))
	}
	var terms models.Terms
	for _, text := range slices.Concat(texts, event.Aliases, e.searched) {
		if text != "" {
			terms = append(terms, s.key.Term(text))
		}
	}
	slices.Sort(terms)
	s.events, s.bodies = append(s.events, event), append(s.bodies, &e.Body)
	s.terms = append(s.terms, &models.EventTerms{EventID: event.ID, Terms: slices.Compact(terms)})
}

func (s *storing) save(replaying bool) error {
	writes := append(deliver.Enqueue(s.deliveries), models.Insert(s.letters), s.known.write(), s.tallies.Write())
	if replaying {
		return models.Save(s.tx, append(writes, models.Put(s.events), models.Put(s.terms))...)
	}
	return models.Save(s.tx, append(writes, models.Insert(s.events), models.Insert(s.bodies), models.Insert(s.terms))...)
}
