package reconcile

import (
	"cmp"
	"context"
	"math/bits"
	"strconv"
	"time"

	"github.com/shopspring/decimal"
	"gorm.io/gorm"

	"relevo/internal/config/mapping"
	"relevo/internal/desk/compare"
	"relevo/models"
)

const (
	maxPages = 200_000
	// A listing may give a few pages that are empty, or that it has given before.
	// Past this many with no new landmark between, it is going round.
	maxFruitless = 50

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
	page, cursor, address := progress.Pages+1, compare.Decode(progress.Cursor), ""
	vars := r.window()
	vars["$page"], vars["$cursor"] = page, cursor
	if s.List.NextURL != nil {
		address = mapping.TextOf(cursor)
	}
	reply, err := r.reader.Ask(ctx, s, &s.List.Request, vars, address)
	if err != nil {
		return nil, false, err
	}
	records, held, why := s.Records(reply, page)
	switch {
	case why != nil:
		return rows, false, r.endAtFailure(ctx, s, progress, reply, why)
	case s.List.ByPage && held.Rows == 0:
		return rows, false, r.endAtEmptyPage(ctx, s, progress, held)
	case s.List.ByPage && len(records) > 0 && held.Keys == progress.Last.Keys:
		return rows, false, r.endAtRepeat(ctx, s, progress)
	}
	for _, record := range records {
		if !r.outsideInterval(s, record) {
			rows = r.countRecord(s, progress, record, rows)
		}
	}
	progress.Pages, progress.Rows, progress.Widest = page, progress.Rows+held.Rows, max(progress.Widest, held.Rows)
	if held.Rows > 0 || page == 1 {
		progress.Last = held
	}

	next, why := cmp.Or(s.List.Next, s.List.NextURL).One(reply.Data, reply.Vars)
	switch {
	case why != nil:
		return nil, false, s.Failed(page, why, reply.Data)
	case mapping.Empty(next) && !s.List.ByPage:
		return rows, false, endWithoutNext(s, progress, held)
	case repeatsPages(progress, held.Keys, len(records)):
		return nil, false, models.Because(models.ListingEndless, "side", s.Name(), "page", strconv.Itoa(page))
	case s.List.NextURL != nil:
		next, more = s.Resolve(address, mapping.TextOf(next))
		if !more {
			return nil, false, models.Because(models.ListingElsewhere, "side", s.Name())
		}
	}
	progress.Cursor = mapping.Encode(next)
	return rows, true, nil
}

// outsideInterval draws the ends of an interval that the listing does not tell its system.
func (r *runner) outsideInterval(s compare.Side, record compare.Record) bool {
	return r.run.Scope == models.ScopeInterval && record.Changed != nil &&
		(!s.List.SendsFrom && record.Changed.Before(r.run.From) || !s.List.SendsTo && record.Changed.After(r.run.To))
}

// repeatsPages notices a listing that never ends, with one page remembered: that of
// the last power of two, which any cycle comes back to sooner or later.
func repeatsPages(progress *models.RunSide, keys uint64, items int) bool {
	switch {
	case items == 0:
		progress.Fruitless++
	case keys == progress.Landmark:
		progress.Fruitless += maxFruitless / 3
	case bits.OnesCount(uint(progress.Pages)) == 1:
		progress.Landmark, progress.Fruitless = keys, 0
	case progress.Fruitless > 0 && progress.Fruitless < maxFruitless/3:
		progress.Fruitless--
	}
	return progress.Fruitless >= maxFruitless || progress.Pages >= maxPages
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
