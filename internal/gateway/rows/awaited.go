package rows

import (
	"github.com/google/uuid"
	"gorm.io/gorm"

	"relevo/internal/db/postgres"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

// A row may be added while a delivery is being parked for want of it, and neither transaction sees the other. So each
// looks once it has committed, by a job that the row's inserts and by the review that the letter's calls for.
// The later of the two sees both.

// IsThere is the condition under which a row of awaited_rows has been added.
const IsThere = `CASE WHEN awaited_rows.column_name = '' THEN EXISTS (
		SELECT FROM table_rows WHERE table_name = awaited_rows.table_name AND key = awaited_rows.value)
	ELSE (SELECT count(*) > 0 FROM table_rows
		WHERE (table_name = awaited_rows.table_name) IS TRUE AND cells @> jsonb_build_object(awaited_rows.column_name, awaited_rows.value)) END`

// Await notes the rows that a delivery's new letter waits for.
func Await(p *postgres.Pipe, delivery int64, awaited []models.AwaitedRow) {
	if len(awaited) > 0 {
		p.Queue(`
			INSERT INTO awaited_rows SELECT (SELECT id FROM dead_letters WHERE delivery_id = $1 AND (state = 'open') IS TRUE), *
			FROM @rows AS new ON CONFLICT DO NOTHING`,
			postgres.Rows(awaited, func(row *postgres.Row, a models.AwaitedRow) { row.Add(a.Tag, a.Table, a.Column, a.Value, a.Shown) }), delivery)
	}
}

// StopAwaiting is for a letter that can't be replayed again.
func StopAwaiting(p *postgres.Pipe, letter int64) {
	p.Queue(`DELETE FROM awaited_rows WHERE letter_id = $1`, letter)
}

// Review has an entity's letters replayed if a row that one waits for is there.
func Review(db *gorm.DB, entity uuid.UUID) error {
	var ready bool
	p := postgres.NewPipe(db)
	p.Queue(allowBitmaps)
	p.Scan([]any{&ready}, `
		SELECT EXISTS (SELECT FROM awaited_rows WHERE letter_id = ANY(ARRAY(
			SELECT id FROM dead_letters WHERE entity_key = $1 AND (state = 'open' AND NOT superseded) IS TRUE)) AND `+IsThere+`)`, entity)
	if err := p.Flush(); err != nil || !ready {
		return err
	}
	return jobs.InsertAlone(db, jobs.ReplayAwaiting{})
}
