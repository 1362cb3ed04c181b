package trace

import (
	"maps"
	"slices"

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

// summarise folds an entity's events, oldest first, into one that stands for it.
func summarise(events []models.Event) models.Event {
	events = inSequence(events)
	entity := events[len(events)-1]
	entity.Labels, entity.Aliases, entity.Links, entity.PersonalParts = map[string]string{}, nil, nil, nil
	for _, event := range events {
		// What the receiver set aside, such as a conflicting amount, is not to be believed.
		setAside := event.Reason != nil && event.State != models.Skipped
		if !setAside || len(entity.Labels) == 0 {
			maps.Copy(entity.Labels, event.Labels)
		}
		if event.Reason == nil {
			entity.Type, entity.ReceivedAt = event.Type, event.ReceivedAt
		}
		entity.Aliases = append(entity.Aliases, event.Aliases...)
		entity.Links = append(entity.Links, event.Links...)
		entity.PersonalParts = append(entity.PersonalParts, event.PersonalParts...)
	}
	entity.Aliases, entity.Links, entity.PersonalParts = distinct(entity.Aliases), distinct(entity.Links), distinct(entity.PersonalParts)
	entity.State = stateOf(events)
	return entity
}

// inSequence puts an event that arrived late in its place, so that its old
// amount is not taken for the present one.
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
