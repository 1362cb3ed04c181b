package reconcile

import (
	"context"

	"gorm.io/gorm"

	"relevo/internal/desk/compare"
	"relevo/models"
)

// compareListings leaves a suspect for each key but those that both sides listed
// once and alike. Nothing is decided here: a listing can miss or repeat a row.
const compareListings = `
	WITH keys AS MATERIALIZED (
		SELECT key, bool_or(in_truth) AS in_truth, bool_or(NOT in_truth) AS in_copy, max(changed_at) AS changed_at, CASE
			WHEN bool_or(digest IS NULL AND changed_at IS NOT NULL) THEN 'too_old'
			WHEN bool_or(digest IS NULL) THEN 'left_out'
			WHEN count(*) FILTER (WHERE NOT in_truth) = 1 AND bool_or(in_truth) AND min(digest) = max(digest) THEN 'agreed' END AS verdict
		FROM listed_records WHERE run_id = @run GROUP BY key
	), marked AS MATERIALIZED (
		SELECT keys.*, verdict IS NULL OR key IN (SELECT key COLLATE "C" FROM (` + leftOpen + `) AS open) AS suspect FROM keys
	), added AS (
		INSERT INTO suspects (run_id, key, in_truth, in_copy, changed_at)
		SELECT @run, key, in_truth, in_copy, changed_at FROM marked WHERE suspect
	), kept AS (
		INSERT INTO run_records (run_id, verdict, keys)
		SELECT @run, verdict, array_agg(key ORDER BY key)
		FROM (SELECT verdict, key, row_number() OVER () / 5000 AS part FROM marked WHERE NOT suspect) AS parts GROUP BY verdict, part ORDER BY part
		RETURNING verdict, cardinality(keys))
	SELECT verdict, sum(cardinality) AS count FROM kept GROUP BY verdict`

// leftOpen is what earlier runs have left: it is read again whatever the listings say.
const leftOpen = `
	SELECT key, record, copy_record AS copies FROM corrections
	WHERE reconciliation = @name AND (state = 'pending' OR state = 'approved' AND from_upload)
	UNION ALL SELECT key, record, NULL FROM carried_keys WHERE reconciliation = @name`

// addListedRecords gives the suspects the records that a get, or an upload, needs.
const addListedRecords = `
	UPDATE suspects SET record = coalesce(listed.record, suspects.record), copies = coalesce(listed.copies, suspects.copies) FROM (
		SELECT key, (array_agg(l.record) FILTER (WHERE l.in_truth))[1] AS record,
			'['::bytea || string_agg(l.record, ',') FILTER (WHERE NOT l.in_truth) || ']' AS copies
		FROM listed_records l JOIN suspects USING (run_id, key) WHERE run_id = @run GROUP BY key) listed
	WHERE run_id = @run AND suspects.key = listed.key`

func (r *runner) findSuspects(ctx context.Context) error {
	run := r.run
	run.Listed = run.Scope != models.ScopeKey && run.Reason == nil
	truth, copied := compare.Sides(r.of)
	for _, s := range []struct {
		name     string
		progress models.RunSide
	}{{truth.Name(), run.Truth}, {copied.Name(), run.Copy}} {
		// With no `when` to leave records out, a side that counted some has to list some.
		if counted := s.progress.Summary; run.Listed && s.progress.Records == 0 && counted != nil && *counted > 0 &&
			r.of.Truth.When == nil && r.of.Copy.When == nil {
			return models.Because(models.SideEmpty, "side", s.name)
		}
	}

	if err := r.checkFields(); err != nil {
		return err
	}
	asked, err := r.askedKeys(ctx)
	if err != nil {
		return err
	}

	return r.commit(func(tx *gorm.DB) error {
		args := map[string]any{"run": run.ID, "name": run.Reconciliation, "asked": models.Array(asked), "all": run.Key == "", "listed": run.UploadID == nil}
		statements := []string{`
			INSERT INTO suspects (run_id, key, record, copies)
			SELECT @run, key, record, CASE WHEN @listed THEN copies END FROM (` + leftOpen + `) AS open WHERE @all OR key = ANY(@asked)
			ON CONFLICT DO NOTHING`}
		if run.Key != "" {
			statements = append(statements, `
				INSERT INTO suspects (run_id, key, asked) SELECT @run, unnest(CAST(@asked AS text[])), true
				ON CONFLICT (run_id, key) DO UPDATE SET asked = true`)
		}
		if run.UploadID != nil || r.of.Copy.Reference != nil || r.of.Truth.GetsNeedRecord || r.of.Copy.GetsNeedRecord {
			statements = append(statements, addListedRecords)
		}

		// The rows are newer than the planner's figures, which would have it loop over millions.
		if err := tx.Exec(`SET LOCAL enable_nestloop = off; SET LOCAL work_mem = '64MB'`).Error; err != nil {
			return err
		}
		if err := r.pairListings(tx); err != nil {
			return err
		}
		var settled []struct {
			Verdict models.Verdict
			Count   int64
		}
		if err := tx.Raw(compareListings, args).Scan(&settled).Error; err != nil {
			return err
		}
		for _, s := range settled {
			r.count(s.Verdict, s.Count)
		}
		for _, statement := range statements {
			if err := tx.Exec(statement, args).Error; err != nil {
				return err
			}
		}
		run.Phase = models.PhaseConfirm
		return tx.Model(&models.Suspect{}).Where("run_id = ?", run.ID).Count(&run.Suspects).Error
	})
}
