package queue

import (
	"slices"

	"github.com/google/uuid"

	"relevo/internal/db/postgres"
	"relevo/internal/gateway/flow"
	"relevo/models"
)

// memories is what is remembered of some entities.
type memories struct {
	marks    marks
	refs     []*models.Ref
	finished []*finishedFlow
	links    []*models.Link
}

type finishedFlow struct {
	EntityKey uuid.UUID
	Flow      string
}

// readMemories gives what is filled in when the pipe is flushed.
func readMemories(p *postgres.Pipe, names models.Names, works []*flow.Work) *memories {
	m, entities := &memories{}, entitiesOf(works)
	m.marks.read(p, names, works)
	postgres.Select(p, &m.refs, `SELECT * FROM refs WHERE entity_key = ANY($1) ORDER BY updated_at`, entities)
	postgres.Select(p, &m.finished, `SELECT * FROM finished_flows WHERE entity_key = ANY($1)`, entities)
	postgres.Select(p, &m.links, `SELECT * FROM links WHERE entity_key = ANY($1)`, entities)
	return m
}

func entitiesOf(works []*flow.Work) any {
	return postgres.KeysOf(works, func(w *flow.Work) uuid.UUID { return w.Delivery.EntityKey })
}

// ReadMemories gives what is remembered of each of some entities, once the pipe is flushed.
func ReadMemories(p *postgres.Pipe, entities ...uuid.UUID) func(uuid.UUID) flow.Memory {
	workOf := func(entity uuid.UUID) *flow.Work { return &flow.Work{Delivery: models.Delivery{EntityKey: entity}} }
	works := make([]*flow.Work, len(entities))
	for i, entity := range entities {
		works[i] = workOf(entity)
	}
	memories := readMemories(p, nil, works)
	return func(entity uuid.UUID) flow.Memory { return memories.of(workOf(entity)) }
}

func (m *memories) of(w *flow.Work) flow.Memory {
	memory := flow.Memory{Marks: m.marks.of(w)}
	for _, ref := range m.refs {
		if ref.EntityKey == w.Delivery.EntityKey {
			memory.Refs = append(memory.Refs, *ref)
		}
	}
	for _, finished := range m.finished {
		if finished.EntityKey == w.Delivery.EntityKey {
			memory.Finished = append(memory.Finished, finished.Flow)
		}
	}
	for _, link := range m.links {
		switch {
		case link.EntityKey != w.Delivery.EntityKey:
		case link.UndoneAt == nil:
			memory.Links = append(memory.Links, *link)
		default:
			memory.Unlinked = append(memory.Unlinked, *link)
		}
	}
	return memory
}

// marks are those that some works go by: the marks of a leased lane's system, or else all of the entity's.
type marks struct {
	names models.Names
	rows  []*models.Mark
}

func (m *marks) read(p *postgres.Pipe, names models.Names, works []*flow.Work) {
	m.names = names
	systems := []string{} // empty for all
	for _, w := range works {
		if w.Lane.Fence != nil && !slices.Contains(systems, w.Lane.System) {
			systems = append(systems, names.Kin(models.SystemName, w.Lane.System)...)
		}
	}
	if len(works) > 0 {
		postgres.Select(p, &m.rows, `SELECT * FROM marks WHERE entity_key = ANY($1) AND ($2::text[] = '{}' OR system = ANY($2))`, entitiesOf(works), systems)
	}
}

func (m *marks) of(w *flow.Work) (marks []models.Mark) {
	for _, mark := range m.rows {
		if mark.EntityKey == w.Delivery.EntityKey && (w.Lane.Fence == nil || m.names.Same(models.SystemName, mark.System, w.Lane.System)) {
			marks = append(marks, *mark)
		}
	}
	return marks
}

// onces are business keys, under whichever names of their families they are stored.
type onces struct{ rows []*models.Once }

func (o *onces) read(p *postgres.Pipe, names models.Names, keys []flow.OnceKey) {
	var stored []flow.OnceKey
	for _, key := range keys {
		for _, source := range names.Kin(models.SourceName, key.Source) {
			for _, system := range names.Kin(models.SystemName, key.System) {
				stored = append(stored, flow.OnceKey{Source: source, System: system, Hash: key.Hash})
			}
		}
	}
	if len(stored) > 0 {
		postgres.Select(p, &o.rows, `
			SELECT once.* FROM @rows AS key(source, system, hash), LATERAL (
				SELECT source, system, hash, state, step_id, event_id, shared, digest, result, scrubbed, reference, applied_at, revision
				FROM onces WHERE (source, system, hash) = (key.source, key.system, key.hash) LIMIT 1) AS once`,
			postgres.Rows(stored, func(row *postgres.Row, k flow.OnceKey) { row.Add(k.Source, k.System, []byte(k.Hash)) }))
	}
}

// byKey prefers one that is applied, where two names have each used a key before they were joined.
func (o *onces) byKey(names models.Names) map[flow.OnceKey]*models.Once {
	found := make(map[flow.OnceKey]*models.Once, len(o.rows))
	for _, once := range o.rows {
		key := flow.OnceKey{Source: names.Root(models.SourceName, once.Source), System: names.Root(models.SystemName, once.System), Hash: string(once.Hash)}
		if other := found[key]; other == nil || string(once.State)+once.Source+once.System < string(other.State)+other.Source+other.System {
			found[key] = once
		}
	}
	return found
}
