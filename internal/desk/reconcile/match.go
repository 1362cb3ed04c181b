package reconcile

import (
	"cmp"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/access/mask"
	"relevo/internal/config/mapping"
	"relevo/internal/desk/compare"
	"relevo/internal/desk/correction"
	"relevo/internal/desk/likeness"
	"relevo/models"
)

// lonely are records with no counterpart. Only their traits are held, since there may be very many.
type lonely struct {
	ids    []string // keys of the truth, or references of the copy
	traits []likeness.Traits
}

func (l *lonely) add(s compare.Side, id string, data []byte) {
	if record, why := s.Read(compare.Decode(data)); why == nil { // or else the config has changed since
		l.ids, l.traits = append(l.ids, id), append(l.traits, record.Traits(s.Of))
	}
}

// match offers strays for the records that seem to be missing, so that those are not made a second time.
// It reports whether some suspects have first to be read again.
func (r *runner) match(tx *gorm.DB) (again bool, err error) {
	if r.of.Copy.Reference == nil {
		return false, cmp.Or(tx.Exec(`DELETE FROM matches WHERE reconciliation = ? AND state = 'offered'`, r.of.Name).Error, r.warnOfTwins(tx))
	}
	if err := lockCorrections(tx, r.of.Name); err != nil {
		return false, err
	}
	if err := r.keepStrays(tx); err != nil {
		return false, err
	}
	if again, err := r.followLinks(tx); err != nil || again {
		return again, err
	}
	missing, strays, err := r.readLonely(tx)
	if err != nil {
		return false, err
	}
	var refusals []models.Match
	if err := tx.Select("key", "reference").Where("reconciliation = ? AND state = 'refused'", r.of.Name).Find(&refusals).Error; err != nil {
		return false, err
	}
	refused := map[[2]string]bool{}
	for _, m := range refusals {
		refused[[2]string{m.Key, m.Reference}] = true
	}
	pairs := likeness.Pairs(missing.traits, strays.traits, func(t, c int) bool { return !refused[[2]string{missing.ids[t], strays.ids[c]}] })
	for batch := range slices.Chunk(pairs, matchBatch) {
		if err := r.offer(tx, batch, missing, strays); err != nil {
			return false, err
		}
	}
	// An offer's two records count as one, and neither calls for a correction.
	return false, tx.Exec(`
		WITH withdrawn AS (
			DELETE FROM matches WHERE reconciliation = @name AND state = 'offered' AND seen_at <> @now AND key IN (SELECT key FROM suspects WHERE run_id = @run)
			RETURNING id
		), offered AS MATERIALIZED (
			SELECT key, CASE copy_key WHEN '' THEN @mark || reference ELSE copy_key END COLLATE "C" AS stray FROM matches
			WHERE reconciliation = @name AND state = 'offered' AND id NOT IN (SELECT id FROM withdrawn)
		), unlinked AS (DELETE FROM due_links WHERE run_id = @run AND key IN (SELECT stray FROM offered))
		UPDATE suspects SET verdict = 'probable', finding = NULL, auto = false, in_copy = in_copy AND alone = 'truth'
		WHERE run_id = @run AND alone <> '' AND key IN (SELECT key FROM offered UNION SELECT stray FROM offered)`,
		map[string]any{"run": r.run.ID, "name": r.of.Name, "now": r.run.SavedAt, "mark": compare.KeylessMark}).Error
}

// warnOfTwins is what can be done for a copy with no `reference` to link by: a missing record's correction names the extra
// record that is probably the same, and so is left to a manager.
func (r *runner) warnOfTwins(tx *gorm.DB) error {
	missing, err := r.readMissing(tx)
	if err != nil || len(missing.ids) == 0 {
		return err
	}
	_, copied := compare.Sides(r.of)
	extra := &lonely{}
	err = r.eachAlone(tx, aloneInCopy, func(batch []models.Suspect) error {
		for _, suspect := range batch {
			extra.add(copied, suspect.Key, mapping.Encode(compare.DecodeList(suspect.Copies)[0]))
		}
		return nil
	})
	for _, p := range likeness.Pairs(missing.traits, extra.traits, func(int, int) bool { return true }) {
		var s models.Suspect
		if err = cmp.Or(err, tx.Where("run_id = ? AND key = ?", r.run.ID, missing.ids[p.Truth]).Take(&s).Error); err == nil && s.Finding != nil {
			s.Finding.Cautions = append(s.Finding.Cautions, models.Because(models.MayDouble, "key", new(mask.Masker).Key(r.of, extra.ids[p.Copy])))
			err = tx.Save(&s).Error
		}
	}
	return err
}

