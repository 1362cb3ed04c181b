package correction

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
	"gorm.io/gorm"

	"relevo/internal/db/paging"
	"relevo/models"
)

// Filter picks corrections. A field that is left empty picks all.
type Filter struct {
	IDs            []int64
	RunID          int64
	State          models.CorrectionState
	Kind           models.CorrectionKind
	Reconciliation string
	Key, Entity    string
	EntityKey      uuid.UUID
	Decided        bool      // only those that were approved or rejected
	From, To       time.Time // of the proposal
	ByDecision     bool      // From and To are of the decision, where there has been one
}

func (f Filter) scope(db *gorm.DB) *gorm.DB {
	query, when := db.Model(&models.Correction{}), "created_at"
	if f.ByDecision {
		when = "coalesce(decided_at, created_at)"
	}
	if f.Decided {
		query = query.Where("decided_at IS NOT NULL")
	}
	for _, condition := range []struct {
		applies bool
		sql     string
		arg     any
	}{
		{f.IDs != nil, "id IN ?", f.IDs}, {f.RunID != 0, "run_id = ?", f.RunID},
		{f.State != "", "state = ?", f.State}, {f.Kind != "", "kind = ?", f.Kind},
		{f.Reconciliation != "", "reconciliation = ?", f.Reconciliation}, {f.Key != "", "key_hash = ?", models.Hash(f.Key)},
		{f.Entity != "", "entity_key = ?", models.EntityKey(f.Entity)}, {f.EntityKey != uuid.Nil, "entity_key = ?", f.EntityKey},
		{!f.From.IsZero(), when + " >= ?", f.From}, {!f.To.IsZero(), when + " < ?", f.To},
	} {
		if condition.applies {
			query = query.Where(condition.sql, condition.arg)
		}
	}
	return query
}

// List reads a page of corrections, newest first, masked and without their data.
func (s *Service) List(ctx context.Context, filter Filter, request paging.Request) (paging.Page[models.Correction], error) {
	page, err := paging.ByID(filter.scope(s.DB.WithContext(ctx)), request, func(c models.Correction) int64 { return c.ID })
	s.maskAll(s.DB.WithContext(ctx), page.Items)
	return page, err
}

// CountPending counts the corrections that wait for a manager, among those that a filter picks.
func CountPending(ctx context.Context, db *gorm.DB, filter Filter) (paging.Count, error) {
	return paging.CountOf(filter.scope(db.WithContext(ctx)).Where("state = 'pending'"))
}

// Waiting finds the pending correction of a record by its key or its number. It gives 0 for none.
func (s *Service) Waiting(ctx context.Context, text string) (id int64, err error) {
	text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(models.Clean(text)), "#"))
	err = Filter{State: models.Pending}.scope(s.DB.WithContext(ctx)).Select("id").
		Where("kind <> 'edit' AND lower(?) IN (lower(ltrim(key, '#')), lower(ltrim(labels->>'number', '#')))", text).Limit(1).Scan(&id).Error
	return id, err
}

// Stake is the money that pending corrections are about, in one currency.
type Stake struct {
	Currency string
	Amount   decimal.Decimal
	Count    int64
}

// Stakes adds up the pending corrections that a filter picks.
func (s *Service) Stakes(ctx context.Context, filter Filter) (stakes []Stake, err error) {
	filter.State = models.Pending
	err = filter.scope(s.DB.WithContext(ctx)).Select("currency, sum(stake) AS amount, count(*) AS count").
		Where("stake IS NOT NULL").Group("currency").Order("count DESC, currency").Scan(&stakes).Error
	return stakes, err
}
