package auth

import (
	"context"
	"crypto/rand"

	"gorm.io/gorm"

	"relevo/models"
)

var errSetupClosed = &models.Refusal{Kind: models.KindNotFound, Reason: models.Because(models.SetupClosed)}

// SetupToken makes the secret of a link that creates the first admin. The link
// lasts a day, or until there is a user; from then on the token is "".
func SetupToken(ctx context.Context, db *gorm.DB) (string, error) {
	token := rand.Text()
	insert := db.WithContext(ctx).Exec(`
		INSERT INTO setup_tokens (hash, expires_at)
		SELECT ?, now() + interval '1 day' WHERE NOT EXISTS (SELECT FROM users)`, models.Hash(token))
	if insert.RowsAffected == 0 {
		return "", insert.Error
	}
	return token, nil
}

// HasUsers reports whether anyone can sign in yet.
func HasUsers(ctx context.Context, db *gorm.DB) (has bool, err error) {
	err = db.WithContext(ctx).Raw("SELECT EXISTS (SELECT FROM users)").Scan(&has).Error
	return has, err
}

// CheckSetup refuses a link that is wrong, old or used.
func CheckSetup(ctx context.Context, db *gorm.DB, token string) error {
	var open bool
	err := db.WithContext(ctx).Raw(`
		SELECT EXISTS (SELECT FROM setup_tokens WHERE hash = ? AND expires_at > now())
		   AND NOT EXISTS (SELECT FROM users)`, models.Hash(token)).Scan(&open).Error
	if err == nil && !open {
		return errSetupClosed
	}
	return err
}

// SetUp creates the first admin, and signs them in.
func SetUp(ctx context.Context, db *gorm.DB, token, email, password string) (Session, error) {
	if err := CheckSetup(ctx, db, token); err != nil { // so that a stranger costs no hash
		return "", err
	}
	admin, err := newUser(ctx, email, password, models.Admin)
	if err != nil {
		return "", err
	}
	session := Session(rand.Text())
	return session, db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		// Each node prints its own link, and only one of them may be used.
		if err := tx.Exec("LOCK users IN EXCLUSIVE MODE").Error; err != nil {
			return err
		}
		if err := CheckSetup(ctx, tx, token); err != nil {
			return err
		}
		if err := tx.Exec("DELETE FROM setup_tokens").Error; err != nil {
			return err
		}
		if err := insertUser(tx, admin.Actor(), &admin); err != nil {
			return err
		}
		return startSession(tx, session, admin, nil)
	})
}