func (r *runner) readMissing(tx *gorm.DB) (*lonely, error) {
	truth, _ := compare.Sides(r.of)
	missing := &lonely{}
	return missing, r.eachAlone(tx, aloneInTruth, func(batch []models.Suspect) error {
		for _, suspect := range batch {
			if suspect.Verdict != models.TooOld {
				missing.add(truth, suspect.Key, suspect.Record)
			}
		}
		return nil
	})
}

func (r *runner) readLonely(tx *gorm.DB) (missing, strays *lonely, err error) {
	_, copied := compare.Sides(r.of)
	strays = &lonely{}
	missing, err = r.readMissing(tx)
	for after := ""; err == nil && len(missing.ids) > 0; {
		var batch []models.Stray
		err = tx.Where(`reconciliation = ? AND reference > ? AND NOT EXISTS (
			SELECT FROM matches WHERE matches.reconciliation = strays.reconciliation AND matches.reference = strays.reference AND `+models.MatchHolds+`)`,
			r.of.Name, after).Order("reference").Limit(matchBatch).Find(&batch).Error
		for _, stray := range batch {
			strays.add(copied, stray.Reference, stray.Record)
			after = stray.Reference
		}
		if len(batch) < matchBatch {
			break
		}
	}
	return missing, strays, err
}

func (r *runner) offer(tx *gorm.DB, pairs []likeness.Pair, missing, strays *lonely) error {
	var rows []struct{ Truth, Copy []byte }
	err := tx.Raw(`
		SELECT (SELECT record FROM suspects WHERE run_id = ? AND key = pair.key COLLATE "C") AS truth,
			(SELECT record FROM strays WHERE reconciliation = ? AND reference = pair.reference) AS copy
		FROM unnest(?::text[], ?::text[]) WITH ORDINALITY AS pair (key, reference, n) ORDER BY n`, r.run.ID, r.of.Name,
		models.Column(pairs, func(p likeness.Pair) string { return missing.ids[p.Truth] }),
		models.Column(pairs, func(p likeness.Pair) string { return strays.ids[p.Copy] })).Scan(&rows).Error
	if err != nil {
		return err
	}
	truthSide, copySide := compare.Sides(r.of)
	matches := make([]models.Match, len(rows))
	for i, row := range rows {
		truth, _ := truthSide.Read(compare.Decode(row.Truth)) // both were read for their traits
		stray, _ := copySide.Read(compare.Decode(row.Copy))
		p := compare.Pair{Of: r.of, Key: missing.ids[pairs[i].Truth], Truths: []compare.Record{truth}}
		c := correction.For(p)
		p.Copies = []compare.Record{stray}
		matches[i] = models.Match{
			Reconciliation: r.of.Name, State: models.MatchOffered, Key: p.Key, Entity: c.Entity, EntityKey: c.EntityKey, Labels: c.Labels,
			Reference: stray.Reference, CopyKey: stray.Key, ChangedAt: truth.Changed, CopyChangedAt: stray.Changed, SeenAt: r.run.SavedAt,
			Differences: r.Corrections.SideBySide(tx, *c, p), Rivals: pairs[i].Rivals,
			Signs: likeness.Signs(missing.traits[pairs[i].Truth], strays.traits[pairs[i].Copy]),
		}
	}
	return storeMatches(tx, matches)
}

func storeMatches(tx *gorm.DB, matches []models.Match) error {
	return tx.Clauses(clause.OnConflict{Columns: []clause.Column{{Name: "reconciliation"}, {Name: "key"}, {Name: "reference"}}, UpdateAll: true}).Create(matches).Error
}
