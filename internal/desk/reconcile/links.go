package reconcile

import (
	"gorm.io/gorm"

	"relevo/internal/config"
	"relevo/internal/desk/compare"
	"relevo/internal/desk/correction"
	"relevo/internal/desk/entity/link"
	"relevo/models"
)

// This file links the records that both sides have under the very same key, and that Relevo didn't make.

// unknownToRelevo is a condition on an entity_key. A link that was undone counts too: it is not made again.
const unknownToRelevo = `NOT EXISTS (SELECT FROM links WHERE links.entity_key = due.entity_key AND system = @system)
	AND NOT EXISTS (SELECT FROM refs WHERE refs.entity_key = due.entity_key AND system = @system)
	AND NOT EXISTS (SELECT FROM marks WHERE marks.entity_key = due.entity_key AND system = @system AND written_at IS NOT NULL)`

func (r *runner) linkArguments() map[string]any {
	return map[string]any{"run": r.run.ID, "name": r.of.Name, "system": r.of.Copy.System.Name}
}

func (r *runner) entityOf(truth compare.Record) string {
	p := compare.Pair{Of: r.of, Key: truth.Key, Truths: []compare.Record{truth}}
	if r.of.Entity != nil {
		return p.Entity()
	}
	return correction.For(p).Entity
}

// pairListings gives the copy's linked records their true keys, and notes which others to link.
func (r *runner) pairListings(tx *gorm.DB) error {
	if r.of.Copy.Reference == nil {
		return nil
	}
	err := tx.Exec(`
		UPDATE listed_records SET key = matches.key FROM matches
		WHERE run_id = @run AND reconciliation = @name AND listed_records.reference = matches.reference AND `+models.MatchHolds, r.linkArguments()).Error
	if err != nil {
		return err
	}
	return tx.Exec(`
		INSERT INTO due_links SELECT @run, due.* FROM (
			SELECT key, min(entity) AS entity, CAST(min(CAST(entity_key AS text)) AS uuid) AS entity_key, min(reference) FROM listed_records WHERE run_id = @run
			GROUP BY key HAVING count(entity) > 0 AND count(reference) = 1 AND count(*) FILTER (WHERE NOT in_truth) = 1) AS due
		WHERE `+unknownToRelevo, r.linkArguments()).Error
}

// noteDueLink does the same for a pair that was read by its key, unless there is doubt that its two are one.
func (r *runner) noteDueLink(p compare.Pair, doubted bool) error {
	if doubted || len(p.Truths) == 0 || !p.Truths[0].Counts || len(p.Copies) != 1 || p.Copies[0].Reference == "" {
		return r.db.Exec(`DELETE FROM due_links WHERE run_id = ? AND key = ?`, r.run.ID, p.Key).Error
	}
	entity := r.entityOf(p.Truths[0])
	return r.db.Exec(`INSERT INTO due_links VALUES (?, ?, ?, ?, ?) ON CONFLICT (run_id, key) DO UPDATE SET reference = excluded.reference`,
		r.run.ID, p.Key, entity, models.EntityKey(entity), p.Copies[0].Reference).Error
}

// makeDueLinks makes a batch of them, if any are left. An entity whose flow is under way gets its id from that.
func (r *runner) makeDueLinks() (made bool, err error) {
	if err := r.db.Raw(`SELECT EXISTS (SELECT FROM due_links WHERE run_id = ?)`, r.run.ID).Scan(&made).Error; err != nil || !made {
		return false, err
	}
	return true, r.commit(func(tx *gorm.DB) error {
		cfg, args := r.Config(), r.linkArguments()
		maker := cfg.Maker(r.of)
		if maker == nil {
			return tx.Exec(`DELETE FROM due_links WHERE run_id = ?`, r.run.ID).Error
		}
		args["limit"], args["flow"] = link.BatchSize, maker.Name
		var due []models.Match
		err := tx.Raw(`
			WITH due AS (DELETE FROM due_links WHERE run_id = @run AND key = ANY(ARRAY(SELECT key FROM due_links WHERE run_id = @run ORDER BY key LIMIT @limit))
				RETURNING entity, entity_key, reference)
			SELECT entity, reference FROM due WHERE `+unknownToRelevo+` AND NOT EXISTS (SELECT FROM events JOIN deliveries ON event_id = events.id
				WHERE events.entity_key = due.entity_key AND flow = @flow AND deliveries.state IN ('waiting', 'running'))`, args).Scan(&due).Error
		if err != nil || len(due) == 0 {
			return err
		}
		rule := models.Actor{Name: "rule " + r.of.Name + ".copy.reference", Role: models.Support}
		outcomes, err := r.link(tx, rule, r.of, due, models.LinkedByKey)
		for _, outcome := range outcomes {
			if outcome.Refusal == nil {
				r.run.Linked++
			}
		}
		return err
	})
}

func (s *Service) link(tx *gorm.DB, by models.Actor, of *config.Reconciliation, matches []models.Match, reason string) ([]link.Outcome, error) {
	cfg, maker := s.Config(), ""
	if f := cfg.Maker(of); f != nil {
		maker = f.Name
	}
	requests := make([]link.Request, len(matches))
	for i, m := range matches {
		requests[i] = link.Request{Entity: m.Entity, Flow: maker, System: of.Copy.System.Name, Reference: m.Reference, Reason: reason}
	}
	return link.Desk{DB: tx, Key: s.Key, Config: cfg, By: by}.MakeAll(tx.Statement.Context, requests)
}
