package receive

import (
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/db/postgres"
	"relevo/models"
)

// A source with webhooks and a poll hears of most changes twice, under two keys. This file
// has the second skip the flows that the first went through. In any other flow, it skips the writes that repeat the first's.

// SameChange is why a webhook was skipped.
const SameChange models.Code = "same_change" // first: the polled event

// Postponed is the outcome of a polled record that a webhook may have overtaken. Nothing of it is stored.
const Postponed Outcome = "postponed"

// reportsRead is how many of an entity's last events a new one is held against.
const reportsRead = 12

// A report is what one event said of its entity.
type report struct {
	ID          models.EventID
	EntityKey   uuid.UUID
	Source      string
	Key, Type   string
	Sequence    decimal.NullDecimal
	ReceivedAt  time.Time
	Flows       []string // that it went through
	Updated     *string  // of a polled record; nil for a webhook
	ContentType string
	Body        []byte

	data any
}

func (r *report) decoded() any {
	if r.data == nil {
		r.data, _ = mapping.Decode(r.ContentType, r.Body) // one that can't be read is like no other
	}
	return r.data
}

// history is the last events of some entities, whose locks are held.
type history struct {
	reports []*report      // newest first
	purged  []*models.Mark // what is left of those whose bodies have gone
}

func (a *Arrival) comesBothWays() bool {
	return a.Source.Poll != nil && a.Source.TakesWebhooks() && a.speaksForEntity()
}

// readHistory gives what is filled in when the pipe is flushed. It asks nothing unless an arrival needs it.
func readHistory(p *postgres.Pipe, arrivals []*Arrival) *history {
	h := &history{}
	var entities, unlisted []uuid.UUID
	for _, a := range arrivals {
		if a.comesBothWays() && !slices.Contains(entities, a.Event.EntityKey) {
			entities = append(entities, a.Event.EntityKey)
		}
		if a.comesBothWays() && a.isFirstListing() {
			unlisted = append(unlisted, a.Event.EntityKey)
		}
	}
	if len(entities) > 0 {
		postgres.Select(p, &h.reports, `
			SELECT event.*, headers->>'`+models.PolledHeader+`' AS updated, content_type, body,
				ARRAY(SELECT flow FROM deliveries WHERE event_id = event.id AND (state <> 'skipped') IS TRUE) AS flows
			FROM unnest($1::uuid[]) AS entity(wanted), LATERAL (
				SELECT id, entity_key, source, key, type, sequence, received_at FROM stored_events WHERE entity_key = wanted ORDER BY id DESC LIMIT $2) AS event
			JOIN event_bodies ON event_id = event.id ORDER BY event.id DESC`, postgres.Keys(entities), reportsRead)
	}
	if len(unlisted) > 0 {
		postgres.Select(p, &h.purged, `
			SELECT entity_key, flow, sequence, arrival FROM marks
			WHERE entity_key = ANY($1) AND (SELECT true FROM event_bodies WHERE event_id = arrival) IS NULL`, postgres.Keys(unlisted))
	}
	return h
}

func (a *Arrival) isFirstListing() bool { return !a.polled.AskedAt.IsZero() && a.polled.After == 0 }

