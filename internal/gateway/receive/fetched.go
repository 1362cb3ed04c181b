package receive

import (
	"strconv"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/deliver"
	"relevo/models"
)

// Fetched receives the record that a notice pointed to. It is a deliver.Fetched.
func (r *Receiver) Fetched(tx *gorm.DB, source *config.Source, notice *models.Event, noticeBody *models.EventBody, record any) (*models.Reason, error) {
	arrivals := ReadFetched(source, notice, noticeBody, record)
	if len(arrivals) == 0 {
		return models.Because(models.RecordUnknown), nil
	}
	for _, a := range arrivals {
		if source.Event.ByState && a.Cause == "" {
			if err := a.followLastState(tx); err != nil {
				return nil, err
			}
		}
	}
	if err := store(tx, r.key, arrivals); err != nil {
		return nil, err
	}
	code, first := models.RecordFetched, arrivals[0].result
	if first.Outcome == Duplicate {
		code = models.RecordUnchanged
	}
	return models.Because(code, "event", first.ID.String()), nil
}

// ReadFetched identifies the events in the answer to a notice's fetch.
func ReadFetched(source *config.Source, notice *models.Event, noticeBody *models.EventBody, record any) []*Arrival {
	noticeData, _ := mapping.Decode(noticeBody.ContentType, noticeBody.Body) // it was read when it came
	body := models.EventBody{Headers: noticeBody.Headers, Query: noticeBody.Query, Notice: mapping.Encode(noticeData)}
	items, why := itemsOf(source.Event.Each, asContent(record), varsOf(body))
	if len(items) > MaxBatch {
		items, why = []content{asContent(record)}, models.Because(models.BatchTooLong, "limit", strconv.Itoa(MaxBatch))
	}
	arrivals := make([]*Arrival, len(items))
	for i, item := range items {
		arrivals[i] = newArrival(source, body, item, notice.CorrelationID)
		arrivals[i].identify(why)
	}
	return arrivals
}

// followLastState makes a record's state a repeat only of the state just before
// it. A record that goes from A to B and back has changed twice.
func (a *Arrival) followLastState(tx *gorm.DB) error {
	renamed, err := models.LoadRenamed(tx)
	if err != nil {
		return err
	}
	e := &a.Event
	record := e.Key[:strings.LastIndex(e.Key, "@")]
	if e.Entity == e.Source+":"+record { // an entity that is named after its source keeps the first name
		e.Entity = renamed.Root(models.SourceName, e.Source) + ":" + record
		e.EntityKey = models.EntityKey(e.Entity)
	}
	if err := deliver.LockEntities(tx, e.EntityKey); err != nil {
		return err
	}
	var last []models.Event
	err = tx.Where("entity_key = ? AND source IN ? AND starts_with(key, ?)", e.EntityKey, renamed.Kin(models.SourceName, e.Source), record+"@").
		Order("id DESC").Limit(1).Find(&last).Error
	switch {
	case len(last) == 0:
	case strings.HasPrefix(last[0].Key, e.Key):
		e.Key, e.KeyHash = last[0].Key, last[0].KeyHash
	default:
		a.setKey(e.Key + changeBackMark + last[0].ID.String())
	}
	return err
}
