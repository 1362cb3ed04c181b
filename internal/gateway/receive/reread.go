package receive

import (
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/register"
	"relevo/models"
)

// Stored events are read into their entities again after an upgrade, and when the config's milestones,
// deadlines or `search` change. Otherwise a new deadline would wait for a shipment that had already been told of.
const (
	rereadEvents = 500
	rereadBytes  = 16 << 20
	rereadWeek   = 7 * 24 * time.Hour // how far back a change of config goes, beyond its longest deadline
)

// rereading is done when BeforeEvent is zero.
type rereading struct {
	Digest      string
	BeforeEvent int64
	BackTo      *time.Time // nil for the beginning
}

// Adopt comes before a config is put in force. It has the recent events read again if the config would make more of them.
func Adopt(ctx context.Context, db *gorm.DB, cfg *config.Config) error {
	digest, back := entityRules(cfg)
	return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		err := tx.Exec(`
			INSERT INTO rereading (digest, before_event, back_to)
			SELECT @digest, coalesce(max(id) + 1, 0), now() - make_interval(secs => @back) FROM stored_events
			ON CONFLICT (one) DO UPDATE SET digest = excluded.digest, before_event = excluded.before_event,
				back_to = CASE WHEN rereading.before_event = 0 OR rereading.back_to > excluded.back_to THEN excluded.back_to ELSE rereading.back_to END
			WHERE rereading.digest <> excluded.digest`, map[string]any{"digest": digest, "back": back.Seconds()}).Error
		if err != nil {
			return err
		}
		return register.AdoptDeadlines(tx, cfg)
	})
}

// entityRules gives a digest of what a config makes of events for their entities, and how far back that matters.
func entityRules(cfg *config.Config) (digest string, back time.Duration) {
	var rules []string
	for _, source := range cfg.Sources {
		for name, expr := range source.Event.Milestones {
			rules = append(rules, source.Name+" "+name+" "+expr.Source)
		}
		for _, expr := range source.Event.Search {
			rules = append(rules, source.Name+" search "+expr.Source)
		}
	}
	for _, flow := range cfg.Flows {
		if flow.Milestone != "" {
			rules = append(rules, flow.Name+" "+flow.Milestone)
		}
	}
	for _, d := range cfg.Deadlines {
		rules, back = append(rules, fmt.Sprint(d.Name, d.Kind, d.Of, d.Reach, d.Within, d.Calendar)), max(back, d.Span())
	}
	slices.Sort(rules)
	return hex.EncodeToString(models.Hash(strings.Join(rules, "\n"))[:8]), back + rereadWeek
}

// Rereading reports whether some stored events have yet to be read into their entities for the first time.
func Rereading(db *gorm.DB) (unfinished bool, err error) {
	err = db.Raw(`SELECT before_event > 0 AND back_to IS NULL FROM rereading`).Scan(&unfinished).Error
	return unfinished, err
}

// Reread reads one batch of events, newest first, and reports whether there are more.
func Reread(ctx context.Context, db *gorm.DB, key *secret.Key, cfg *config.Config) (more bool, err error) {
	db = db.WithContext(ctx)
	var at rereading
	if err := db.Raw(`SELECT * FROM rereading`).Scan(&at).Error; err != nil || at.BeforeEvent == 0 {
		return false, err
	}
	if digest, _ := entityRules(cfg); digest != at.Digest { // a node with the newer config will
		return false, nil
	}
	var (
		events []*models.Event
		bodies []*models.EventBody
	)
	const batch = `
		SELECT id FROM (
			SELECT id, sum(size) OVER (ORDER BY id DESC) - size AS before FROM (
				SELECT id, received_at, coalesce((SELECT octet_length(body) FROM event_bodies WHERE event_id = id), 0) AS size
				FROM stored_events WHERE id < $1 ORDER BY id DESC LIMIT $3) AS next
			WHERE (received_at < $2) IS NOT TRUE) AS sized
		WHERE before < $4`
	p := postgres.NewPipe(db)
	postgres.Select(p, &events, `SELECT id, source, entity, entity_key, aliases, reason FROM stored_events WHERE id = ANY(ARRAY(`+batch+`)) ORDER BY id`,
		at.BeforeEvent, at.BackTo, rereadEvents, rereadBytes)
	postgres.Select(p, &bodies, `SELECT * FROM event_bodies WHERE event_id = ANY(ARRAY(`+batch+`))`, at.BeforeEvent, at.BackTo, rereadEvents, rereadBytes)
	if err := p.Flush(); err != nil {
		return false, err
	}

	readings, next := readBodies(cfg, events, bodies), int64(0)
	if len(events) > 0 {
		next = int64(events[0].ID)
	}
	return next > 0, postgres.Pipeline(db, func(p *postgres.Pipe) error {
		if err := registerAgain(p, key, cfg, events, readings); err != nil {
			return err
		}
		p.Queue(`UPDATE rereading SET before_event = $1 WHERE (digest, before_event) = ($2, $3)`, next, at.Digest, at.BeforeEvent)
		return nil
	})
}

