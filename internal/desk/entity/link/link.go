// Package link takes the word that a flow's work for an entity was done by other means. It checks that
// word, keeps it, and takes it back. What a link does to deliveries is among the rules of package flow.
package link

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/gateway/deliver"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/queue"
	"relevo/models"
)

const (
	longestReference = 500
	longestReason    = 2000
	// BatchSize is how many links are one transaction, which holds a lock for each entity.
	BatchSize = 500
)

// Desk makes and undoes links for one person.
type Desk struct {
	DB     *gorm.DB
	Key    *secret.Key
	Config *config.Config
	By     models.Actor
	Calls  deliver.Reader // for lookups
}

// Request asks for a link. Entity is a name, such as order:1001.
type Request struct{ Entity, Flow, System, Reference, Reason string }

// Outcome is a link, masked, or the refusal of one.
type Outcome struct {
	Link    *models.Link
	Refusal error
}

// Make checks a link by its step's lookup, and stores it. Asking again for one that stands gives that one.
func (d Desk) Make(ctx context.Context, r Request) (*models.Link, error) {
	if err := d.By.Need(models.Support); err != nil {
		return nil, err
	}
	c, err := d.claimOf(r)
	if err != nil {
		return nil, err
	}
	return d.makeChecked(ctx, c)
}

// MakeFor is Make for an entity that has events, by its key.
func (d Desk) MakeFor(ctx context.Context, entity uuid.UUID, r Request) (*models.Link, error) {
	if err := d.By.Need(models.Support); err != nil {
		return nil, err
	}
	err := d.DB.WithContext(ctx).Raw(`SELECT entity FROM stored_events WHERE entity_key = ? LIMIT 1`, entity).Scan(&r.Entity).Error
	if err != nil || r.Entity == "" {
		return nil, cmp.Or(err, models.NotFound())
	}
	c, err := d.claimOf(r)
	if err != nil {
		return nil, err
	}
	c.entity = entity // an erasure may have masked its name
	return d.makeChecked(ctx, c)
}

func (d Desk) makeChecked(ctx context.Context, c *Claim) (*models.Link, error) {
	db := d.DB.WithContext(ctx)
	inquiry, err := d.inquire(db, c)
	if err != nil {
		return nil, err
	}
	if err := d.check(ctx, c, inquiry); err != nil {
		return nil, err
	}
	if err := db.Transaction(func(tx *gorm.DB) error { return d.store(tx, []*Claim{c}) }); err != nil || c.refusal != nil {
		return nil, cmp.Or(err, c.refusal)
	}
	d.deliveries(db).ReviewNow(c.entity)
	return masked(c.link), nil
}

// MakeAll stores links whose ids were read from their systems, and so makes no lookup. It gives an outcome for
// each, and one that is refused stops no other. DB may be a transaction. The workers move on what waited.
func (d Desk) MakeAll(ctx context.Context, requests []Request) ([]Outcome, error) {
	if err := d.By.Need(models.Support); err != nil {
		return nil, err
	}
	claims := make([]*Claim, len(requests))
	for i, r := range requests {
		c, err := d.claimOf(r)
		c.refusal, c.exact, c.Unchecked = err, true, models.Because(models.NotLookedUp)
		claims[i] = c
	}
	for batch := range slices.Chunk(claims, BatchSize) {
		if err := d.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error { return d.store(tx, batch) }); err != nil {
			return nil, err
		}
	}
	outcomes := make([]Outcome, len(claims))
	for i, c := range claims {
		if outcomes[i].Refusal = c.refusal; c.refusal == nil {
			outcomes[i].Link = masked(c.link)
		}
	}
	return outcomes, nil
}

func (d Desk) deliveries(db *gorm.DB) queue.Deliveries {
	return queue.Deliveries{DB: db, Config: d.Config, Key: d.Key}
}

// claimOf reads a request against the config.
func (d Desk) claimOf(r Request) (*Claim, error) {
	name := strings.TrimSpace(r.Entity)
	c := &Claim{
		entity: models.EntityKey(name), name: models.Clean(name), flow: d.Config.Flow(r.Flow),
		reference: strings.TrimSpace(models.Clean(r.Reference)), reason: models.Clip(strings.TrimSpace(r.Reason), longestReason),
	}
	for _, field := range [][2]string{{"entity", name}, {"flow", r.Flow}, {"system", r.System}, {"reference", c.reference}} {
		if field[1] == "" {
			return c, models.Invalid(models.Because(models.LinkFieldNeeded, "name", field[0]))
		}
	}
	switch {
	case c.reason == "":
		return c, models.Invalid(models.Because(models.ReasonNeeded))
	case len(c.reference) > longestReference:
		return c, c.odd()
	case c.flow == nil || c.flow.Fetches:
		return c, models.Invalid(models.Because(models.LinkFlowUnknown, "flow", models.Clip(r.Flow, 100)))
	}
	subject := flow.Subject{Source: c.flow.Source, Event: &models.Event{Entity: c.name}}
	if c.step = subject.RecordStep(c.flow, d.Config.System(r.System)); c.step == nil {
		return c, models.Invalid(models.Because(models.LinkNoWrite, "flow", c.flow.Name, "name", models.Clip(r.System, 100)))
	}
	c.effect = subject.Effect(c.flow, c.step)
	// No event would ever come for 1001 where the source says order:1001.
	if template := c.flow.Source.Event.Entity; template != nil {
		if start, _, _ := strings.Cut(template.Source, `\(`); !strings.HasPrefix(name, start) {
			return c, models.Invalid(models.Because(models.LinkEntityOdd, "start", start))
		}
	}
	return c, nil
}

// inquire goes by the entity's latest delivery through the flow.
func (d Desk) inquire(db *gorm.DB, c *Claim) (inquiry flow.Inquiry, err error) {
	if c.step.Lookup == nil {
		return flow.Inquiry{Impossible: models.Because(models.NoLookup)}, nil
	}
	var latest int64
	err = db.Raw(`
		SELECT coalesce(max(id), 0) FROM deliveries WHERE event_id = ANY(ARRAY(SELECT id FROM stored_events WHERE entity_key = @entity))
		AND flow = ANY(`+models.KinSQL(models.FlowName, "CAST(@flow AS text)")+`)`, map[string]any{"entity": c.entity, "flow": c.flow.Name}).Scan(&latest).Error
	if err != nil || latest == 0 {
		return flow.Inquiry{Impossible: models.Because(models.NothingToLookBy)}, err
	}
	err = d.deliveries(db).Inspect(latest, func(env flow.Env, work flow.Work) (result flow.Result, _ error) {
		result, inquiry = flow.Inquire(env, work, c.step)
		return result, nil
	})
	return inquiry, err
}