// Foresee does to polled arrivals what storing them would, and gives those that would become events.
func Foresee(db *gorm.DB, renamed models.Names, arrivals []*Arrival) ([]*Arrival, error) {
	p := postgres.NewPipe(db)
	h := readHistory(p, arrivals)
	if err := p.Flush(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(arrivals, func(a *Arrival) bool { return h.absorbs(a, renamed) }), nil
}

// absorbs takes from an arrival the flows that its change has been through. It reports
// whether that leaves a polled record with nothing to store, and has then set its result.
func (h *history) absorbs(a *Arrival, renamed models.Names) bool {
	if !a.comesBothWays() {
		return false
	}
	own, earlier := a.report(), h.of(a, renamed)
	h.reports = slices.Insert(h.reports, 0, own)

	var same []*report
	switch {
	case own.Updated == nil:
		same = recordsLike(own, earlier)
	case overtaken(own, earlier, a.polled.AskedAt):
		a.result = Result{Outcome: Postponed}
		return true
	case a.polled.Unchanged && !undoes(own, earlier):
		a.result = Result{ID: a.polled.After, Key: a.Event.Key, Outcome: Duplicate}
		return true
	case !a.polled.Unchanged:
		same = append(webhooksLike(own, earlier), h.purgedLike(a)...)
	}
	if len(same) == 0 {
		switch {
		case a.polled.Unchanged:
			a.pair(models.SameChangeHeader, earlier[0])
		case len(earlier) > 0 && mayRepeat(own, earlier[0]):
			a.pair(models.MayRepeatHeader, earlier[0])
		}
		return false
	}
	a.LeaveOut(func(flow *config.Flow) bool {
		isFlow := func(name string) bool { return renamed.Same(models.FlowName, name, flow.Name) }
		return slices.ContainsFunc(same, func(r *report) bool { return slices.ContainsFunc(r.Flows, isFlow) })
	}, models.Because(SameChange, "first", same[0].ID.String()))
	a.pair(models.SameChangeHeader, same[0])
	a.result = Result{ID: same[0].ID, Key: a.Event.Key, Outcome: Duplicate}
	return len(a.Flows) == 0 && !a.polled.AskedAt.IsZero()
}

// pair has an arrival's flows skip the writes that repeat those of an earlier report.
func (a *Arrival) pair(header string, first *report) {
	headers := map[string]string{header: first.ID.String()}
	maps.Copy(headers, a.Body.Headers) // which a batch's events share
	a.Body.Headers = headers
}

func (a *Arrival) report() *report {
	e := &a.Event
	r := &report{ID: e.ID, EntityKey: e.EntityKey, Source: e.Source, Key: e.Key, Type: e.Type, Sequence: e.Sequence, data: a.stable}
	if a.record != nil {
		r.Updated, r.data = &a.record.Updated, a.record.Stable
	}
	return r
}

// of gives the other reports on an arrival's entity, from its source.
func (h *history) of(a *Arrival, renamed models.Names) (reports []*report) {
	for _, r := range h.reports {
		if r.EntityKey == a.Event.EntityKey && r.ID != a.Event.ID && renamed.Same(models.SourceName, r.Source, a.Event.Source) {
			reports = append(reports, r)
		}
	}
	return reports
}

// purgedLike goes by sequence alone, for a record that was delivered long before the poll first listed it.
func (h *history) purgedLike(a *Arrival) (same []*report) {
	for _, mark := range h.purged {
		if order, comparable := compareSequences(mark.Sequence, a.Event.Sequence); comparable && order >= 0 && mark.EntityKey == a.Event.EntityKey {
			same = append(same, &report{ID: mark.Arrival, Flows: []string{mark.Flow}})
		}
	}
	return same
}

// webhooksSince gives those that came after a record was last listed. Its entity may have other records too.
func webhooksSince(record *report, earlier []*report) (webhooks []*report) {
	for _, r := range earlier {
		if r.Updated == nil {
			webhooks = append(webhooks, r)
		} else if recordID(r.Key) == recordID(record.Key) {
			break
		}
	}
	return webhooks
}

// webhooksLike gives the webhooks that told of a record as it is listed, back to its last change.
func webhooksLike(record *report, earlier []*report) (same []*report) {
	for _, r := range webhooksSince(record, earlier) {
		alike, differs := match(record, r)
		if alike {
			same = append(same, r)
		} else if differs && ties(record, r) {
			break
		}
	}
	return same
}

// recordsLike gives the polled event that a webhook repeats, unless another webhook has changed the record since.
func recordsLike(webhook *report, earlier []*report) []*report {
	for i, record := range earlier {
		if record.Updated == nil {
			continue
		}
		alike, differs := match(record, webhook)
		if alike && !slices.ContainsFunc(earlier[:i], func(r *report) bool { return contradicts(r, record) && ties(record, r) }) {
			return []*report{record}
		}
		if differs && *record.Updated == "" { // with no date, an earlier state that is the same is a change back
			break
		}
	}
	return nil
}

// mayRepeat is for two reports in a row that spell their fields differently. Only the requests that they cause can show that they tell of one change.
func mayRepeat(own, last *report) bool {
	record, webhook := own, last
	if own.Updated == nil {
		record, webhook = last, own
	}
	if record.Updated == nil || webhook.Updated != nil {
		return false
	}
	order, comparable := compareSequences(record.Sequence, webhook.Sequence)
	return comparable && order == 0 || !contradicts(webhook, record)
}

// undoes reports whether a record, by being as it was last listed, takes back what a webhook has said since.
func undoes(record *report, earlier []*report) bool {
	for _, r := range webhooksSince(record, earlier) {
		if alike, differs := match(record, r); alike || differs {
			order, comparable := compareSequences(record.Sequence, r.Sequence)
			return differs && (!comparable || order >= 0)
		}
	}
	return false
}

// overtaken reports whether a webhook that came while a record's page was being read may be the newer of the two.
func overtaken(record *report, earlier []*report, askedAt time.Time) bool {
	return !askedAt.IsZero() && slices.ContainsFunc(earlier, func(r *report) bool {
		order, comparable := compareSequences(record.Sequence, r.Sequence)
		return r.ReceivedAt.After(askedAt) && (!comparable || order <= 0) && contradicts(r, record)
	})
}

func contradicts(webhook, record *report) bool {
	if webhook.Updated != nil {
		return false
	}
	_, differs := match(record, webhook)
	return differs
}

// ties reports whether only their arrival puts two reports in order.
func ties(a, b *report) bool {
	order, comparable := compareSequences(a.Sequence, b.Sequence)
	return !comparable || order == 0
}

// match holds a polled record against a webhook. To be alike they must agree on all the fields that they
// share, and those must show that it is the same version: a webhook that only names the record is neither.
func match(record, webhook *report) (alike, differs bool) {
	leaves := mapping.LeavesOf(record.decoded())
	shared := leaves.In(webhook.decoded())
	for path, own := range map[string]string{"/id": webhook.Key, "/type": webhook.Type} {
		if shared[path] == own && leaves[path] != own { // it is the webhook's, and not the record's
			delete(shared, path)
		}
	}
	if !leaves.Has(shared) {
		return false, true
	}
	order, comparable := compareSequences(record.Sequence, webhook.Sequence)
	sameDate := *record.Updated != "" && slices.Contains(slices.Collect(maps.Values(shared)), mapping.Leaf(*record.Updated))
	return len(shared) == len(leaves) || len(shared) > 1 && (sameDate || comparable && order == 0), false
}
