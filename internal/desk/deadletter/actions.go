// Package deadletter is what people do about dead letters.
package deadletter

import (
	"context"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/gateway/deliver"
	"relevo/internal/gateway/receive"
	"relevo/internal/ops/jobs"
	"relevo/models"
)

// Desk acts on dead letters for one person.
type Desk struct {
	DB     *gorm.DB
	Key    *secret.Key
	Config *config.Config
	By     models.Actor
}

// Replay sends a letter's event on its way again, through every guard that is
// not waived. Only a manager waives one, and must say why.
func (d Desk) Replay(ctx context.Context, id int64, reason string, waive deliver.Waivers) error {
	action := "replay"
	if waive != (deliver.Waivers{}) {
		if err := d.By.Need(models.Manager); err != nil {
			return err
		}
		if err := needReason(reason); err != nil {
			return err
		}
		action = "force"
		if waive.Doubt {
			action = "not_applied"
		}
	}
	return d.act(ctx, id, change{action, reason, models.LetterOpen, models.LetterReplayed}, func(tx *gorm.DB, letter *models.DeadLetter) error {
		if letter.DeliveryID != nil {
			return d.onParked(tx, letter, func(p *deliver.Parked) error { return p.Replay(waive) })
		}
		if letter.Cause == models.KeyConflict && !waive.Order {
			return models.Conflict(models.Because(models.LetterConflicts))
		}
		return receive.Again(tx, d.Config, d.Key, letter.EventID, letter.Cause == models.KeyConflict)
	})
}

// Resolve takes a person's word that the letter's step did happen. result is what
// later steps need to know of it.
func (d Desk) Resolve(ctx context.Context, id int64, reason string, result any) error {
	if err := needReason(reason); err != nil {
		return err
	}
	return d.act(ctx, id, change{"resolve", reason, models.LetterOpen, models.LetterResolved}, func(tx *gorm.DB, letter *models.DeadLetter) error {
		if letter.DeliveryID == nil {
			return models.Conflict(models.Because(models.NothingToResolve))
		}
		return d.onParked(tx, letter, func(p *deliver.Parked) error { return p.Resolve(result, d.By) })
	})
}

// Discard gives a letter up. Nothing is deleted.
func (d Desk) Discard(ctx context.Context, id int64, reason string) error {
	if err := needReason(reason); err != nil {
		return err
	}
	return d.act(ctx, id, change{"discard", reason, models.LetterOpen, models.LetterDiscarded}, func(tx *gorm.DB, letter *models.DeadLetter) error {
		return d.setState(tx, letter, models.Discarded)
	})
}

// Restore opens a discarded letter again.
func (d Desk) Restore(ctx context.Context, id int64, reason string) error {
	return d.act(ctx, id, change{"restore", reason, models.LetterDiscarded, models.LetterOpen}, func(tx *gorm.DB, letter *models.DeadLetter) error {
		return d.setState(tx, letter, models.Dead)
	})
}

func (d Desk) setState(tx *gorm.DB, letter *models.DeadLetter, state models.State) error {
	if letter.DeliveryID == nil {
		return tx.Model(&models.Event{ID: letter.EventID}).Update("state", state).Error
	}
	return d.onParked(tx, letter, func(p *deliver.Parked) error { return p.Become(state) })
}

func (d Desk) onParked(tx *gorm.DB, letter *models.DeadLetter, do func(*deliver.Parked) error) error {
	parked, err := deliver.LoadParked(tx, d.Config, d.Key, letter)
	if err != nil {
		return err
	}
	return do(parked)
}

func needReason(reason string) error {
	if strings.TrimSpace(reason) == "" {
		return models.Invalid(models.Because(models.ReasonNeeded))
	}
	return nil
}

// change is an action that takes a letter from one state to another.
type change struct {
	action, reason string
	from, to       models.LetterState
}

// act reads the letter under its entity's lock, so of any number of clicks one
// finds it in the state that it needs.
func (d Desk) act(ctx context.Context, id int64, c change, do func(*gorm.DB, *models.DeadLetter) error) error {
	if err := d.By.Need(models.Support); err != nil {
		return err
	}
	return d.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		letter, err := lock(tx, id)
		if err != nil {
			return err
		}
		if letter.State != c.from {
			return models.Conflict(models.Because(models.LetterClosed, "state", string(letter.State)))
		}
		err = tx.Exec(`
			UPDATE dead_letters SET state = @state, closed_at = CASE WHEN @state <> 'open' THEN now() END,
				superseded = superseded AND @state IN ('open', 'discarded') WHERE id = @id`, map[string]any{"state": c.to, "id": id}).Error
		if err != nil {
			return err
		}
		if err := do(tx, letter); err != nil {
			return err
		}
		if err := followCorrections(tx, letter); err != nil {
			return err
		}
		return audit.Record(tx, d.By, models.AuditRecord{
			Action: "dead_letter." + c.action, Subject: strconv.FormatInt(id, 10), EntityKey: &letter.EntityKey, Reason: c.reason,
		})
	})
}

// followCorrections starts the jobs of the corrections that a letter's change bears on:
// the one that its delivery carries out, and an edit that waits for approval.
func followCorrections(tx *gorm.DB, letter *models.DeadLetter) error {
	var affected []jobs.Correction
	err := tx.Raw(`
		SELECT id, reconciliation FROM corrections WHERE id = (SELECT correction_id FROM deliveries WHERE id = ?)
		UNION SELECT id, reconciliation FROM corrections WHERE reconciliation = '' AND key_hash = ? AND state = 'pending'`,
		letter.DeliveryID, models.Hash(strconv.FormatInt(letter.ID, 10))).Scan(&affected).Error
	if err != nil {
		return err
	}
	for _, job := range affected {
		if err := jobs.Insert(tx, job); err != nil {
			return err
		}
	}
	return nil
}

func lock(tx *gorm.DB, id int64) (*models.DeadLetter, error) {
	var found []models.DeadLetter
	if err := tx.Select("entity_key").Where("id = ?", id).Find(&found).Error; err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, models.NotFound()
	}
	if err := deliver.LockEntities(tx, found[0].EntityKey); err != nil {
		return nil, err
	}
	var letter models.DeadLetter
	err := tx.Where("id = ?", id).Take(&letter).Error
	return &letter, err
}
