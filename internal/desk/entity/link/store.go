package link

import (
	"encoding/json"
	"regexp"
	"slices"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/config/mapping"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/register"
	"relevo/models"
)

// The actions of the audit. Their subject is the system and the id, with a space between.
const (
	MakeAction = "link.make"
	UndoAction = "link.undo"
)

var wholeNumber = regexp.MustCompile(`^[1-9]\d*$`)

// standing is what some entities have, read under their locks.
type standing struct {
	now      time.Time
	names    models.Names
	links    []*models.Link // in force
	refs     []*models.Ref
	running  []*models.Delivery
	entities []*models.Entity
	register *register.Batch
}

func (d Desk) lock(tx *gorm.DB, entities []uuid.UUID) (*standing, error) {
	if err := lockReferences(tx); err != nil {
		return nil, err
	}
	names, err := models.LoadRenamed(tx)
	if err != nil {
		return nil, err
	}
	s, p, keys := &standing{names: names}, postgres.NewPipe(tx), postgres.Keys(entities)
	queue.Lock(p, entities)
	p.Scan([]any{&s.now}, `SELECT clock_timestamp()`)
	postgres.Select(p, &s.links, `SELECT * FROM links WHERE entity_key = ANY($1) AND undone_at IS NULL`, keys)
	postgres.Select(p, &s.refs, `SELECT * FROM refs WHERE entity_key = ANY($1) ORDER BY updated_at DESC`, keys)
	postgres.Select(p, &s.entities, `SELECT key, personal_parts FROM entities WHERE key = ANY($1)`, keys)
	queue.Running(p, entities, &s.running)
	s.register = register.Open(p, d.Key, d.Config, entities)
	return s, p.Flush()
}

func find[T any](items []*T, fits func(*T) bool) *T {
	if at := slices.IndexFunc(items, fits); at >= 0 {
		return items[at]
	}
	return nil
}

// refOf is the entity's id where a link would put its own.
func (s *standing) refOf(link *models.Link) *models.Ref {
	return find(s.refs, func(ref *models.Ref) bool {
		return ref.EntityKey == link.EntityKey && s.names.Same(models.SystemName, ref.System, link.System) && s.names.Same(models.SourceName, ref.Source, link.Source)
	})
}

// store gives each claim its link or its refusal.
func (d Desk) store(tx *gorm.DB, claims []*Claim) error {
	claims = slices.DeleteFunc(slices.Clone(claims), func(c *Claim) bool { return c.refusal != nil })
	s, err := d.lock(tx, models.Column(claims, func(c *Claim) uuid.UUID { return c.entity }).Elements)
	if err != nil {
		return err
	}
	taken, err := d.readOwners(tx, claims)
	if err != nil {
		return err
	}
	var (
		links    []*models.Link
		refs     []*models.Ref
		records  []models.AuditRecord
		examples = map[*config.Step]any{}
	)
	for _, c := range claims {
		word := d.word(c.reference)
		if c.link, c.refusal = s.admit(c, taken.refuse(c, word)); c.link != nil || c.refusal != nil {
			continue
		}
		if c.link, err = d.newLink(tx, s, c, examples); err != nil {
			return err
		}
		if ref := s.takeRef(c); ref != nil && !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
		link := c.link
		s.register.Link(link)
		s.links, links, records = append(s.links, link), append(links, link), append(records, auditOf(MakeAction, link, link.Reason))
		taken.byWord[word] = append(taken.byWord[word], &owner{EntityKey: c.entity, System: link.System, Flow: link.Flow, Value: c.reference, Name: link.Entity})
	}
	if len(links) == 0 {
		return nil
	}
	if err := tx.Create(links).Error; err != nil {
		return err
	}
	p := postgres.NewPipe(tx)
	queue.WriteRefs(p, d.Key, refs)
	s.register.Write(p)
	queue.Relink(p, models.Column(links, func(link *models.Link) uuid.UUID { return link.EntityKey }).Elements)
	if err := p.Flush(); err != nil {
		return err
	}
	return audit.Record(tx, d.By, records...)
}

// admit gives the link that a claim repeats, or its refusal, or neither.
func (s *standing) admit(c *Claim, taken error) (*models.Link, error) {
	isSame := func(entity uuid.UUID, system string) bool {
		return entity == c.entity && s.names.Same(models.SystemName, system, c.step.System.Name)
	}
	link := find(s.links, func(l *models.Link) bool {
		return isSame(l.EntityKey, l.System) && s.names.Same(models.FlowName, l.Flow, c.flow.Name)
	})
	switch {
	case link != nil && link.Reference == c.reference:
		return link, nil
	case taken != nil:
		return nil, taken
	case link != nil:
		return nil, models.Conflict(models.Because(models.LinkExists, "reference", mask.Name(link.Reference)))
	case find(s.running, func(d *models.Delivery) bool { return isSame(d.EntityKey, d.System) }) != nil: // it may be making the record
		return nil, models.Conflict(models.Because(models.LinkBusy))
	}
	return nil, nil
}

func (d Desk) newLink(tx *gorm.DB, s *standing, c *Claim, examples map[*config.Step]any) (link *models.Link, err error) {
	link = &models.Link{
		EntityKey: c.entity, Entity: mask.Name(c.name), Source: c.flow.Source.Name, Flow: c.flow.Name, System: c.step.System.Name,
		Reference: c.reference, Unchecked: c.Unchecked, Actor: d.By.Name, Reason: c.reason, CreatedAt: s.now,
	}
	if e := find(s.entities, func(e *models.Entity) bool { return e.Key == c.entity }); e != nil {
		link.Entity = mask.Name(c.name, e.PersonalParts...)
	}
	path, example := flow.ReferencePath(c.step), c.Record
	if path == nil || !wholeNumber.MatchString(c.reference) {
		return link, nil
	}
	if _, read := examples[c.step]; example == nil && !read {
		examples[c.step], err = RecentResult(tx, c.step.Name, link.System)
	}
	if example == nil {
		example = examples[c.step]
	}
	_, link.IsNumber = mapping.At(example, path...).(json.Number)
	return link, err
}

// takeRef makes the link's id the entity's own in that system, unless it is the id of something beside.
func (s *standing) takeRef(c *Claim) *models.Ref {
	link, ref := c.link, s.refOf(c.link)
	if link.SetsRef = c.step.Reference != nil || ref == nil && c.effect == config.OwnRecord; !link.SetsRef {
		return nil
	}
	if ref == nil {
		ref = &models.Ref{EntityKey: link.EntityKey, System: link.System, Source: link.Source}
		s.refs = append(s.refs, ref)
	}
	link.FormerRef, ref.Value, ref.UpdatedAt = ref.Value, link.Reference, s.now
	return ref
}

func auditOf(action string, link *models.Link, reason string) models.AuditRecord {
	return models.AuditRecord{Action: action, Subject: link.System + " " + mask.Name(link.Reference), EntityKey: &link.EntityKey, Reason: reason}
}
