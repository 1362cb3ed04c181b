package deadletter

import (
	"context"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/models"
)

// NoteAction marks the audit records that are notes.
const NoteAction = "dead_letter.note"

const maxOwner = 200

// CheckOwner gives an owner's name as it is stored.
func CheckOwner(owner string) (string, error) {
	owner = strings.TrimSpace(owner)
	if owner == "" || len(owner) > maxOwner {
		return "", models.Invalid(models.Because(models.OwnerNeeded))
	}
	if strings.Contains(owner, "@") {
		owner = strings.ToLower(owner) // as users are, so that "mine" finds it
	}
	return models.Clean(owner), nil
}

// Assign makes an open letter someone's to deal with.
func (d Desk) Assign(ctx context.Context, id int64, owner, reason string) error {
	owner, err := CheckOwner(owner)
	if err != nil {
		return err
	}
	record := models.AuditRecord{Action: "dead_letter.assign", Subject: strconv.FormatInt(id, 10) + assignedTo + owner, Reason: reason}
	return d.annotate(ctx, id, record, func(tx *gorm.DB, letter *models.DeadLetter) error {
		if letter.State != models.LetterOpen {
			return models.Conflict(models.Because(models.LetterClosed, "state", string(letter.State)))
		}
		return tx.Exec(`UPDATE dead_letters SET owner = ? WHERE id = ?`, owner, id).Error
	})
}

const assignedTo = " → "

// Assignee is the new owner in the audit record of an assignment.
func Assignee(record models.AuditRecord) string {
	_, owner, _ := strings.Cut(record.Subject, assignedTo)
	return owner
}

// Note leaves a word for whoever reads the letter next. It is kept as an audit record.
func (d Desk) Note(ctx context.Context, id int64, text string) error {
	text = strings.TrimSpace(text)
	if text == "" {
		return models.Invalid(models.Because(models.NoteEmpty))
	}
	record := models.AuditRecord{Action: NoteAction, Subject: strconv.FormatInt(id, 10), Reason: text}
	return d.annotate(ctx, id, record, func(*gorm.DB, *models.DeadLetter) error { return nil })
}

// annotate is an action that leaves a letter in its state.
func (d Desk) annotate(ctx context.Context, id int64, record models.AuditRecord, do func(*gorm.DB, *models.DeadLetter) error) error {
	if err := d.By.Need(models.Support); err != nil {
		return err
	}
	return d.DB.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		letter, err := lock(tx, id)
		if err != nil {
			return err
		}
		if err := do(tx, letter); err != nil {
			return err
		}
		record.EntityKey = &letter.EntityKey
		return audit.Record(tx, d.By, record)
	})
}

// Colleagues lists users, for a form to offer as owners.
func Colleagues(ctx context.Context, db *gorm.DB) (emails []string, err error) {
	err = db.WithContext(ctx).Table("users").Order("email").Limit(200).Pluck("email", &emails).Error
	return emails, err
}