// readBodies runs the config's jq, so it holds no lock.
func readBodies(cfg *config.Config, events []*models.Event, bodies []*models.EventBody) map[models.EventID]*Arrival {
	readings := make(map[models.EventID]*Arrival, len(bodies))
	for _, body := range bodies {
		at, found := slices.BinarySearchFunc(events, body.EventID, func(e *models.Event, id models.EventID) int { return int(e.ID - id) })
		stored := content{contentType: body.ContentType, bytes: body.Body}
		if !found || cfg.Source(events[at].Source) == nil || stored.decode() != nil {
			continue
		}
		a := newArrival(cfg.Source(events[at].Source), *body, stored, "")
		a.Event, a.searched = *events[at], a.texts(a.Source.Event.Search)
		_ = a.readMilestones(a.entityIsSendersRecord()) // the event was accepted under other rules, and stays so
		readings[body.EventID] = &Arrival{Event: a.Event, searched: a.searched}
	}
	return readings
}

// registerAgain reads the events anew under their locks, since one may have been erased or purged meanwhile.
func registerAgain(p *postgres.Pipe, key *secret.Key, cfg *config.Config, batch []*models.Event, readings map[models.EventID]*Arrival) error {
	ids := models.Column(batch, func(e *models.Event) int64 { return int64(e.ID) })
	entities := models.Column(batch, func(e *models.Event) uuid.UUID { return e.EntityKey }).Elements
	var (
		events   []*models.Event
		kept     []models.EventID
		finished []*models.Delivery
		refs     []*models.Ref
	)
	queue.Lock(p, entities)
	postgres.Select(p, &events, `
		SELECT `+register.EventColumns+` FROM stored_events WHERE id = ANY($1) AND (entity_key = ANY($2)) IS TRUE ORDER BY id`, ids, postgres.Keys(entities))
	postgres.SelectValues(p, &kept, `SELECT event_id FROM event_bodies WHERE event_id = ANY($1)`, ids)
	postgres.Select(p, &finished, `SELECT event_id, flow, finished_at FROM deliveries WHERE event_id = ANY($1) AND state = 'done'`, ids)
	postgres.Select(p, &refs, `SELECT * FROM refs WHERE entity_key = ANY($1) AND word = ''`, postgres.Keys(entities))
	rows := register.Open(p, key, cfg, entities)
	if err := p.Flush(); err != nil {
		return err
	}

	byID := make(map[models.EventID]*models.Event, len(events))
	for _, e := range events {
		var searched []string
		if read := readings[e.ID]; read != nil && slices.Contains(kept, e.ID) {
			if e.Milestones == nil {
				e.Milestones = models.Milestones{}
			}
			maps.Copy(e.Milestones, read.Event.Milestones)
			searched = read.searched
		}
		byID[e.ID] = e
		rows.Note(e, searched)
	}
	for _, d := range finished {
		if flow := cfg.Flow(d.Flow); flow != nil && flow.Milestone != "" && byID[d.EventID] != nil {
			rows.Reach(byID[d.EventID], flow.Milestone, *d.FinishedAt)
		}
	}
	rows.Write(p)
	queue.WriteRefs(p, key, refs)
	return nil
}
