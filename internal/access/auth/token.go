package auth

import (
	"context"
	"crypto/rand"
	"strings"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/internal/db/postgres"
	"relevo/models"
)

// tokenPrefix lets people and secret scanners recognise a leaked token.
const tokenPrefix = "rlv_"

// ErrBadToken refuses an API call whose token is missing or unknown.
var ErrBadToken = models.Forbidden(models.Because(models.TokenNeeded))

// CreateToken makes an API token with no name.
func CreateToken(ctx context.Context, db *gorm.DB, by models.Actor, email string) (string, error) {
	return CreateNamedToken(ctx, db, by, email, "")
}

// CreateNamedToken makes an API token with a user's role. Users may make their
// own, and an admin anyone's. It cannot be read again later.
func CreateNamedToken(ctx context.Context, db *gorm.DB, by models.Actor, email, name string) (string, error) {
	text := tokenPrefix + rand.Text()
	err := db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		user, err := Find(ctx, tx, by, email)
		if err != nil {
			return err
		}
		if user.Disabled {
			return errDisabled
		}
		token := models.APIToken{
			Hash: models.Hash(text), UserID: user.ID, Name: models.Clip(strings.TrimSpace(name), 100), Ending: text[len(text)-4:],
			Makers: by.MakersFor(user.Email),
		}
		if err := tx.Create(&token).Error; err != nil {
			return err
		}
		return audit.Record(tx, by, models.AuditRecord{Action: "token.create", Subject: user.Email, Reason: token.Name})
	})
	if err != nil {
		return "", err
	}
	return text, nil
}

// ByToken is whose API token this is.
func ByToken(ctx context.Context, db *gorm.DB, token string) (models.Actor, error) {
	if token == "" {
		return models.Actor{}, ErrBadToken
	}
	const note = `WITH noted AS (
		UPDATE api_tokens SET used_at = now() WHERE hash = @hash AND (used_at IS NULL OR used_at < now() - interval '1 minute')) `
	const find = `SELECT email, role, makers FROM api_tokens JOIN users ON users.id = user_id WHERE hash = @hash AND NOT disabled`
	args := map[string]any{"hash": models.Hash(token)}
	actor, err := findActor(db.WithContext(ctx).Raw(note+find, args), ErrBadToken)
	if postgres.RefusesWrites(err) { // the API and the metrics are wanted most when the disk is full
		return findActor(db.WithContext(ctx).Raw(find, args), ErrBadToken)
	}
	return actor, err
}

// Tokens lists a user's tokens, for that user or an admin.
func Tokens(ctx context.Context, db *gorm.DB, by models.Actor, user models.User) (tokens []models.APIToken, err error) {
	if err := selfOrAdmin(by, user.Email); err != nil {
		return nil, err
	}
	err = db.WithContext(ctx).Omit("hash").Where("user_id = ?", user.ID).Order("id").Find(&tokens).Error
	return tokens, err
}

// RevokeToken ends a token at once.
func RevokeToken(ctx context.Context, db *gorm.DB, by models.Actor, id int64) error {
	return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		var revoked struct{ Email, Name string }
		err := tx.Raw(`DELETE FROM api_tokens USING users WHERE api_tokens.id = ? AND users.id = user_id RETURNING email, name`, id).Scan(&revoked).Error
		if err != nil {
			return err
		}
		if revoked.Email == "" {
			return models.NotFound()
		}
		if err := selfOrAdmin(by, revoked.Email); err != nil {
			return err
		}
		return audit.Record(tx, by, models.AuditRecord{Action: "token.revoke", Subject: revoked.Email, Reason: revoked.Name})
	})
}

func selfOrAdmin(by models.Actor, email string) error {
	if by.Name == email {
		return nil
	}
	return by.Need(models.Admin)
}
