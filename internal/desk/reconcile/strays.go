package reconcile

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/config/mapping"
	"relevo/internal/desk/compare"
	"relevo/internal/desk/likeness"
	"relevo/models"
)

// This file keeps track of the records that only one side has.

const (
	aloneInTruth = "truth"
	aloneInCopy  = "copy"
	matchBatch   = 1000
)

// readAgain takes a linked record with no key as this run has listed it, since to read it is to list it again.
func (r *runner) readAgain(ctx context.Context, suspect *models.Suspect) (p compare.Pair, err error) {
	truth, copied := compare.Sides(r.of)
	known, copies := compare.Decode(suspect.Record), compare.DecodeList(suspect.Copies)
	if suspect.InCopy && len(copies) == 1 && copied.Reference != nil {
		if record, why := copied.Read(copies[0]); why == nil && record.Key == "" {
			p = compare.Pair{Of: r.of, Key: suspect.Key}
			p.Truths, err = r.reader.Get(ctx, truth, suspect.Key, known, copies[0])
			if p.Copies = []compare.Record{record}; err != nil || p.Kind() == "" {
				return p, err
			}
		}
	}
	return r.reader.GetPair(ctx, r.of, suspect.Key, known, copies)
}

// notePairing keeps what matching and linking need of a pair.
func (r *runner) notePairing(suspect *models.Suspect, p compare.Pair) error {
	switch {
	case len(p.Truths) == 0 && len(p.Copies) > 0:
		suspect.Alone, suspect.Copies = aloneInCopy, encodeRecords(p.Copies)
	case p.Kind() == models.Missing:
		suspect.Alone, suspect.Record = aloneInTruth, mapping.Encode(p.Truths[0].Data)
	}
	if r.of.Copy.Reference == nil {
		return nil
	}
	misfits, err := r.misfits(p)
	if err != nil {
		return err
	}
	if len(misfits) > 0 {
		suspect.Alone, suspect.Copies = aloneInCopy, encodeRecords(misfits)
	}
	return r.noteDueLink(p, len(misfits) > 0 && p.Clashes())
}

// misfits are a pair's copies that may be other records, typed with this one's key. They are offered to those that seem to be missing.
func (r *runner) misfits(p compare.Pair) ([]compare.Record, error) {
	if p.Kind() != models.Different && p.Kind() != models.Duplicate || len(p.Truths) == 0 {
		return nil, nil
	}
	truth := p.Truths[0].Traits(r.of)
	misfits := slices.DeleteFunc(slices.Clone(p.Copies), func(c compare.Record) bool { return likeness.Misfits(truth, c.Traits(r.of)) == 0 })
	if len(misfits) == 0 {
		return nil, nil
	}
	var known struct {
		Reference string
		Written   bool
	}
	args := r.linkArguments()
	args["entity"] = models.EntityKey(r.entityOf(p.Truths[0]))
	err := r.db.Raw(`SELECT coalesce((SELECT value FROM refs WHERE entity_key = @entity AND system = @system LIMIT 1), '') AS reference,
		EXISTS (SELECT FROM marks WHERE entity_key = @entity AND system = @system AND written_at IS NOT NULL) AS written`, args).Scan(&known).Error
	return slices.DeleteFunc(misfits, func(c compare.Record) bool {
		return c.Reference == known.Reference || known.Written && len(p.Copies) == 1
	}), err
}

func encodeRecords(records []compare.Record) []byte {
	return mapping.Encode(models.Column(records, func(r compare.Record) any { return r.Data }).Elements)
}

// takeForUnmatched is for a key that was typed so badly that the truth refuses to be asked about it.
func (r *runner) takeForUnmatched(ctx context.Context, suspect *models.Suspect, refusal error) error {
	_, copied := compare.Sides(r.of)
	records, err := r.reader.Get(ctx, copied, suspect.Key, nil, nil)
	if err != nil || len(records) == 0 {
		return cmp.Or(err, refusal)
	}
	suspect.Verdict, suspect.Alone, suspect.Copies = models.Unmatched, aloneInCopy, encodeRecords(records)
	return nil
}

