package retention

import (
	"gorm.io/gorm"
)

// rollUp merges the parts of finished minutes into one row each, and adds them to the totals.
// Older minutes are merged into hours, since only the last hour's chart has finer slots.
func rollUp(db *gorm.DB) (more bool, err error) {
	var merged int
	err = db.Raw(`
		WITH parts AS (
			DELETE FROM tallies WHERE ctid = ANY(ARRAY(
				SELECT ctid FROM tallies WHERE backend <> 0 AND minute < now() - interval '2 minutes' LIMIT ? FOR UPDATE SKIP LOCKED))
			RETURNING *
		), minutes AS (
			INSERT INTO tallies SELECT minute, kind, subject, 0, sum(count), sum(millis) FROM parts GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
			ON CONFLICT (minute, kind, subject, backend) DO UPDATE SET count = tallies.count + excluded.count, millis = tallies.millis + excluded.millis
		), totals AS (
			INSERT INTO tally_totals SELECT kind, subject, sum(count), sum(millis) FROM parts GROUP BY 1, 2 ORDER BY 1, 2
			ON CONFLICT (kind, subject) DO UPDATE SET count = tally_totals.count + excluded.count, millis = tally_totals.millis + excluded.millis)
		SELECT count(*) FROM parts`, rowsPerTidy).Scan(&merged).Error
	if err != nil {
		return false, err
	}
	var coarsened int
	err = db.Raw(`
		WITH minutes AS (
			DELETE FROM tallies WHERE ctid = ANY(ARRAY(
				SELECT ctid FROM tallies WHERE backend = 0 AND minute < now() - interval '2 hours' AND minute <> date_trunc('hour', minute)
				LIMIT ? FOR UPDATE SKIP LOCKED))
			RETURNING *
		), hours AS (
			INSERT INTO tallies SELECT date_trunc('hour', minute), kind, subject, 0, sum(count), sum(millis) FROM minutes GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
			ON CONFLICT (minute, kind, subject, backend) DO UPDATE SET count = tallies.count + excluded.count, millis = tallies.millis + excluded.millis)
		SELECT count(*) FROM minutes`, rowsPerTidy).Scan(&coarsened).Error
	return merged == rowsPerTidy || coarsened == rowsPerTidy, err
}
