package link

import (
	"cmp"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/register"
	"relevo/models"
)

// An owner is an entity that has an id in a system: as its reference, or by the link of a flow.
type owner struct {
	EntityKey           uuid.UUID
	System, Flow, Value string
	Name                string // empty if its events are gone
	PersonalParts       []string
	Labels              map[string]string
}

// owners are by the words of their ids.
type owners struct {
	names  models.Names
	byWord map[string][]*owner
}

func (d Desk) readOwners(db *gorm.DB, claims []*Claim) (all owners, err error) {
	if all.names, err = models.LoadRenamed(db); err != nil {
		return all, err
	}
	var rows []*owner
	p := postgres.NewPipe(db)
	postgres.Select(p, &rows, `
		SELECT entity_key, system, flow, value, personal_parts, labels,
			coalesce(name, (SELECT entity FROM links WHERE entity_key = held.entity_key LIMIT 1), '') AS name
		FROM (SELECT entity_key, system, '' AS flow, value FROM refs WHERE word = ANY($1) AND word <> ''
			UNION ALL SELECT entity_key, system, flow, reference FROM links WHERE reference = ANY($2) AND undone_at IS NULL) AS held
		LEFT JOIN entities ON key = entity_key`,
		models.Column(claims, func(c *Claim) string { return d.word(c.reference) }).Elements,
		models.Column(claims, func(c *Claim) string { return c.reference }).Elements)
	err = p.Flush()
	all.byWord = map[string][]*owner{}
	for _, o := range rows {
		all.byWord[d.word(o.Value)] = append(all.byWord[d.word(o.Value)], o)
	}
	return all, err
}

func (d Desk) word(reference string) string { return register.IDWord(d.Key, reference) }

func (d Desk) refuseTaken(db *gorm.DB, c *Claim) error {
	if c.reference == "" {
		return nil
	}
	all, err := d.readOwners(db, []*Claim{c})
	return cmp.Or(err, all.refuse(c, d.word(c.reference)))
}

// refuse goes by kind, since a system may have both an order 17 and a customer 17, or a refund 17.
func (all owners) refuse(c *Claim, word string) error {
	if c.effect == config.SharedRecord {
		return nil
	}
	for _, o := range all.byWord[word] {
		switch {
		case o.EntityKey == c.entity, !all.names.Same(models.SystemName, o.System, c.step.System.Name), c.exact && o.Value != c.reference:
		case o.Flow != "" && !all.names.Same(models.FlowName, o.Flow, c.flow.Name), o.Flow == "" && c.step.Reference == nil && c.effect == config.NewFact:
		case o.Name != "" && models.KindOf(o.Name) != models.KindOf(c.name), o.Name == "" && c.Record != nil:
		default:
			name := mask.Name(o.Name, o.PersonalParts...)
			return models.Conflict(models.Because(models.ReferenceTaken,
				"reference", c.shown(), "entity", name, "kind", models.KindOf(name), "number", cmp.Or(o.Labels["number"], models.IDOf(name))))
		}
	}
	return nil
}
