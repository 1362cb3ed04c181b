package trace

import (
	"strings"

	"github.com/google/uuid"

	"relevo/models"
)

// MaxMatches is the most entities that a search returns.
const MaxMatches = 50

// Query is what to search for. Its term is a keyed hash, so unlike the text
// that it came from, it may go into an address.
type Query struct {
	Term    int64
	eventID models.EventID
	stepKey uuid.NullUUID // a step whose request was never built has the zero key
}

// Query reads what someone typed: a number, an id of any kind or a personal value.
func (r Reader) Query(text string) Query {
	query := Query{Term: r.Key.Term(text)}
	text = strings.ToLower(strings.Trim(text, "# \t\r\n"))
	if id, ok := models.ParseEventID(text); ok {
		query.eventID = id
	}
	if key, err := uuid.Parse(text); err == nil && key != uuid.Nil {
		query.stepKey = uuid.NullUUID{UUID: key, Valid: true}
	}
	return query
}

// Search finds entities, newest first. Each is given as its latest event, in
// the most pressing state of all its events.
func (r Reader) Search(query Query) ([]models.Event, error) {
	var keys []uuid.UUID
	// Materialized, or ordering by id would tempt the planner to walk every event.
	err := r.DB.Raw(`
		WITH hits AS MATERIALIZED (
			SELECT event_id FROM event_terms WHERE terms @> @terms
			UNION ALL SELECT @event
			UNION ALL SELECT event_id FROM steps JOIN deliveries ON deliveries.id = delivery_id WHERE key = @key
			UNION ALL SELECT (SELECT max(id) FROM events WHERE entity_key = refs.entity_key) FROM refs WHERE term = @term
		)
		SELECT entity_key FROM events
		WHERE id = ANY(ARRAY(SELECT event_id FROM hits ORDER BY 1 DESC NULLS LAST LIMIT 2000))
		GROUP BY entity_key ORDER BY max(id) DESC LIMIT @most`,
		map[string]any{
			"terms": models.Terms{query.Term}, "term": query.Term,
			"event": query.eventID, "key": query.stepKey, "most": MaxMatches,
		}).Scan(&keys).Error
	if err != nil {
		return nil, err
	}

	matches := make([]models.Event, 0, len(keys))
	for _, key := range keys {
		events, err := r.eventsOf(key, maxEvents)
		if err != nil {
			return nil, err
		}
		if len(events) > 0 {
			match := summarise(events)
			maskEvent(&match)
			matches = append(matches, match)
		}
	}
	return matches, nil
}
