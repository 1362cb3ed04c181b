package receive

import (
	"slices"

	"github.com/shopspring/decimal"

	"relevo/internal/config/mapping"
	"relevo/models"
)

// maxNeighbours is how many of an entity's last events a new one is placed among.
const maxNeighbours = 30

// A change is what an event says of its record: how it stands now, and the values that this replaced.
type change struct {
	record, replaced any
}

// follows reports whether c may have come straight after earlier.
func (c change) follows(earlier change) bool {
	if mapping.Empty(c.replaced) {
		return c.sameRecord(earlier)
	}
	return earlier.record != nil && holds(earlier.record, c.replaced)
}

func (c change) sameRecord(other change) bool {
	return c.record != nil && mapping.Same(c.record, other.record)
}

// holds reports whether a record has these values. Of an object, they name only the members that changed.
func holds(record, values any) bool {
	members, isObject := values.(map[string]any)
	if !isObject {
		return mapping.Same(record, values)
	}
	for name, value := range members {
		if !holds(mapping.At(record, name), value) {
			return false
		}
	}
	return true
}

// slotOf says how many of the tied changes came before a new one: the number that leaves the most
// changes following their neighbours. With no evidence, it goes last. before is the change before them all.
func slotOf(c, before change, tied []change) (slot int) {
	link := func(earlier, later change) int {
		if later.follows(earlier) {
			return 1
		}
		return 0
	}
	best := -1
	for i, left := range append([]change{before}, tied...) {
		gain := link(left, c)
		if i < len(tied) {
			gain += link(c, tied[i]) - link(left, tied[i])
		}
		if gain >= best {
			best, slot = gain, i
		}
	}
	for slot < len(tied) && c.sameRecord(tied[slot]) {
		slot++ // it is no older than one that says the same
	}
	return slot
}

// placeIn is the number that stands at a slot among ascending ones.
func placeIn(places []decimal.Decimal, slot int) decimal.Decimal {
	one, half := decimal.New(1, 0), decimal.New(5, -1)
	switch {
	case len(places) == 0:
		return decimal.Zero
	case slot == 0:
		return places[0].Sub(one)
	case slot == len(places):
		return places[slot-1].Add(one)
	}
	return places[slot-1].Add(places[slot]).Mul(half)
}

// placeAmongTies gives an event a last tie-break, from the values that it and those that tie with it replaced.
func (s *storing) placeAmongTies(e *entry) error {
	event := &e.Event
	if e.Source.Event.Change == nil || !e.speaksForEntity() || !event.Sequence.Valid {
		return nil
	}
	place := decimal.Zero
	if newest := s.known.of(event).NewestSequence; newest.Valid && newest.Decimal.GreaterThanOrEqual(event.Sequence.Decimal) {
		before, tied, err := s.neighbours(event)
		if err != nil {
			return err
		}
		if place, err = s.placeAfter(e, before, tied); err != nil {
			return err
		}
	}
	event.Ties = append(slices.Clone(event.Ties), decimal.NewNullDecimal(place))
	return nil
}

// neighbours are the placed events that tie with one, in order, and the last before them.
func (s *storing) neighbours(event *models.Event) (before *models.Event, tied []*models.Event, err error) {
	others, err := s.lastEvents(event)
	for _, other := range others {
		position := event.Position()
		position.Arrival = other.ID // so that a tie comes out as one
		switch order := other.Position().Compare(position); {
		case len(other.Ties) != len(event.Ties)+1:
		case order < 0:
			before = other
		case order == 0:
			tied = append(tied, other)
		}
	}
	return before, tied, err
}

// lastEvents are the other events of an entity from one source that have a sequence, in order.
func (s *storing) lastEvents(event *models.Event) (others []*models.Event, err error) {
	err = s.pipe.DB().Raw(`SELECT id, source, entity_key, sequence, ties FROM events WHERE entity_key = ? ORDER BY id DESC LIMIT ?`,
		event.EntityKey, maxNeighbours).Scan(&others).Error
	others = slices.DeleteFunc(append(others, s.events...), func(other *models.Event) bool {
		return other.EntityKey != event.EntityKey || !s.renamed.Same(models.SourceName, other.Source, event.Source) ||
			other.ID == event.ID || !other.Sequence.Valid
	})
	slices.SortStableFunc(others, func(a, b *models.Event) int { return a.Position().Compare(b.Position()) })
	return others, err
}

func (s *storing) placeAfter(e *entry, before *models.Event, tied []*models.Event) (decimal.Decimal, error) {
	if len(tied) == 0 {
		return decimal.Zero, nil
	}
	ids, places := make([]int64, 1+len(tied)), make([]decimal.Decimal, len(tied))
	if before != nil {
		ids[0] = int64(before.ID)
	}
	for i, other := range tied {
		ids[1+i], places[i] = int64(other.ID), other.Ties[len(other.Ties)-1].Decimal
	}
	var bodies []*models.EventBody
	if err := s.pipe.DB().Where("event_id = ANY(?)", models.Array(ids)).Find(&bodies).Error; err != nil {
		return decimal.Zero, err
	}
	rule, changes := e.Source.Event.Change, make([]change, len(ids))
	for _, stored := range s.entries {
		bodies = append(bodies, &stored.Body)
	}
	for _, body := range bodies {
		if at := slices.Index(ids, int64(body.EventID)); at >= 0 {
			data, _ := mapping.Decode(body.ContentType, body.Body) // it was read when it came
			changes[at] = changeOf(rule, data, varsOf(*body))
		}
	}
	return placeIn(places, slotOf(changeOf(rule, e.Data, e.vars), changes[0], changes[1:])), nil
}

func changeOf(rule *mapping.Expr, data any, vars mapping.Vars) change {
	value, _ := rule.One(data, vars) // a preset's, which never fails
	return change{mapping.At(value, "record"), mapping.At(value, "replaced")}
}

// placeCorrection lends a correction the tie-breaks of the newest event of its sequence. Its data was
// read after that event, but it has none of the sender's headers to show it.
func (s *storing) placeCorrection(e *entry) error {
	event := &e.Event
	if e.Source.Event.TiesOptional {
		event.Ties = nil // a preset's are about the webhook, and not the record
	}
	others, err := s.lastEvents(event)
	for _, other := range others {
		sameSequence := event.Sequence.Valid && other.Sequence.Decimal.Equal(event.Sequence.Decimal)
		position := event.Position()
		position.Arrival = 0 // so that it yields unless its own tie-breaks are higher
		if sameSequence && position.Compare(other.Position()) < 0 {
			event.Ties = other.Ties
		}
	}
	return err
}
