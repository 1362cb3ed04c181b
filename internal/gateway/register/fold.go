package register

import (
	"maps"
	"slices"
	"strings"
	"time"

	"relevo/models"
)

// EventColumns are those of stored_events that Fold and Note go by.
const EventColumns = `id, source, entity, entity_key, sequence, ties, milestones, occurred_at, received_at, labels, aliases, personal_parts, reason,
	coalesce(outcome, '') AS state`

// New is the entity of an event, before any is folded into it.
func New(e *models.Event) *models.Entity {
	return &models.Entity{
		Key: e.EntityKey, ID: int64(e.ID), Kind: models.KindOf(e.Entity), Name: e.Entity, CreatedAt: e.ReceivedAt, StartedAt: happened(e),
	}
}

// Fold adds what an event says to its entity. Events may come in any order, and more than once.
func Fold(entity *models.Entity, e *models.Event) {
	entity.Sources, entity.PersonalParts = union(entity.Sources, e.Source), union(entity.PersonalParts, partsOfName(e)...)
	if e.ReceivedAt.Before(entity.CreatedAt) {
		entity.CreatedAt, entity.StartedAt = e.ReceivedAt, happened(e)
	}
	if !believed(e) {
		if entity.Newest == nil { // so that a person can tell what it is
			entity.Labels = overlay(e.Labels, entity.Labels)
		}
		return
	}

	switch place := e.Place(); {
	case entity.Newest == nil:
		entity.Labels, entity.Newest = overlay(nil, e.Labels), &place
	case entity.Newest.Before(place):
		entity.Labels, entity.Newest = overlay(entity.Labels, e.Labels), &place
	default:
		entity.Labels = overlay(e.Labels, entity.Labels)
	}
	for name, said := range e.Milestones {
		foldMilestone(entity, name, said, e.Place(), happened(e), e.ReceivedAt)
	}
}

// believed is false for what the receiver set aside, such as a conflicting amount, and for a test sent to a live source.
func believed(e *models.Event) bool {
	return e.Reason == nil || e.State == models.Skipped && !e.Reason.Has(models.TestEvent, models.LiveEvent)
}

// happened does not trust a sender's clock that is ahead.
func happened(e *models.Event) time.Time {
	if e.OccurredAt != nil && e.OccurredAt.Before(e.ReceivedAt) {
		return *e.OccurredAt
	}
	return e.ReceivedAt
}

// foldMilestone goes by the newest event. One that only says yes again does not move the time, or each update would restart a deadline.
func foldMilestone(entity *models.Entity, name string, said models.Milestone, place models.Place, at, heardAt time.Time) {
	was, spoken := entity.Milestones[name]
	is, newest := was, !spoken || !place.Before(was.Newest)
	afterDenial := was.Denied == nil || was.Denied.Before(place)
	switch {
	case newest && !said.Reached:
		is = models.Progress{}
	case newest && !was.Reached:
		is = models.Progress{Reached: true, At: at, HeardAt: heardAt}
		if spoken {
			is.Denied = &was.Newest
		}
	case !was.Reached || !afterDenial:
		return
	case !said.Reached:
		is.Denied = &place
	case heardAt.Before(was.HeardAt):
		is.HeardAt = heardAt
	}

	switch {
	case !said.Reached:
	case said.At != nil && (newest || !is.Dated):
		is.At, is.Dated = *said.At, true
	case !is.Dated && at.Before(is.At):
		is.At = at
	}
	if newest {
		is.Newest = place
	}
	if entity.Milestones == nil {
		entity.Milestones = map[string]models.Progress{}
	}
	entity.Milestones[name] = is
}

func overlay(under, over map[string]string) map[string]string {
	labels := make(map[string]string, len(under)+len(over))
	maps.Copy(labels, under)
	maps.Copy(labels, over)
	return labels
}

func union(texts []string, more ...string) []string {
	for _, text := range more {
		if !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// partsOfName leaves out the personal parts of an event's key and aliases, which would pile up.
func partsOfName(e *models.Event) []string {
	return slices.DeleteFunc(slices.Clone(e.PersonalParts), func(part string) bool { return !strings.Contains(e.Entity, part) })
}
