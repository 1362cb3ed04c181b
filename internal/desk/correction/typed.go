package correction

import (
	"cmp"
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/config/mapping"
	"relevo/internal/desk/compare"
	"relevo/internal/desk/likeness"
	"relevo/models"
)

// lookPages bounds the last look, since the record's newer events wait behind it.
const lookPages = 20

// Carry has a reconciliation's next run read a key, whatever its window.
func Carry(tx *gorm.DB, reconciliation, key string, record []byte) error {
	return tx.Exec(`INSERT INTO carried_keys VALUES (?, ?, ?) ON CONFLICT (reconciliation, key) DO UPDATE SET carried_at = now()`, reconciliation, key, record).Error
}

// SideBySide shows a missing record, whose correction c is, beside the one that it may be. It is masked.
func (s *Service) SideBySide(db *gorm.DB, c models.Correction, p compare.Pair) []models.Difference {
	c.Differences, c.CopyRecord = p.Differences(), mapping.Encode([]any{p.Copies[0].Data})
	s.maskCorrection(&c, s.masker(db, &c))
	return c.Differences
}

// typedByHand looks through what the copy has gained since its run listed it, for the record that is about to be
// made. If one is probably the same, it says so, and leaves both for the next run to offer.
func (f *follower) typedByHand(ctx context.Context, p compare.Pair) (*models.Reason, error) {
	truth, copied := compare.Sides(p.Of)
	if copied.Reference == nil || f.c.Kind != models.Missing {
		return nil, nil
	}
	var run models.Run
	if err := f.db.Where("id = ?", f.c.RunID).Find(&run).Error; err != nil {
		return nil, err
	}
	from := run.StartedAt.Add(-time.Minute)
	if !run.Listed || run.Scope != models.ScopeWindow { // it has not seen all that is recent
		from = cmp.Or(p.Truths[0].Changed, &f.c.CreatedAt).Add(-p.Of.Window)
	}
	var alike []compare.Record
	wanted := p.Truths[0].Traits(p.Of)
	_, err := f.reader.Scan(ctx, copied, from, f.now.Add(time.Minute), lookPages, func(r compare.Record) bool {
		if r.Counts && r.Reference != "" && r.Key != p.Key && likeness.Signs(wanted, r.Traits(p.Of)) != nil {
			alike = append(alike, r)
		}
		return false
	})
	if err != nil {
		return nil, err
	}
	for _, r := range alike {
		taken, err := f.isTaken(ctx, truth, r)
		if err != nil {
			return nil, err
		}
		if !taken {
			err = f.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(new(r.Stray(p.Of, f.now))).Error
			return models.Because(models.ProbablySame, "reference", r.Reference), cmp.Or(err, Carry(f.db, p.Of.Name, p.Key, f.c.Record))
		}
	}
	return nil, nil
}

// isTaken reports whether a record of the copy is another's, or a manager has said that it is not this one's.
func (f *follower) isTaken(ctx context.Context, truth compare.Side, r compare.Record) (taken bool, err error) {
	err = f.db.Raw(`SELECT EXISTS (SELECT FROM matches WHERE reconciliation = ? AND reference = ?
		AND (state = 'offered' AND key <> ? OR state = 'refused' AND key = ? OR `+models.MatchHolds+`))`, f.c.Reconciliation, r.Reference, f.c.Key, f.c.Key).Scan(&taken).Error
	if err != nil || taken || r.Key == "" {
		return taken, err
	}
	own, err := f.reader.Get(ctx, truth, r.Key, nil, r.Data)
	if why := failedRead(ctx, err); why != nil && why.Cause.Has(models.SystemRefused) { // it is no key of the truth's
		return false, nil
	}
	return len(own) > 0 && !compare.Pair{Of: truth.Of, Truths: own, Copies: []compare.Record{r}}.Clashes(), err
}
