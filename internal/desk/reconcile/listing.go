package reconcile

import (
	"context"
	"time"

	"github.com/shopspring/decimal"
	"gorm.io/gorm"

	"relevo/internal/config/mapping"
	"relevo/internal/desk/compare"
	"relevo/models"
)

const (
	commitRows = 20_000
	commitTime = time.Second
)

// listed is a row of listed_records.
type listed struct {
	digest            *int64
	changed           *time.Time
	key               string
	record            []byte
	reference, entity *string // the copy's and the truth's, if they may be linked
}

// list reads some pages of a side, and commits them with the place where the next begins.
func (r *runner) list(ctx context.Context, s compare.Side, progress *models.RunSide, then models.Phase) error {
	var rows []listed
	for began, more := time.Now(), true; more && len(rows) < commitRows && time.Since(began) < commitTime; {
		var err error
		if rows, more, err = r.readPage(ctx, s, progress, rows); err != nil {
			return err
		}
		if !more {
			r.run.Phase, progress.Cursor = then, nil
		}
	}
	return r.commit(func(tx *gorm.DB) error { return r.insertListed(tx, s, rows) })
}

func (r *runner) readPage(ctx context.Context, s compare.Side, progress *models.RunSide, rows []listed) (_ []listed, more bool, err error) {
	progress.Rows = max(progress.Rows, int(progress.Records)) // the last release counted only records
	items, more, err := r.reader.Listing(s, r.window()).Next(ctx, &progress.Listing)
	records, why := s.Records(items, progress.Pages)
	if why != nil {
		return nil, false, why
	}
	for _, record := range records {
		if !r.outsideInterval(s, record) {
			rows = r.countRecord(s, progress, record, rows)
		}
	}
	return rows, more, err
}

// outsideInterval draws the ends of an interval that the listing does not tell its system.
func (r *runner) outsideInterval(s compare.Side, record compare.Record) bool {
	return r.run.Scope == models.ScopeInterval && record.Changed != nil &&
		(!s.List.SendsFrom && record.Changed.Before(r.run.From) || !s.List.SendsTo && record.Changed.After(r.run.To))
}

// countRecord counts a record, and adds its row.
func (r *runner) countRecord(s compare.Side, progress *models.RunSide, record compare.Record, rows []listed) []listed {
	row := listed{key: record.Name(), changed: record.Changed}
	if !record.Counts || record.Changed != nil && record.Changed.Before(r.of.Since) {
		if s.IsTruth() && record.Key != "" && len(record.Key) <= compare.MaxKey {
			rows = append(rows, row) // so that its copy is not taken for an extra
		}
		return rows
	}
	progress.Records++
	r.countFields(progress, record)
	if amount, found := record.Money(r.of.Facts); found && (len(progress.Totals) < 200 || !progress.Totals[amount.Currency].IsZero()) {
		if progress.Totals == nil {
			progress.Totals = map[string]decimal.Decimal{}
		}
		progress.Totals[amount.Currency] = progress.Totals[amount.Currency].Add(amount.Number)
	}
	row.digest = new(record.Digest(r.of.Facts))
	if record.Reference != "" {
		row.reference = &record.Reference
	} else if s.IsTruth() && r.of.Copy.Reference != nil {
		row.entity = new(r.entityOf(record))
	}
	if s.Upload != nil || record.Key == "" || r.of.Truth.GetsNeedRecord || r.of.Copy.GetsNeedRecord {
		row.record = mapping.Encode(record.Data)
	}
	return append(rows, row)
}

func (r *runner) insertListed(tx *gorm.DB, s compare.Side, rows []listed) error {
	return tx.Exec(`
		INSERT INTO listed_records SELECT ?::bigint, ?::boolean, * FROM unnest(?::bigint[], ?::timestamptz[], ?::text[], ?::bytea[], ?::text[], ?::text[], ?::uuid[])`,
		r.run.ID, s.IsTruth(),
		models.Column(rows, func(l listed) *int64 { return l.digest }), models.Column(rows, func(l listed) *time.Time { return l.changed }),
		models.Column(rows, func(l listed) string { return l.key }), models.Column(rows, func(l listed) []byte { return l.record }),
		models.Column(rows, func(l listed) *string { return l.reference }), models.Column(rows, func(l listed) *string { return l.entity }),
		models.Column(rows, func(l listed) *string {
			if l.entity == nil {
				return nil
			}
			return new(models.EntityKey(*l.entity).String())
		})).Error
}
