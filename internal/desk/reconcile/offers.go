package reconcile

import (
	"cmp"
	"context"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/access/mask"
	"relevo/internal/db/paging"
	"relevo/models"
)

func (s *Service) offered(ctx context.Context, name string) *gorm.DB {
	return s.DB.WithContext(ctx).Model(&models.Match{}).Where("state = 'offered' AND ? IN ('', reconciliation)", name)
}

// Matches reads a page of the probable matches that wait for a manager, masked. name may be empty.
func (s *Service) Matches(ctx context.Context, name string, request paging.Request) (paging.Page[models.Match], error) {
	page, err := paging.ByID(s.offered(ctx, name), request, func(m models.Match) int64 { return m.ID })
	for i := range page.Items {
		m, masker := &page.Items[i], new(mask.Masker)
		of := s.Config().Reconciliations[m.Reconciliation]
		key := masker.Key(of, m.Key)
		m.Key, m.CopyKey, m.Entity, m.Reference = key, masker.Key(of, m.CopyKey), mask.Name(strings.ReplaceAll(m.Entity, m.Key, key)), mask.Name(m.Reference)
	}
	return page, err
}

// DecideMatches takes a manager's word that each match is one record, or two. It gives the refusals, by id: one stops no other.
func (s *Service) DecideMatches(ctx context.Context, by models.Actor, ids []int64, same bool, reason string) (refusals map[int64]error, err error) {
	if err := by.Need(models.Manager); err != nil {
		return nil, err
	}
	refusals = map[int64]error{}
	for _, id := range ids {
		refusals[id] = models.Conflict(models.Because(models.MatchClosed))
	}
	for _, name := range s.names() {
		err := s.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
			if err := lockCorrections(tx, name); err != nil {
				return err
			}
			// If its record has been made since it was offered, a link would put another id in place of that one.
			var matches []models.Match
			of := s.Config().Reconciliations[name]
			if of == nil || of.Copy.Reference == nil {
				return nil
			}
			err := tx.Where(`id = ANY(?) AND reconciliation = ? AND state = 'offered' AND NOT EXISTS (SELECT FROM refs
				WHERE refs.entity_key = matches.entity_key AND system = ? AND value <> reference AND updated_at > seen_at)`,
				models.Array(ids), name, of.Copy.System.Name).Order("id").Find(&matches).Error
			if err != nil || len(matches) == 0 {
				return err
			}
			if !same {
				return refuseMatches(tx, by, matches, reason, refusals)
			}
			outcomes, err := s.link(tx, by, of, matches, cmp.Or(strings.TrimSpace(reason), models.LinkedByMatch))
			var linked []int64
			for i, outcome := range outcomes {
				if refusals[matches[i].ID] = outcome.Refusal; outcome.Refusal == nil {
					linked = append(linked, matches[i].ID)
					delete(refusals, matches[i].ID)
				}
			}
			return cmp.Or(err, closeMatches(tx, linked, models.MatchLinked))
		})
		if err != nil {
			return nil, err
		}
	}
	return refusals, nil
}

func refuseMatches(tx *gorm.DB, by models.Actor, matches []models.Match, reason string, refusals map[int64]error) error {
	records := make([]models.AuditRecord, len(matches))
	for i, m := range matches {
		records[i] = models.AuditRecord{Action: "match.refuse", Subject: mask.Name(m.Reference), EntityKey: &m.EntityKey, Reason: reason}
		delete(refusals, m.ID)
	}
	return cmp.Or(closeMatches(tx, models.Column(matches, func(m models.Match) int64 { return m.ID }).Elements, models.MatchRefused), audit.Record(tx, by, records...))
}

// closeMatches leaves a key carried over, for the next run to propose what is due, unless it is now linked and agrees.
func closeMatches(tx *gorm.DB, ids []int64, state models.MatchState) error {
	return tx.Exec(`
		WITH settled AS (
			DELETE FROM carried_keys USING matches WHERE id = ANY(@ids) AND @linked AND NOT differences @> '[{"differs": true}]'
				AND (carried_keys.reconciliation, carried_keys.key) = (matches.reconciliation, matches.key))
		UPDATE matches SET state = @state, labels = NULL, differences = NULL WHERE id = ANY(@ids)`,
		map[string]any{"ids": models.Array(ids), "linked": state == models.MatchLinked, "state": state}).Error
}
