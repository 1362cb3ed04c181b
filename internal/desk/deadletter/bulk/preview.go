package bulk

import (
	"context"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/desk/deadletter"
	"relevo/models"
)

// Past so many letters in doubt, a preview takes all of them for skipped.
const maxDoubtsJudged = 200

// Preview is what an action would do if it ran now.
type Preview struct {
	Total int64
	UpTo  int64
	Skips []Skip
	// Followers counts the deliveries that wait, by `after`, on the entities of the letters to discard.
	Followers int64
}

// Skip counts the items that are left alone for one reason.
type Skip struct {
	Code  models.Code
	Count int64
}

// Skipped is how many items would be left alone.
func (p *Preview) Skipped() (count int64) {
	for _, skip := range p.Skips {
		count += skip.Count
	}
	return count
}

// Preview counts a selection, and what the guards would keep out of it.
func (a Actions) Preview(ctx context.Context, s Selection) (*Preview, error) {
	db := a.DB.WithContext(ctx)
	var rows []struct {
		Skip
		Last int64
	}
	if err := db.Raw(`SELECT code, count(*), max(id) AS last FROM (?) AS items GROUP BY code ORDER BY 2 DESC`,
		a.query(db, s).Select("id, ? AS code", obstacle(s.Action))).Scan(&rows).Error; err != nil {
		return nil, err
	}
	preview := &Preview{}
	for _, row := range rows {
		preview.Total, preview.UpTo = preview.Total+row.Count, max(preview.UpTo, row.Last)
		if row.Code == models.LetterInDoubt && row.Count <= maxDoubtsJudged {
			var err error
			if row.Count, err = a.countDoubts(db, s); err != nil {
				return nil, err
			}
		}
		preview.Skips = append(preview.Skips, row.Skip)
	}
	preview.Skips = slices.DeleteFunc(preview.Skips, func(skip Skip) bool { return skip.Code == "" || skip.Count == 0 })
	if s.Action != models.BulkDiscard {
		return preview, nil
	}
	letters := a.query(db, s).Where("state = 'open'")
	err := db.Raw(`WITH letters AS (?) SELECT count(*) FROM deliveries WHERE wait = 'after' AND state IN ('waiting', 'dead')
		AND entity_key IN (SELECT entity_key FROM letters) AND NOT EXISTS (SELECT FROM letters WHERE delivery_id = deliveries.id)`,
		letters.Select("entity_key, delivery_id")).Scan(&preview.Followers).Error
	return preview, err
}

// obstacle is SQL for the code of what stops an action on a row, which is empty if nothing does.
func obstacle(action models.BulkKind) clause.Expr {
	switch action {
	case models.BulkReprocess:
		return gorm.Expr(`CASE WHEN state <> 'skipped' THEN ? WHEN reason->>'code' IN ? THEN '' ELSE ? END`,
			models.NotSkipped, deadletter.Reprocessable, models.SkippedForGood)
	case models.BulkReplay:
		return gorm.Expr(`CASE WHEN state <> 'open' THEN ? WHEN cause = 'key_conflict' THEN ? WHEN superseded THEN ?
			WHEN in_doubt THEN ? WHEN id IN (SELECT letter_id FROM corrections WHERE reconciliation = '' AND state = 'pending') THEN ? ELSE '' END`,
			models.LetterClosed, models.LetterConflicts, models.LetterSuperseded, models.LetterInDoubt, deadletter.ReplayDropsEdit)
	default:
		return gorm.Expr(`CASE WHEN state <> 'open' THEN ? ELSE '' END`, models.LetterClosed)
	}
}

// countDoubts leaves out the doubts that a replay can settle, with a key or a lookup.
func (a Actions) countDoubts(db *gorm.DB, s Selection) (count int64, err error) {
	var letters []models.DeadLetter
	if err := a.query(db, s).Where("state = 'open' AND in_doubt AND NOT superseded").Find(&letters).Error; err != nil {
		return 0, err
	}
	for _, letter := range letters {
		options, err := deadletter.Desk{Config: a.Config(), Key: a.Key}.Weigh(db, &letter)
		if err != nil {
			return 0, err
		}
		if options.Replay != nil {
			count++
		}
	}
	return count, nil
}
