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

// Why a pasted event could not be sent.
const (
	PasteUnsigned   models.Code = "paste_unsigned" // detail
	ReceiverStopped models.Code = "receiver_stopped"
)

// SignPasted is Sign for the dashboard, whose errors a person reads.
func SignPasted(source *config.Source, base string, pasted Pasted) (Request, error) {
	request, err := Sign(source, base, pasted, time.Now())
	if err != nil {
		return request, models.Invalid(models.Because(PasteUnsigned, "detail", err.Error()))
	}
	return request, nil
}

// SendByHand stores an event that a manager has pasted as if its source had sent it. Unlike Accept,
// it is audited, and leaves no note that would pass for the sender's own doing.
func (r *Receiver) SendByHand(ctx context.Context, db *gorm.DB, by models.Actor, source *config.Source, base string, pasted Pasted, reason string) ([]Result, error) {
	if err := by.Need(models.Manager); err != nil {
		return nil, err
	}
	if strings.TrimSpace(reason) == "" {
		return nil, models.Invalid(models.Because(models.ReasonNeeded))
	}
	request, err := SignPasted(source, base, pasted)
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
