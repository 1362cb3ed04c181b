package deadletter

import (
	"context"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/config"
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

// OwnerUnknown is why a form's owner is refused.
const OwnerUnknown models.Code = "owner_unknown" // owner

// Owners lists those whom a form offers as owners: the users, and whoever the config names.
func Owners(ctx context.Context, db *gorm.DB, cfg *config.Config) (owners []string, err error) {
	err = db.WithContext(ctx).Table("users").Where("NOT disabled").Pluck("email", &owners).Error
	return slices.Compact(slices.Sorted(slices.Values(append(owners, cfg.Owners()...)))), err
}

// CheckOffered refuses an owner whom no form offers, in whose list nobody would look.
func CheckOffered(ctx context.Context, db *gorm.DB, cfg *config.Config, typed string) error {
	owner, err := CheckOwner(typed)
	if err != nil {
		return err
	}
	owners, err := Owners(ctx, db, cfg)
	if err == nil && !slices.ContainsFunc(owners, func(offered string) bool { return strings.EqualFold(offered, owner) }) {
		return models.Invalid(models.Because(OwnerUnknown, "owner", owner))
	}
	return err
}

// OwnersInUse adds to Owners those of the latest open letters, whom the API may have named.
func OwnersInUse(ctx context.Context, db *gorm.DB, cfg *config.Config) ([]string, error) {
	var inUse []string
	owners, err := Owners(ctx, db, cfg)
	if err == nil {
		err = db.WithContext(ctx).Raw(`SELECT DISTINCT owner FROM (SELECT owner FROM dead_letters WHERE state = 'open' ORDER BY id DESC LIMIT 5000) AS latest`).Scan(&inUse).Error
	}
	return slices.Compact(slices.Sorted(slices.Values(append(owners, inUse...)))), err
}

// OwnerTag stands for an owner in a filter, which keeps their e-mail address out of the URL.
func OwnerTag(owner string) string {
	return ownerTagMark + hex.EncodeToString(models.Hash(strings.ToLower(owner))[:6])
}

const ownerTagMark = "~"