// eachAlone shows visit the suspects that only one side has, a batch at a time.
func (r *runner) eachAlone(tx *gorm.DB, side string, visit func([]models.Suspect) error) error {
	for after := ""; ; {
		var batch []models.Suspect
		err := tx.Omit("finding").Where("run_id = ? AND alone = ? AND key > ?", r.run.ID, side, after).Order("key").Limit(matchBatch).Find(&batch).Error
		if err != nil || len(batch) == 0 {
			return err
		}
		if err := visit(batch); err != nil {
			return err
		}
		after = batch[len(batch)-1].Key
	}
}

// keepStrays replaces what was known of the copy's strays with what this run has seen. They outlast it, since
// a record may have been typed weeks before its counterpart comes into a run's window.
func (r *runner) keepStrays(tx *gorm.DB) error {
	err := tx.Exec(`DELETE FROM strays WHERE reconciliation = ? AND (? AND changed_at > ? AND changed_at < ?
		OR reference IN (SELECT reference FROM listed_records WHERE run_id = ? AND reference IS NOT NULL))`,
		r.of.Name, r.run.Listed, r.run.From, r.run.To.Add(-time.Minute), r.run.ID).Error
	if err != nil {
		return err
	}
	_, copied := compare.Sides(r.of)
	return r.eachAlone(tx, aloneInCopy, func(batch []models.Suspect) error {
		strays, seen := []models.Stray{}, map[string]bool{}
		for _, suspect := range batch {
			for _, data := range compare.DecodeList(suspect.Copies) {
				if record, why := copied.Read(data); why == nil && record.Reference != "" && !seen[record.Reference] {
					strays, seen[record.Reference] = append(strays, record.Stray(r.of, r.run.SavedAt)), true
				}
			}
		}
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(strays, matchBatch).Error
	})
}

// followLinks takes the word of the links that people have made for what seems to be missing. If their records
// are among the strays, they are to be read again as pairs. Otherwise nothing is made while the link stands.
func (r *runner) followLinks(tx *gorm.DB) (again bool, err error) {
	var linked []struct {
		Suspect   models.Suspect `gorm:"embedded"`
		Reference string
		Stray     []byte
	}
	err = tx.Raw(`
		SELECT DISTINCT ON (suspects.key) suspects.*, links.reference, strays.record AS stray FROM suspects
		JOIN links ON entity_key = CAST(finding->>'EntityKey' AS uuid) AND system = @system AND undone_at IS NULL
		LEFT JOIN strays ON reconciliation = @name AND strays.reference = links.reference AND NOT EXISTS (
			SELECT FROM matches WHERE reconciliation = @name AND matches.key = suspects.key AND matches.reference = links.reference AND state = 'linked')
		WHERE run_id = @run AND alone = 'truth' ORDER BY suspects.key, stray`, r.linkArguments()).Scan(&linked).Error
	if err != nil {
		return false, err
	}
	_, copied := compare.Sides(r.of)
	for _, l := range linked {
		s, c := &l.Suspect, l.Suspect.Finding
		s.Alone, s.Auto, c.Obstacle = "", false, models.Because(models.StillLinked, "reference", l.Reference)
		if stray, why := copied.Read(compare.Decode(l.Stray)); l.Stray != nil && why == nil {
			m := []models.Match{{
				Reconciliation: r.of.Name, State: models.MatchLinked, Key: s.Key, Entity: c.Entity, EntityKey: c.EntityKey,
				Reference: l.Reference, CopyKey: stray.Key, CopyChangedAt: stray.Changed, SeenAt: r.run.SavedAt,
			}}
			again, s.Verdict, s.Finding = true, models.Unread, nil
			err = cmp.Or(storeMatches(tx, m), tx.Exec(`
				UPDATE suspects SET verdict = 'probable', in_copy = false, asked = false, finding = NULL, auto = false, alone = '' WHERE run_id = ? AND key = ?`,
				r.run.ID, stray.Name()).Error)
		}
		if err = cmp.Or(err, tx.Save(s).Error); err != nil {
			return false, err
		}
	}
	return again, nil
}
