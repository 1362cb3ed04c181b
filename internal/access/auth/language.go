package auth

import (
	"context"

	"gorm.io/gorm"
)

// NoteLanguage keeps the language of a session's user, for mail. One that they
// have chosen replaces the stored one; their browser's only stands in for none.
func NoteLanguage(ctx context.Context, db *gorm.DB, session Session, chosen, browsers string) error {
	if session == "" || chosen+browsers == "" {
		return nil
	}
	return db.WithContext(ctx).Exec(`
		UPDATE users SET language = coalesce(nullif(?, ''), nullif(language, ''), ?)
		WHERE id = (SELECT user_id FROM sessions WHERE hash = ? AND expires_at > now())`, chosen, browsers, session.hash()).Error
}

// LanguageOf is that of the user with an address. It is empty if there is none, or it is not known.
func LanguageOf(db *gorm.DB, email string) (language string, err error) {
	err = db.Raw(`SELECT language FROM users WHERE email = ?`, normalEmail(email)).Scan(&language).Error
	return language, err
}
