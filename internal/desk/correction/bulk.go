package correction

import (
	"context"
	"errors"

	"relevo/internal/db/paging"
	"relevo/models"
)

// Tally is what came of deciding on several corrections.
type Tally struct {
	Decided int
	Signed  int // approved, and waiting for another manager
	Left    []Left
}

// Left is a correction that stayed as it was, masked.
type Left struct {
	models.Correction
	Why *models.Reason
}

// DecideAll approves or rejects each correction on its own, at most a page of them.
func (s *Service) DecideAll(ctx context.Context, by models.Actor, approve bool, decisions []Decision) (tally Tally, err error) {
	decide := s.Reject
	if approve {
		decide = s.Approve
	}
	var ids []int64
	refused := map[int64]*models.Reason{}
	for _, d := range decisions {
		ids = append(ids, d.ID)
		err := decide(ctx, by, d)
		if refusal, ok := errors.AsType[*models.Refusal](err); ok && !refusal.Reason.Has(models.RoleNeeded, models.ReasonNeeded) {
			refused[d.ID] = refusal.Reason
		} else if err != nil {
			return tally, err
		}
	}
	after, err := s.List(ctx, Filter{IDs: ids}, paging.Request{Limit: paging.MaxLimit})
	for _, c := range after.Items {
		switch why := refused[c.ID]; {
		case why != nil:
			tally.Left = append(tally.Left, Left{c, why})
		case c.State == models.Pending:
			tally.Signed++
		default:
			tally.Decided++
		}
	}
	return tally, err
}
