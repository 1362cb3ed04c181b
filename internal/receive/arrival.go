package receive

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"relevo/internal/config"
	"relevo/internal/deliver"
	"relevo/internal/mapping"
	"relevo/internal/mask"
	"relevo/internal/remote"
	"relevo/models"
)

const (
	maxLabel   = 200
	maxAliases = 100 // also of links, and of search values
)

// An Arrival is an event on its way to being stored.
type Arrival struct {
	Source *config.Source
	Event  models.Event
	Body   models.EventBody
	Data   any
	Flows  []*config.Flow
	Cause  models.Cause // set if it is to be kept as a dead letter; Event.Reason says why

	vars        mapping.Vars
	fingerprint []byte // nil if it is never a repeat
	searched    []string
	correction  *models.Correction // that it carries out
	result      Result
}

func newArrival(source *config.Source, body models.EventBody, item content, correlation string) *Arrival {
	body.ContentType, body.Body = models.Clip(item.contentType, maxLabel), item.bytes
	if body.Body == nil {
		body.Body = []byte{}
	}
	return &Arrival{
		Source: source, Body: body, Data: item.data, vars: varsOf(body),
		Event: models.Event{Source: source.Name, CorrelationID: correlation},
	}
}

func varsOf(body models.EventBody) mapping.Vars {
	notice, _ := mapping.DecodeJSON(body.Notice) // most have none, which is null
	return mapping.Vars{"$headers": mapping.Object(body.Headers), "$query": mapping.Object(body.Query), "$notice": notice}
}

// identify reads the arrival's identity and finds its flows, or sets it aside.
// broken is why its body could not be read, if it could not.
func (a *Arrival) identify(broken *models.Reason) {
	e, why := &a.Event, broken
	isNotice := a.Source.Fetch != nil && a.Body.Notice == nil
	switch {
	case why != nil:
	case isNotice:
		why = a.readNotice()
	default:
		why = a.readEvent()
	}
	if why != nil && a.fingerprint == nil {
		a.fingerprint = models.Hash(string(a.Body.Body))
	}
	if e.Entity == "" {
		e.Entity = e.Source + ":" + cmp.Or(e.Key, hex.EncodeToString(a.fingerprint)[:12])
	}
	e.EntityKey = models.EntityKey(e.Entity)

	switch otherMode := a.otherMode(); {
	case otherMode != nil:
		// Its key must not stand in the way of an event of the right mode.
		e.Reason, e.KeyHash = otherMode, models.Hash("other mode\x00"+string(e.KeyHash)+string(a.fingerprint))
	case why != nil:
		a.setAside(models.InvalidEvent, why)
	case isNotice:
		a.Flows = []*config.Flow{a.Source.Fetch}
	default:
		a.route()
	}
}

func (a *Arrival) setAside(cause models.Cause, why *models.Reason) {
	a.Cause, a.Flows, a.Event.Reason = cause, nil, mask.ForEvent(a.Source, a.Body).Reason(why)
}

func (a *Arrival) otherMode() *models.Reason {
	if a.Body.Notice != nil {
		return nil
	}
	switch live, _ := a.Source.Envelope.Live.One(a.Data, a.vars); {
	case live == false && !a.Source.Test:
		return models.Because(models.TestEvent)
	case live == true && a.Source.Test:
		return models.Because(models.LiveEvent)
	}
	return nil
}

func (a *Arrival) route() {
	e := &a.Event
	contract := a.Source.Contract(e.Type)
	if len(contract.Versions) > 0 && !slices.Contains(contract.Versions, e.Version) {
		a.setAside(models.InvalidEvent, models.Because(models.VersionRefused,
			"type", e.Type, "version", e.Version, "accepted", strings.Join(contract.Versions, ", ")))
		return
	}
	if why := contract.Schema.Check(a.Data); why != nil {
		a.setAside(models.InvalidEvent, why)
		return
	}
	if a.Flows, e.Reason = deliver.Route(a.Source, e, &a.Body, a.Data); e.Reason.Has(models.NoFlowForType) && a.Source.ParkUnknown {
		a.setAside(models.InvalidEvent, e.Reason)
	}
}

// readNotice gives a notice no identity of its own: two that are alike may tell of
// two changes. Those of one record share an entity, so they are fetched in turn.
func (a *Arrival) readNotice() *models.Reason {
	e, step := &a.Event, a.Source.Fetch.Steps[0]
	eventType, _ := a.Source.Envelope.Type.Text(a.Data, a.vars)
	e.Type = models.Clip(eventType, maxLabel)
	message, why := remote.Build(step.System, &step.Request, a.Data, deliver.EventVars(e, &a.Body, a.Data), nil)
	if why != nil {
		return why
	}
	a.setKey(uuid.NewString())
	path, query, _ := strings.Cut(message.Show(message.Target), "?")
	e.Entity = "notice:" + e.Source + ":" + path
	if query != "" || len(message.Body) > 0 {
		e.Entity += ":" + hex.EncodeToString(message.Digest()[:6])
	}
	e.Aliases = []string{models.Clip(path[strings.LastIndex(path, "/")+1:], maxLabel)}
	return nil
}

