package receive

import (
	"context"
	"encoding/hex"
	"errors"
	"strconv"
	"strings"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/queue"
	"relevo/models"
)

var errLeaseLost = errors.New("the notice's lane has passed to another worker")

// Fetched receives the record that a leased notice pointed to, and tells the lease's work what became of it.
// A worker that has lost its lease stores nothing, since a later fetch may have read a newer state.
func (r *Receiver) Fetched(ctx context.Context, source *config.Source, lease *queue.Lease, record any) error {
	notice, facts := lease.Work.Payload, &lease.Work.Facts
	arrivals := ReadFetched(source, notice.Event, notice.Body, record)
	for _, a := range arrivals {
		if source.Event.ByState && a.Cause == "" {
			a.followsState = true
			a.keepFirstName(r.queue.Names())
		}
	}
	facts.Receipt = models.Because(models.RecordUnknown)
	if len(arrivals) > 0 {
		if err := r.commit(ctx, &submission{arrivals: arrivals, fetchedBy: lease}); err != nil {
			return err
		}
		code, first := models.RecordFetched, arrivals[0].result
		if first.Outcome == Duplicate {
			code = models.RecordUnchanged
		}
		facts.Receipt = models.Because(code, "event", first.ID.String())
	}
	facts.Known |= flow.NeedReceipt
	return nil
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

// keepFirstName has an entity that is named after its source go by the source's first name.
func (a *Arrival) keepFirstName(renamed models.Names) {
	e := &a.Event
	if record := recordID(e.Key); e.Entity == e.Source+":"+record {
		e.Entity = renamed.Root(models.SourceName, e.Source) + ":" + record
		e.EntityKey = models.EntityKey(e.Entity)
	}
}

// recordID is the first part of the key of a record that was fetched or polled.
func recordID(key string) string { return key[:max(strings.LastIndex(key, "@"), 0)] }

// stateKey is the key of a fetched or polled record as it now stands.
func stateKey(record string, fingerprint []byte) string {
	return record + "@" + hex.EncodeToString(fingerprint[:6])
}

// noticesOfAState is how many types of notice one state of a record is known under.
const noticesOfAState = 12

// followLastState makes a record's state a repeat only of the state just before
// it. A record that goes from A to B and back has changed twice.
func (s *storing) followLastState(e *entry) error {
	var last []models.Event
	event, record := &e.Event, recordID(e.Event.Key)
	err := s.pipe.DB().Where("entity_key = ? AND source IN ? AND starts_with(key, ?)",
		event.EntityKey, s.renamed.Kin(models.SourceName, event.Source), record+"@").Order("id DESC").Limit(noticesOfAState).Find(&last).Error
	for _, earlier := range last {
		if strings.HasPrefix(earlier.Key, event.Key) {
			event.Key, event.KeyHash = earlier.Key, earlier.KeyHash
			return err
		}
		if !strings.HasPrefix(earlier.Key, stateKey(record, fingerprintOf(earlier.Type, e.stable))) {
			break
		}
	}
	if len(last) > 0 {
		e.setKey(event.Key + changeBackMark + last[0].ID.String())
	}
	return err
}
