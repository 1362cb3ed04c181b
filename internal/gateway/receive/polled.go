package receive

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/db/postgres"
	"relevo/models"
)

// Record is one item of a poll's list.
type Record struct {
	Data        any
	Stable      any // less what the source ignores
	Fingerprint []byte
	Key         string
	Updated     string // its date as it is spelled
	// The two readings of that date, which differ in the hour that clocks show twice. They are zero if it has none.
	Earliest, Latest time.Time
	Fault            *models.Reason // set if it can only be kept as a dead letter
}

// ReadRecord reads what a poll needs to tell whether a record has changed.
func ReadRecord(source *config.Source, data any) *Record {
	poll, r := source.Poll, &Record{Data: data, Stable: data}
	if stable, why := source.Event.Ignore.One(data, nil); stable != nil && why == nil {
		r.Stable = stable
	}
	r.Fingerprint = mapping.Fingerprint(r.Stable)

	updated, why := poll.UpdatedAt.One(data, nil)
	if earliest, latest, isTime := mapping.RecordTimesOf(updated, source.Timezone); isTime {
		r.Updated, r.Earliest, r.Latest = mapping.TextOf(updated), earliest, latest
	} else if why != nil || !isNoTime(updated) {
		r.Fault = unreadable("poll.updated_at", poll.UpdatedAt)
	}
	key, _ := poll.Key.Text(data, nil) // one that fails is missing
	if r.Key = strings.TrimSpace(key); r.Key == "" {
		r.Fault = models.Because(models.FieldMissing, "key", "poll.key", "expression", poll.Key.Source)
	}
	return r
}

// Dated reports whether the record says when it changed.
func (r *Record) Dated() bool { return r.Updated != "" }

// Polled is how a poll came by a record.
type Polled struct {
	Correlation string
	AskedAt     time.Time      // no later than its page was asked for
	Behind      bool           // its deliveries go behind live ones
	After       models.EventID // the record's last event, if it has had one
	Unchanged   bool           // since then; it is an event only if a webhook has said otherwise
	// Least is that event's sequence. A clock that has gone back can't put this one before it.
	Least decimal.NullDecimal
}

// AsPolled reads a record as an event of its source.
func AsPolled(source *config.Source, renamed models.Names, record *Record, how Polled) *Arrival {
	body := models.EventBody{Headers: map[string]string{models.PolledHeader: models.Clean(record.Updated)}}
	a := newArrival(source, body, asContent(record.Data), how.Correlation)
	a.record, a.polled = record, how
	a.identify(nil)

	e := &a.Event
	if record.Key != "" {
		a.keepFirstName(renamed)
	}
	if record.Key != "" && how.After != 0 { // so that a change back has a key of its own
		a.setKey(e.Key + changeBackMark + how.After.String())
	}
	if order, comparable := compareSequences(e.Sequence, how.Least); comparable && order < 0 && e.Position().Scale() != models.Revisions {
		e.Sequence = how.Least
	}
	return a
}

// isPolled is true too of what a person tries or sends for a source that only has a poll.
func (a *Arrival) isPolled() bool {
	_, marked := a.Body.Headers[models.PolledHeader]
	return a.Source.Poll != nil && (marked || !a.Source.TakesWebhooks())
}

// readPolled is readEvent for a listed record, which has no id or type of a sender's.
func (a *Arrival) readPolled() *models.Reason {
	if a.record == nil {
		a.record = ReadRecord(a.Source, a.Data)
	}
	e, record := &a.Event, a.record
	eventType, badType := a.Source.Poll.Type.Text(a.Data, a.vars)
	e.Type, a.fingerprint = models.Clip(eventType, maxLabel), record.Fingerprint
	if record.Key != "" {
		e.Entity = a.Source.Name + ":" + models.Clean(record.Key)
		a.setKey(stateKey(record.Key, a.fingerprint))
	}
	a.readLabels()
	return cmp.Or(record.Fault, a.readEntity(), badType, a.readOrder(), a.readLife())
}

// listedDate is when the source's poll would say that the arrival's record changed. A webhook
// that has no date of its own goes by it too, so that the two ways can be put in order.
func (a *Arrival) listedDate() *time.Time {
	if a.Source.Poll == nil {
		return nil
	}
	updated, _ := a.Source.Poll.UpdatedAt.One(a.Data, a.vars) // a webhook need not fit the poll's rules
	earliest, latest, isTime := mapping.RecordTimesOf(updated, a.Source.Timezone)
	switch {
	case !isTime:
		return nil
	case !earliest.Equal(latest): // all of the hour that clocks show twice is one moment, so its events go by arrival
		return new(latest.Truncate(time.Hour))
	}
	return &latest
}

// StorePolled stores a poll's arrivals in its transaction. The function that it gives is to be called once that has committed.
func (r *Receiver) StorePolled(p *postgres.Pipe, arrivals []*Arrival) (committed func(context.Context), err error) {
	enqueued, err := (&storing{pipe: p, key: r.key, queue: r.queue}).store(arrivals)
	return func(ctx context.Context) {
		if arrivals[0].polled.Behind {
			r.queue.YieldToIntake()
		}
		enqueued.Start()
		r.receipt(ctx, arrivals[0].Source, arrivals) // logs them
	}, err
}
