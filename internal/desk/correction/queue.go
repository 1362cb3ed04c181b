package correction

import (
	"context"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
	"gorm.io/gorm"

	"relevo/internal/db/paging"
	"relevo/models"
)

// shownOfEach keeps a reconciliation with many corrections from burying the next.
const shownOfEach = 20

// Group is the pending corrections of one reconciliation, or the edits.
type Group struct {
	Reconciliation string
	Count          int64
	Page           paging.Page[models.Correction] `gorm:"-"`
}

// Queue reads what waits for a manager. The group with the largest amount comes first, and
// so does that amount within it. Only a group that is alone has more pages.
func (s *Service) Queue(ctx context.Context, filter Filter, request paging.Request) (groups []Group, err error) {
	db := s.DB.WithContext(ctx)
	filter.State = models.Pending
	err = filter.scope(db).Select("reconciliation, count(*) AS count").Group("reconciliation").Order("max(stake) DESC NULLS LAST, reconciliation").Scan(&groups).Error
	if len(groups) > 1 {
		request = paging.Request{Limit: min(request.Limit, shownOfEach)}
	}
	for i := 0; i < len(groups) && err == nil; i++ {
		groups[i].Page, err = byStake(filter.scope(db).Where("reconciliation = ?", groups[i].Reconciliation), request)
		s.maskAll(db, groups[i].Page.Items)
	}
	return groups, err
}

func byStake(query *gorm.DB, request paging.Request) (paging.Page[models.Correction], error) {
	if request.Cursor != "" {
		stakeText, idText, _ := strings.Cut(request.Cursor, "_")
		stake, stakeErr := decimal.NewFromString(stakeText)
		id, idErr := strconv.ParseInt(idText, 10, 64)
		if stakeErr != nil || idErr != nil || strings.ContainsAny(stakeText, "eE") {
			return paging.Page[models.Correction]{}, paging.Invalid("cursor")
		}
		query = query.Where("(coalesce(stake, 0), id) < (?::numeric, ?)", stake, id)
	}
	return paging.Find(query.Order("coalesce(stake, 0) DESC, id DESC"), request.Limit, func(last models.Correction) string {
		return last.Stake.Decimal.String() + "_" + strconv.FormatInt(last.ID, 10)
	})
}
