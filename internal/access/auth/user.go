// Package auth knows who may use Relevo: users, their sessions and their API tokens.
package auth

import (
	"context"
	"net/mail"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"relevo/internal/access/audit"
	"relevo/models"
)

// MinPassword is the fewest characters that a password may have.
const MinPassword = 8

const maxEmail = 254

// AddUser makes a user. Only an admin may.
func AddUser(ctx context.Context, db *gorm.DB, by models.Actor, email, password string, role models.Role) error {
	if err := by.Need(models.Admin); err != nil {
		return err
	}
	user, err := newUser(ctx, email, password, role)
	if err != nil {
		return err
	}
	return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error { return insertUser(tx, by, &user) })
}

// newUser does the slow hashing, so it comes before any transaction.
func newUser(ctx context.Context, email, password string, role models.Role) (models.User, error) {
	user := models.User{Email: normalEmail(email), Role: role}
	err := checkUser(user)
	if err == nil {
		user.PasswordHash, err = hashNewPassword(ctx, password)
	}
	return user, err
}

func checkUser(user models.User) error {
	switch address, err := mail.ParseAddress(user.Email); {
	case err != nil || address.Address != user.Email || len(user.Email) > maxEmail:
		return models.Invalid(models.Because(models.EmailInvalid))
	case !slices.Contains(models.Roles, user.Role):
		return models.Invalid(models.Because(models.RoleUnknown))
	}
	return nil
}

func hashNewPassword(ctx context.Context, password string) (string, error) {
	if utf8.RuneCountInString(password) < MinPassword {
		return "", models.Invalid(models.Because(models.PasswordShort, "least", strconv.Itoa(MinPassword)))
	}
	return hashPassword(ctx, password)
}

// Find gives the user with an address. Only an admin may look up another.
func Find(ctx context.Context, db *gorm.DB, by models.Actor, email string) (models.User, error) {
	email = normalEmail(email)
	if err := selfOrAdmin(by, email); err != nil {
		return models.User{}, err
	}
	return findUser(db.WithContext(ctx).Where("email = ?", email), models.Invalid(models.Because(models.UserUnknown)))
}

func insertUser(tx *gorm.DB, by models.Actor, user *models.User) error {
	insert := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(user)
	if insert.Error != nil {
		return insert.Error
	}
	if insert.RowsAffected == 0 {
		return models.Conflict(models.Because(models.UserExists))
	}
	return audit.Record(tx, by, models.AuditRecord{Action: "user.add", Subject: user.Email + " (" + string(user.Role) + ")"})
}

// findUser runs a query for one user, and returns absent if there is none.
func findUser(query *gorm.DB, absent error) (models.User, error) {
	var user models.User
	if err := query.Limit(1).Find(&user).Error; err != nil {
		return user, err
	}
	if user.ID == 0 {
		return user, absent
	}
	return user, nil
}

// findActor runs a query for the holder of a credential, and returns absent if there is none.
func findActor(query *gorm.DB, absent error) (models.Actor, error) {
	var holder struct {
		Email  string
		Role   models.Role
		Makers models.Makers
	}
	if err := query.Scan(&holder).Error; err != nil {
		return models.Actor{}, err
	}
	if holder.Email == "" {
		return models.Actor{}, absent
	}
	return models.Actor{Name: holder.Email, Role: holder.Role, IsUser: true, Makers: holder.Makers}, nil
}

func normalEmail(email string) string { return models.Clean(strings.ToLower(strings.TrimSpace(email))) }
