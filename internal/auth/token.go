package auth

import (
	"context"
	"crypto/rand"

	"gorm.io/gorm"

	"relevo/internal/audit"
	"relevo/models"
)

// tokenPrefix lets people and secret scanners recognise a leaked token.
const tokenPrefix = "rlv_"

// ErrBadToken refuses an API call whose token is missing or unknown.
var ErrBadToken = models.Forbidden(models.Because(models.TokenNeeded))

// CreateToken makes an API token with a user's role. Users may make their own,
// and an admin anyone's. It cannot be read again later.
func CreateToken(ctx context.Context, db *gorm.DB, by models.Actor, email string) (string, error) {
	email = normalEmail(email)
	if by.Name != email {
		if err := by.Need(models.Admin); err != nil {
			return "", err
		}
	}
	token := tokenPrefix + rand.Text()
	err := db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		user, err := findUser(tx.Where("email = ?", email), models.Invalid(models.Because(models.UserUnknown)))
		if err != nil {
			return err
		}
		if err := tx.Create(&models.APIToken{Hash: models.Hash(token), UserID: user.ID}).Error; err != nil {
			return err
		}
		return audit.Record(tx, by, models.AuditRecord{Action: "token.create", Subject: email})
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

// ByToken is whose API token this is.
func ByToken(ctx context.Context, db *gorm.DB, token string) (models.Actor, error) {
	if token == "" {
		return models.Actor{}, ErrBadToken
	}
	user, err := findUser(db.WithContext(ctx).
		Where("id = (SELECT user_id FROM api_tokens WHERE hash = ?)", models.Hash(token)), ErrBadToken)
	return user.Actor(), err
}
