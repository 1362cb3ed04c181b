package trace

import (
	"slices"

	"github.com/google/uuid"

	"relevo/internal/db/paging"
	"relevo/internal/gateway/queue"
	"relevo/models"
)

const maxActions = 200

// Story is all that has happened to an entity, and to those linked to it.
type Story struct {
	Entity      models.Event        // its events folded into one: all their aliases, the latest labels
	Linked      []models.Event      // likewise
	Open        Open                // the entity's own first
	Corrections []models.Correction // with none of their data
	Cards       []*Card
	Timeline    []Entry
	Partial     bool // older history is left out
	MoreLinked  bool // some linked entities are left out
}

// NeedsPerson reports whether the entity itself has an open dead letter.
func (s *Story) NeedsPerson() bool {
	return len(s.Open.Letters) > 0 && s.Open.Letters[0].EntityKey == s.Entity.EntityKey
}

// UnderWay reports whether the entity itself has a delivery that will move on.
func (s *Story) UnderWay() bool {
	return len(s.Open.Waits) > 0 && s.Open.Waits[0].Delivery.EntityKey == s.Entity.EntityKey
}

// Story tells the story of one entity.
func (r Reader) Story(entity uuid.UUID) (*Story, error) {
	if err := queue.AwaitReview(r.DB, entity); err != nil {
		return nil, err
	}
	events, err := r.eventsOf(entity, maxEvents)
	if err != nil {
		return nil, err
	}
	if len(events) == 0 {
		return nil, models.NotFound()
	}
	story := &Story{Entity: summarise(events), Partial: len(events) == maxEvents}
	linked, err := r.addLinked(story)
	if err != nil {
		return nil, err
	}
	work, err := r.loadWork(append(events, linked...))
	if err != nil {
		return nil, err
	}

	var refs []models.Ref
	if err := r.DB.Where("entity_key = ?", entity).Order("updated_at").Find(&refs).Error; err != nil {
		return nil, err
	}
	var actions []models.AuditRecord
	if err := r.DB.Where("entity_key IN ?", story.entities()).Order("created_at DESC, id DESC").Limit(maxActions).Find(&actions).Error; err != nil {
		return nil, err
	}
	slices.Reverse(actions)

	err = r.DB.Select("id, kind, state, outcome, created_at, closed_at").Where("entity_key = ?", entity).
		Order("id DESC").Limit(maxActions).Find(&story.Corrections).Error
	if err != nil {
		return nil, err
	}

	open := work.open(r.Config)
	story.Open.Letters = ownFirst(open.Letters, func(l models.DeadLetter) bool { return l.EntityKey == entity })
	story.Open.Waits = ownFirst(open.Waits, func(w Wait) bool { return w.Delivery.EntityKey == entity })
	story.Cards = work.cards(entity, refs, r.Config)
	story.Timeline = work.timeline(actions, story.Corrections, open.Waits)
	story.Partial = story.Partial || len(work.attempts) == maxAttempts

	for _, ref := range refs {
		story.Entity.Aliases = append(story.Entity.Aliases, ref.Value)
	}
	story.Entity.Aliases = distinct(story.Entity.Aliases)
	maskEvent(&story.Entity)
	return story, nil
}

// Stories tells the story of each entity that a search finds. The cursor is the
// key of the last entity told.
func (r Reader) Stories(query Query, request paging.Request) (page paging.Page[*Story], err error) {
	matches, err := r.Search(query)
	if err != nil {
		return page, err
	}
	if request.Cursor != "" {
		last := slices.IndexFunc(matches, func(match models.Event) bool { return match.EntityKey.String() == request.Cursor })
		if last < 0 {
			return page, paging.Invalid("cursor")
		}
		matches = matches[last+1:]
	}
	if len(matches) > request.Limit {
		matches = matches[:request.Limit]
		page.Next = matches[request.Limit-1].EntityKey.String()
	}
	for _, match := range matches {
		story, err := r.Story(match.EntityKey)
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, story)
	}
	return page, nil
}

// addLinked fills in story.Linked, and returns those entities' events.
func (r Reader) addLinked(story *Story) (all []models.Event, err error) {
	keys, err := r.linkedTo(story.Entity)
	if err != nil {
		return nil, err
	}
	story.MoreLinked = len(keys) > maxLinked
	for _, key := range keys[:min(len(keys), maxLinked)] {
		events, err := r.eventsOf(key, maxLinkedEvents)
		if err != nil {
			return nil, err
		}
		if len(events) > 0 {
			story.Partial = story.Partial || len(events) == maxLinkedEvents
			entity := summarise(events)
			maskEvent(&entity)
			story.Linked = append(story.Linked, entity)
			all = append(all, events...)
		}
	}
	return all, nil
}

func (s *Story) entities() []uuid.UUID {
	keys := []uuid.UUID{s.Entity.EntityKey}
	for _, linked := range s.Linked {
		keys = append(keys, linked.EntityKey)
	}
	return keys
}

func ownFirst[T any](items []T, own func(T) bool) []T {
	others := slices.DeleteFunc(slices.Clone(items), own)
	return append(slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !own(item) }), others...)
}
