package retention

import (
	"errors"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/mask"
	"relevo/internal/config"
	"relevo/models"
)

const (
	// talliesKept is a little more than the longest chart shows.
	talliesKept = 8 * 24 * time.Hour
	rowsPerTidy = 5000
)

// correctionData empties the columns of a correction that hold a record's data.
const correctionData = `body = NULL, differences = NULL, record = NULL, copy_record = NULL, cautions = NULL`

// tidy purges the small tables, a bounded number of rows from each.
func tidy(db *gorm.DB, now time.Time, cfg *config.Config) (more bool, err error) {
	keep := cfg.Retention
	// What is carried over is waiting work, for as long as a run may come for it.
	err = db.Exec(`DELETE FROM carried_keys WHERE carried_at < ? AND (carried_at < ? OR reconciliation <> ALL(?))`,
		now.Add(-keep.Bodies), now.Add(-keep.Events), models.Array(slices.AppendSeq([]string{}, maps.Keys(cfg.Reconciliations)))).Error
	for _, chore := range []struct {
		change, table, old string
		after              time.Duration
	}{
		{`UPDATE corrections SET ` + correctionData, "corrections",
			`state NOT IN ('pending', 'approved') AND closed_at < ? AND num_nonnulls(body, differences, record, copy_record) > 0 AND NOT ` + mayBeReplayed, keep.Bodies},
		// A rejection is remembered longer, since it is what keeps the same proposal from coming back.
		{"", "corrections", `state NOT IN ('pending', 'approved', 'rejected') AND closed_at < ? AND NOT ` + mayBeReplayed, keep.Events},
		{`UPDATE corrections SET labels = NULL`, "corrections", `state = 'rejected' AND closed_at < ? AND labels IS NOT NULL`, keep.Events},
		{"", "corrections", `state = 'rejected' AND closed_at < ?`, keep.Keys},
		// A key that someone typed may be a phone or an address.
		{`UPDATE runs SET key = '` + mask.Hidden + `'`, "runs", `finished_at < ? AND key NOT IN ('', '` + mask.Hidden + `')`, keep.Bodies},
		{"", "strays", `seen_at < ?`, keep.Bodies},
		{"", "matches", `state = 'offered' AND seen_at < ?`, keep.Bodies},
		{"", "matches", `seen_at < ? AND NOT (` + models.MatchHolds + `)`, keep.Keys},
		{"", "run_records", `created_at < ?`, keep.Bodies},
		// The next run's window starts from the last complete one.
		{"", "runs", `finished_at < ? AND id NOT IN (
			SELECT max(id) FROM runs WHERE state = 'complete' GROUP BY reconciliation, scope, listed UNION ALL
			SELECT run_id FROM corrections WHERE state IN ('pending', 'approved') AND run_id IS NOT NULL)`, keep.Events},
		{"", "uploads", `created_at < ? AND NOT EXISTS (SELECT FROM runs WHERE state = 'running' AND upload_id = uploads.id)`, keep.Bodies},
		{"", "rehearsals", `created_at < ? AND state <> 'running'`, keep.Bodies},
		{"", "passes", `finished_at < ?`, keep.Events},
		{"", "alerts", `resolved_at < ?`, keep.Events},
		{"", "notifications", `NOT pending AND created_at < ?`, keep.Bodies},
		{"", "audit_records", `created_at < ? AND NOT EXISTS (SELECT FROM events WHERE entity_key = audit_records.entity_key)`, keep.Keys},
		{"", "tallies", `backend = 0 AND minute < ?`, talliesKept},
		{"", "sessions", `expires_at < ?`, 0},
		{"", "shared_addresses", `expires_at < ?`, 0},
		{"", "password_links", `expires_at < ?`, 0},
	} {
		if chore.change == "" {
			chore.change = `DELETE FROM ` + chore.table
		}
		done := db.Exec(chore.change+` WHERE ctid = ANY(ARRAY(SELECT ctid FROM `+chore.table+` WHERE `+chore.old+` LIMIT ? FOR UPDATE SKIP LOCKED))`,
			now.Add(-chore.after), rowsPerTidy)
		more, err = more || done.RowsAffected == rowsPerTidy, errors.Join(err, done.Error)
	}
	return more, err
}

// mayBeReplayed is the condition under which a correction's delivery may run again, and read it.
const mayBeReplayed = `EXISTS (SELECT FROM deliveries WHERE correction_id = corrections.id AND state NOT IN ('done', 'skipped'))`
