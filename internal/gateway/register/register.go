// Package register keeps one row for each entity: what its events say of it, the words that find it,
// and its deadlines. Whoever changes one holds its entity's lock.
package register

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/models"
)

const columns = `key, id, kind, name, personal_parts, sources, labels, newest, milestones, words, created_at, started_at`

// A Batch is one transaction's changes. Open it, flush the pipe, make the changes, and Write.
type Batch struct {
	key    *secret.Key
	cfg    *config.Config
	stored []*models.Entity
	rules  []*deadlineRule
	links  []*models.Link

	rows map[uuid.UUID]*row
}

type row struct {
	*models.Entity
	isNew, changed bool
	retimed        bool     // what its deadlines go by has changed
	indexed        []string // the words that it had
}

// Open reads the rows of the entities that may be changed.
func Open(p *postgres.Pipe, key *secret.Key, cfg *config.Config, entities []uuid.UUID) *Batch {
	b := &Batch{key: key, cfg: cfg}
	postgres.Select(p, &b.stored, `SELECT `+columns+` FROM entities WHERE key = ANY($1)`, postgres.Keys(entities))
	if len(cfg.Deadlines) > 0 {
		postgres.Select(p, &b.rules, `SELECT name, since FROM deadline_rules`)
	}
	b.readLinks(p, entities)
	return b
}

// edit gives nil for an entity that has no row.
func (b *Batch) edit(entity uuid.UUID) *row {
	if b.rows == nil {
		b.rows = make(map[uuid.UUID]*row, len(b.stored))
		for _, e := range b.stored {
			b.rows[e.Key] = &row{Entity: e, indexed: slices.Clone(e.Words)}
		}
	}
	r := b.rows[entity]
	if r != nil {
		r.changed = true
	}
	return r
}

// Note takes in an event, in any order and any number of times. searched are its source's `search` values.
func (b *Batch) Note(e *models.Event, searched []string) {
	if strings.HasPrefix(e.Entity, models.NoticePrefix) {
		return
	}
	r := b.edit(e.EntityKey)
	if r == nil {
		r = &row{Entity: New(e), isNew: true, changed: true}
		b.rows[e.EntityKey] = r
	}
	Fold(r.Entity, e)
	if r.isNew {
		b.reachLinked(e.EntityKey)
	}
	r.retimed = r.retimed || r.isNew || len(e.Milestones) > 0 || r.CreatedAt.Equal(e.ReceivedAt)
	r.addWords(eventWords(b.key, e, searched))
}

// Reach notes the milestone of a flow that has finished for an event.
func (b *Batch) Reach(e *models.Event, milestone string, at time.Time) {
	if r := b.edit(e.EntityKey); r != nil {
		foldMilestone(r.Entity, milestone, models.Milestone{Reached: true}, e.Place(), at, at)
		r.retimed = true
	}
}

// Relabel notes the labels of data that a person has had sent, whatever newer events have said.
func (b *Batch) Relabel(e *models.Event) {
	if r := b.edit(e.EntityKey); r != nil && len(e.Labels) > 0 {
		r.Labels = overlay(r.Labels, e.Labels)
		r.addWords(eventWords(b.key, e, nil))
	}
}

// Erase leaves an entity a masked name and the labels that keep gives, and search only the words of those.
func (b *Batch) Erase(entity uuid.UUID, name string, keep func(labels map[string]string) map[string]string) {
	if r := b.edit(entity); r != nil {
		r.Name, r.Labels, r.PersonalParts, r.Words = name, keep(r.Labels), nil, nil
		r.addWords(eventWords(b.key, &models.Event{Entity: name, Labels: r.Labels}, nil))
	}
}

// addWords lets old words go once an entity has had many, but not the first, which are its own ids.
func (r *row) addWords(words []string) {
	const kept, most = 8, 256
	for _, word := range words {
		if !slices.Contains(r.Words, word) {
			r.Words = append(r.Words, word)
		}
	}
	if over := len(r.Words) - most; over > 0 {
		r.Words = slices.Delete(r.Words, kept, kept+over)
	}
}

type indexEntry struct {
	word   string
	entity int64
}

// Write puts the changes in the pipe.
func (b *Batch) Write(p *postgres.Pipe) {
	var (
		inserted, updated, retimed []*models.Entity
		added, removed             []indexEntry
	)
	for r := range maps.Values(b.rows) {
		switch {
		case !r.changed:
			continue
		case r.isNew:
			inserted = append(inserted, r.Entity)
		default:
			updated = append(updated, r.Entity)
		}
		if r.retimed {
			retimed = append(retimed, r.Entity)
		}
		added, removed = appendAbsent(added, r.ID, r.Words, r.indexed), appendAbsent(removed, r.ID, r.indexed, r.Words)
	}

	postgres.Write(p, inserted, `
		INSERT INTO entities (`+columns+`, reached) SELECT `+columns+`, string_to_array(reached, ' ') FROM @rows AS e(`+columns+`, reached)`, values)
	postgres.Write(p, updated, `
		UPDATE entities SET (name, personal_parts, sources, labels, newest, milestones, words, created_at, started_at, reached) = (
			e.name, e.personal_parts, e.sources, e.labels, e.newest, e.milestones, e.words, e.created_at, e.started_at, string_to_array(e.reached, ' '))
		FROM @rows AS e(`+columns+`, reached) WHERE entities.key = ANY(ARRAY[e.key])`, values)
	entry := func(row *postgres.Row, e indexEntry) { row.Add(e.word, e.entity) }
	postgres.Write(p, added, `INSERT INTO entity_words SELECT * FROM @rows AS new`, entry)
	postgres.Write(p, removed, `
		DELETE FROM entity_words USING @rows AS gone(its_word, its_id)
		WHERE word = ANY(ARRAY[its_word]) AND entity_id = its_id`, entry)
	b.writeDeadlines(p, retimed)
}

func appendAbsent(entries []indexEntry, entity int64, words, from []string) []indexEntry {
	for _, word := range words {
		if !slices.Contains(from, word) {
			entries = append(entries, indexEntry{word, entity})
		}
	}
	return entries
}

func values(row *postgres.Row, e *models.Entity) {
	reached := slices.DeleteFunc(slices.Sorted(maps.Keys(e.Milestones)), func(name string) bool { return !e.Reached(name) })
	asJSON := func(value any) postgres.JSONText { return postgres.JSONText(postgres.JSON(value)) }
	row.Add(
		e.Key, e.ID, e.Kind, e.Name, asJSON(e.PersonalParts), asJSON(e.Sources), asJSON(e.Labels),
		asJSON(e.Newest), asJSON(e.Milestones), asJSON(e.Words), e.CreatedAt, e.StartedAt, strings.Join(reached, " "),
	)
}

// DropEmpty removes the rows of those entities that have no event left.
func DropEmpty(p *postgres.Pipe, entities []uuid.UUID) {
	p.Queue(`
		WITH gone AS (
			DELETE FROM entities WHERE key = ANY($1) AND (SELECT true FROM stored_events WHERE entity_key = entities.key LIMIT 1) IS NULL
			RETURNING key, id, words
		), untimed AS (DELETE FROM deadlines WHERE entity_key = ANY(ARRAY(SELECT key FROM gone)))
		DELETE FROM entity_words WHERE ctid = ANY(ARRAY(
			SELECT (SELECT ctid FROM entity_words WHERE word = its_word AND entity_id = id) FROM gone, json_array_elements_text(words) AS its_word))`,
		postgres.Keys(entities))
}
