package trace

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"relevo/models"
)

// A story is bounded, because one customer or product can have years of events.
const (
	maxEvents       = 100
	maxLinked       = 10
	maxLinkedEvents = 20
)

// eventsOf reads an entity's latest events, oldest first and not yet masked.
func (r Reader) eventsOf(entity uuid.UUID, most int) (events []models.Event, err error) {
	// The range, where = would do, keeps the planner on the entity's own index.
	err = r.DB.Where("entity_key BETWEEN ? AND ?", entity, entity).
		Order("entity_key DESC, id DESC").Limit(most).Find(&events).Error
	if err != nil {
		return nil, err
	}
	slices.Reverse(events)
	return events, r.noteRunning(events)
}

// linkedTo finds the entities that these events link to, and those that link to theirs.
func (r Reader) linkedTo(entity models.Event) ([]uuid.UUID, error) {
	var keys []uuid.UUID
	err := r.DB.Raw(`
		WITH hits AS MATERIALIZED (SELECT event_id FROM event_terms WHERE terms @> ?)
		SELECT entity_key FROM events
		WHERE id = ANY(ARRAY(SELECT event_id FROM hits ORDER BY 1 DESC LIMIT 200))
		GROUP BY entity_key ORDER BY max(id) DESC`,
		models.Terms{r.Key.Term(models.LinkTerm(entity.Entity))}).Scan(&keys).Error
	for _, link := range entity.Links {
		keys = slices.Insert(keys, 0, models.EntityKey(link))
	}
	keys = slices.DeleteFunc(distinct(keys), func(key uuid.UUID) bool { return key == entity.EntityKey })
	return keys, err
}

// noticesOf finds the notices that an entity's events were fetched for. They share a correlation id.
func (r Reader) noticesOf(events []models.Event) (notices []models.Event, err error) {
	var terms models.Terms
	for _, event := range events {
		if source := r.Config.Source(event.Source); source != nil && source.Fetch != nil && !strings.HasPrefix(event.Entity, models.NoticePrefix) {
			terms = append(terms, r.Key.Term(event.CorrelationID))
		}
	}
	if terms == nil {
		return nil, nil
	}
	// A batch of notices shares one id too, so the fetch must name the event.
	var keys []uuid.UUID
	err = r.DB.Raw(`
		SELECT DISTINCT entity_key FROM deliveries WHERE event_id = ANY(ARRAY(SELECT event_id FROM event_terms WHERE terms && ?))
		AND starts_with(flow, 'fetch:') AND reason->'args'->>'event' = ANY(?) LIMIT ?`,
		terms, models.Column(events, func(e models.Event) string { return e.ID.String() }), maxLinked).Scan(&keys).Error
	for _, key := range keys {
		more, err := r.eventsOf(key, maxLinkedEvents)
		if err != nil {
			return nil, err
		}
		notices = append(notices, more...)
	}
	return notices, err
}

// summarise gives an entity's newest event, with the names of all of them and the state that they add up to.
func summarise(events []models.Event) models.Event {
	events = inSequence(events)
	latest := events[len(events)-1]
	latest.Aliases, latest.Links, latest.PersonalParts = nil, nil, nil
	for _, event := range events {
		if event.Reason == nil {
			latest.Type, latest.ReceivedAt = event.Type, event.ReceivedAt
		}
		latest.Aliases = append(latest.Aliases, event.Aliases...)
		latest.Links = append(latest.Links, event.Links...)
		latest.PersonalParts = append(latest.PersonalParts, event.PersonalParts...)
	}
	latest.Aliases, latest.Links, latest.PersonalParts = distinct(latest.Aliases), distinct(latest.Links), distinct(latest.PersonalParts)
	latest.State = stateOf(events)
	return latest
}

// inSequence puts an event that arrived late in its place.
func inSequence(events []models.Event) []models.Event {
	if slices.ContainsFunc(events, func(event models.Event) bool { return !event.Sequence.Valid && event.Reason == nil }) {
		return events
	}
	return slices.SortedStableFunc(slices.Values(events), func(a, b models.Event) int {
		return a.Sequence.Decimal.Cmp(b.Sequence.Decimal)
	})
}

// stateOf is the most pressing unfinished state, or else that of the last event
// that was meant to change something.
func stateOf(events []models.Event) models.State {
	for _, state := range []models.State{models.Dead, models.Running, models.Waiting} {
		if slices.ContainsFunc(events, func(event models.Event) bool { return event.State == state }) {
			return state
		}
	}
	for _, event := range slices.Backward(events) {
		if event.State != models.Skipped && event.Reason == nil {
			return event.State
		}
	}
	return events[len(events)-1].State
}

func distinct[T comparable](items []T) []T {
	seen := make(map[T]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