func (a *Arrival) setKey(key string) {
	a.Event.Key, a.Event.KeyHash = models.Clean(key), models.Hash(key)
}

// readEvent reads all that it can, so that an invalid event is still found by its order.
func (a *Arrival) readEvent() *models.Reason {
	e, rules := &a.Event, a.Source.Event
	eventType, badType := rules.Type.Text(a.Data, a.vars)
	version, badVersion := rules.Version.Text(a.Data, a.vars)
	e.Type, e.Version = models.Clip(eventType, maxLabel), models.Clip(version, maxLabel)
	a.readLabels()
	return cmp.Or(a.readKey(), a.readEntity(), badType, badVersion, a.readOrder())
}

func (a *Arrival) readKey() *models.Reason {
	rules, stable := a.Source.Event, a.Data
	if rules.Ignore != nil {
		var why *models.Reason
		if stable, why = rules.Ignore.One(a.Data, a.vars); why != nil {
			return why
		}
	}
	a.fingerprint = mapping.Fingerprint([]any{a.Event.Type, stable})
	if !utf8.Valid(a.Body.Body) && bytes.ContainsRune(mapping.Encode(stable), utf8.RuneError) {
		a.fingerprint = models.Hash(a.Event.Type + string(a.Body.Body)) // decoding has made different bytes alike
	}

	key, why := rules.ID.Text(a.Data, a.vars)
	if why != nil || strings.TrimSpace(key) == "" {
		return models.Because(models.FieldMissing, "key", "event.id", "expression", a.Source.Event.IDShown)
	}
	if rules.ByState {
		a.Event.Entity = a.Source.Name + ":" + models.Clean(key)
		key += "@" + hex.EncodeToString(a.fingerprint[:6])
	}
	a.setKey(key)
	return nil
}

func (a *Arrival) readEntity() *models.Reason {
	rules := a.Source.Event
	if rules.Entity == nil {
		return nil
	}
	switch entity, why := rules.Entity.Key(a.Data, a.vars); {
	case why == nil:
		a.Event.Entity = models.Clean(entity)
	case rules.EntityOptional:
	case why.Has(models.ValueMissing):
		return models.Because(models.FieldMissing, "key", "event.entity", "expression", why.Args["expression"])
	default:
		return why
	}
	return nil
}

func (a *Arrival) readOrder() *models.Reason {
	e, rules := &a.Event, a.Source.Event
	unreadable := func(key string, expr *mapping.Expr) *models.Reason {
		return models.Because(models.FieldUnreadable, "key", key, "expression", expr.Source)
	}
	occurred, why := rules.OccurredAt.One(a.Data, a.vars)
	if at, ok := mapping.TimeOf(occurred, a.Source.Timezone); ok {
		e.OccurredAt = &at
	} else if why != nil || !mapping.Empty(occurred) {
		return unreadable("event.occurred_at", rules.OccurredAt)
	}

	sequence, why := rules.Sequence.One(a.Data, a.vars)
	at := e.OccurredAt
	if number, err := mapping.DecimalOf(sequence); err == nil {
		e.Sequence, at = decimal.NewNullDecimal(number), nil
	} else if moment, ok := mapping.TimeOf(sequence, a.Source.Timezone); ok {
		at = &moment
	} else if why != nil || !mapping.Empty(sequence) {
		return unreadable("event.sequence", rules.Sequence)
	} else if !rules.SequenceOptional {
		at = nil // a time in place of a missing revision would put every later revision behind it
	}
	if at != nil {
		e.Sequence = decimal.NewNullDecimal(decimal.New(at.UnixMicro(), -6))
	}
	return nil
}

// readLabels leaves out what it can't read: no label is worth a dead letter.
func (a *Arrival) readLabels() {
	e, rules := &a.Event, a.Source.Event
	for name, expr := range rules.Show {
		if label, _ := expr.Text(a.Data, a.vars); label != "" {
			if e.Labels == nil {
				e.Labels = map[string]string{}
			}
			e.Labels[name] = models.Clip(label, maxLabel)
		}
	}
	e.Aliases, a.searched = a.texts(rules.Aliases), a.texts(rules.Search)
	for _, link := range rules.Links {
		if entity, why := link.Key(a.Data, a.vars); why == nil && len(e.Links) < maxAliases {
			e.Links = append(e.Links, models.Clean(entity))
		}
	}
}

func (a *Arrival) texts(exprs []*mapping.Expr) (texts []string) {
	for _, expr := range exprs {
		values, _ := expr.All(a.Data, a.vars)
		for _, value := range values {
			items, isList := value.([]any)
			if !isList {
				items = []any{value}
			}
			for _, item := range items {
				if text := models.Clip(mapping.TextOf(item), maxLabel); text != "" && len(texts) < maxAliases && !slices.Contains(texts, text) {
					texts = append(texts, text)
				}
			}
		}
	}
	return texts
}
