package receive

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/config"
	"relevo/models"
)

// Why a person's draft could not be sent.
const (
	DraftUnsigned   models.Code = "draft_unsigned" // detail
	ReceiverStopped models.Code = "receiver_stopped"
)

// SignDraft is Sign for the dashboard, whose errors a person reads.
func SignDraft(source *config.Source, base string, draft Draft) (Request, error) {
	request, err := Sign(source, base, draft, time.Now())
	if err != nil {
		return request, models.Invalid(models.Because(DraftUnsigned, "detail", err.Error()))
	}
	return request, nil
}

// SendByHand stores a manager's draft as if its source had sent it. Unlike Accept,
// it is audited, and leaves no note that would pass for the sender's own doing.
func (r *Receiver) SendByHand(ctx context.Context, db *gorm.DB, by models.Actor, source *config.Source, base string, draft Draft, reason string) ([]Result, error) {
	if err := by.Need(models.Manager); err != nil {
		return nil, err
	}
	if strings.TrimSpace(reason) == "" {
		return nil, models.Invalid(models.Because(models.ReasonNeeded))
	}
	request, err := SignDraft(source, base, draft)
	if err != nil {
		return nil, err
	}
	reading, rejection := Read(source, request, time.Now())
	if rejection != nil {
		return nil, models.Invalid(rejection.Reason)
	}

	var results []Result
	err = db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		var stopped int64
		if err := tx.Model(&models.Pause{}).Where("kind = 'receiver'").Count(&stopped).Error; err != nil {
			return err
		}
		if stopped > 0 {
			return models.Conflict(models.Because(ReceiverStopped))
		}
		if err := store(tx, r.key, reading.Arrivals); err != nil {
			return err
		}
		for _, a := range reading.Arrivals {
			results = append(results, a.result)
			record := models.AuditRecord{Action: "event.send", Subject: a.result.ID.String(), EntityKey: &a.Event.EntityKey, Reason: reason}
			if err := audit.Record(tx, by, record); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	r.receipt(ctx, source, reading.Arrivals) // logs them
	return results, nil
}
