package poll

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/config"
	"relevo/models"
)

// Why a pass was not started, or not cancelled.
const (
	IntervalWrong models.Code = "poll_interval_wrong"
	Undated       models.Code = "poll_undated"
	PastUnderWay  models.Code = "poll_past_under_way"
	Ended         models.Code = "poll_ended"
)

// Order is what a person asks a poll to read.
type Order struct {
	Kind     models.PassKind
	From, To time.Time // of the past; To is now if it is zero
}

// Role is who may give the order. Reading the past may send a great deal.
func (o Order) Role() models.Role {
	if o.Kind == models.PassPast {
		return models.Manager
	}
	return models.Support
}

// PastObstacle is why a source's past can't be read, if it can't.
func PastObstacle(source *config.Source) *models.Reason {
	if source.Poll.UpdatedAt == nil && !source.Poll.List.SendsFrom {
		return models.Because(Undated)
	}
	return nil
}

// Start adds a pass. One that reads changes comes after any that has begun, so it sees all that changed before it was asked for.
func (s *Service) Start(ctx context.Context, by models.Actor, name string, order Order) (*models.Pass, error) {
	if err := by.Need(order.Role()); err != nil {
		return nil, err
	}
	source := s.Config().Sources[name]
	if source == nil || source.Poll == nil {
		return nil, models.NotFound()
	}
	pass := &models.Pass{Kind: order.Kind, State: models.PassRunning, StartedBy: by.Name}
	return pass, s.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		poll, running, err := lock(tx, source)
		if err != nil {
			return err
		}
		now, err := models.Now(tx)
		if err != nil {
			return err
		}
		pass.PollID, pass.StartedAt, pass.SavedAt = poll.ID, now, now
		if err := setInterval(pass, source, order); err != nil {
			return err
		}
		if err := add(tx, pass, running); err != nil {
			return err
		}
		if err := wake(tx, source, poll, running); err != nil {
			return err
		}
		return record(tx, by, "source.poll_"+string(order.Kind), name, pass)
	})
}

func setInterval(pass *models.Pass, source *config.Source, order Order) error {
	if readsChanges(pass) {
		return nil
	}
	if why := PastObstacle(source); why != nil {
		return models.Invalid(why)
	}
	if order.To.IsZero() {
		order.To = pass.StartedAt
	}
	if order.From.IsZero() || order.To.Before(order.From) {
		return models.Invalid(models.Because(IntervalWrong))
	}
	pass.From, pass.To = &order.From, &order.To
	return nil
}

// add keeps the passes that wait from piling up.
func add(tx *gorm.DB, pass *models.Pass, running []*models.Pass) error {
	at := slices.IndexFunc(running, func(other *models.Pass) bool {
		return other.Kind == pass.Kind && (!readsChanges(other) || other.Progress.Rules == "")
	})
	switch {
	case at < 0:
	case pass.Kind == models.PassPast:
		return models.Conflict(models.Because(PastUnderWay))
	case pass.Kind == models.PassPreview:
		if err := cancel(tx.Where("id = ?", running[at].ID)).Error; err != nil {
			return err
		}
	default: // it has yet to begin
		*pass = *running[at]
		return nil
	}
	return tx.Create(pass).Error
}

// Cancel stops a pass. The events that it has stored go on, and the poll's place stays where it was.
func (s *Service) Cancel(ctx context.Context, by models.Actor, id int64) error {
	if err := by.Need(models.Support); err != nil {
		return err
	}
	pass, err := s.Pass(ctx, id)
	if err != nil {
		return err
	}
	return s.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		// Or a pass whose time had come would begin again at once.
		if source := s.Config().Sources[pass.Source]; readsChanges(&pass.Pass) && source != nil && source.Poll != nil {
			err := tx.Exec(`UPDATE polls SET due_at = ?, revision = revision + 1 WHERE id = ?`, source.Poll.Next(time.Now().In(source.Timezone)), pass.PollID).Error
			if err != nil {
				return err
			}
		}
		switch cancelled := cancel(tx.Where("id = ?", id)); {
		case cancelled.Error != nil:
			return cancelled.Error
		case cancelled.RowsAffected == 0:
			return models.Conflict(models.Because(Ended))
		}
		return record(tx, by, "source.poll_cancel", pass.Source, &pass.Pass)
	})
}

func cancel(passes *gorm.DB) *gorm.DB {
	return passes.Model(&models.Pass{}).Where("state = 'running'").Updates(map[string]any{
		"state": models.PassCancelled, "finished_at": gorm.Expr("now()"), "progress": gorm.Expr(`progress #- '{listing,cursor}'`),
	})
}

func record(tx *gorm.DB, by models.Actor, action, source string, pass *models.Pass) error {
	if !readsChanges(pass) {
		source += " " + pass.From.UTC().Format(time.RFC3339) + "/" + pass.To.UTC().Format(time.RFC3339)
	}
	return audit.Record(tx, by, models.AuditRecord{Action: action, Subject: source})
}
