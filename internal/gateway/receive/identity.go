package receive

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/google/uuid"

	"relevo/internal/config/mapping"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

// readNotice gives a notice no identity of its own: two that are alike may tell of
// two changes. Those of one record share an entity, so they are fetched in turn.
func (a *Arrival) readNotice() *models.Reason {
	e, step := &a.Event, a.Source.Fetch.Steps[0]
	eventType, _ := a.Source.Envelope.Type.Text(a.Data, a.vars)
	e.Type = models.Clip(eventType, maxLabel)
	message, why := remote.Build(step.System, &step.Request, a.Data, flow.EventVars(e, &a.Body, a.Data), nil)
	if why != nil {
		return why
	}
	a.setKey(uuid.NewString())
	path, query, _ := strings.Cut(message.Show(message.Target), "?")
	e.Entity = models.NoticePrefix + e.Source + ":" + path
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
	return cmp.Or(a.readKey(), a.readEntity(), badType, badVersion, a.readOrder(), a.readLife())
}

func (a *Arrival) readKey() *models.Reason {
	rules, stable := a.Source.Event, a.Data
	if rules.Ignore != nil {
		var why *models.Reason
		if stable, why = rules.Ignore.One(a.Data, a.vars); why != nil {
			return why
		}
	}
	a.stable, a.fingerprint = stable, fingerprintOf(a.Event.Type, stable)

	key, why := rules.ID.Text(a.Data, a.vars)
	if why != nil || strings.TrimSpace(key) == "" {
		return models.Because(models.FieldMissing, "key", "event.id", "expression", a.Source.Event.IDShown)
	}
	if rules.ByState {
		a.Event.Entity = a.Source.Name + ":" + models.Clean(key)
		key = stateKey(key, a.fingerprint)
	}
	a.setKey(key)
	return nil
}

func fingerprintOf(eventType string, stable any) []byte {
	return mapping.Fingerprint([]any{eventType, stable})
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
