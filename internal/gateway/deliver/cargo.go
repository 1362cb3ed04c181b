package deliver

import (
	"encoding/json"
	"time"

	"relevo/internal/config/mapping"
	"relevo/models"
)

// cargo is an event and its data, which never change.
type cargo struct {
	event  *models.Event
	body   *models.EventBody
	asCame []byte // the stored body, which an edit leaves as it is
	data   any
}

func (c *cargo) input() any {
	if c.data == nil {
		c.data, _ = mapping.Decode(c.body.ContentType, c.body.Body) // the receiver has read it once
	}
	return c.data
}

// EventVars are the variables of a flow that come from the event alone.
func EventVars(event *models.Event, body *models.EventBody, data any) mapping.Vars {
	about := map[string]any{
		"id": event.ID.String(), "source": event.Source, "key": event.Key, "type": event.Type, "version": event.Version,
		"entity": event.Entity, "correlation_id": event.CorrelationID, "received_at": event.ReceivedAt.UTC().Format(time.RFC3339),
	}
	if event.OccurredAt != nil {
		about["occurred_at"] = event.OccurredAt.UTC().Format(time.RFC3339)
	}
	if event.Sequence.Valid {
		about["sequence"] = json.Number(event.Sequence.Decimal.String())
	}
	return mapping.Vars{"$event": about, "$body": data, "$headers": mapping.Object(body.Headers), "$query": mapping.Object(body.Query)}
}

// decoded reads JSON that this package stored.
func decoded(stored []byte) any {
	value, _ := mapping.DecodeJSON(stored) // nothing is null
	return value
}
