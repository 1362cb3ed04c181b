package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/models"
)

// sessionLife covers a working day. Use does not extend it, since an open page
// refreshes itself for ever.
const sessionLife = 12 * time.Hour

// The ways in which a browser fails to say who it is.
var (
	ErrWrongPassword = models.Forbidden(models.Because(models.PasswordWrong))
	ErrSignedOut     = models.Forbidden(models.Because(models.SignInNeeded))
)

// Session is the secret that a signed-in browser holds.
type Session string

// CSRF is the value that proves a form came from a page of this session.
func (s Session) CSRF() string {
	return base64.RawURLEncoding.EncodeToString(models.Hash("csrf " + string(s)))
}

// Sent reports whether a form's CSRF value is this session's.
func (s Session) Sent(csrf string) bool {
	return subtle.ConstantTimeCompare([]byte(csrf), []byte(s.CSRF())) == 1
}

func (s Session) hash() []byte { return models.Hash(string(s)) }

// SignIn trades a password for a session.
func SignIn(ctx context.Context, db *gorm.DB, throttle Throttle, email, password string) (Session, error) {
	db, email = db.WithContext(ctx), normalEmail(email)
	user, err := findUser(db.Where("email = ?", email), nil)
	if err != nil {
		return "", err
	}
	if err := throttle.try(db, email, user, func() error { return checkPassword(ctx, user, password, ErrWrongPassword) }); err != nil {
		return "", err
	}

	var makers models.Makers
	if user.MakersUntil != nil && time.Now().Before(*user.MakersUntil) {
		makers = user.PasswordMakers
	}
	session := Session(rand.Text())
	return session, db.Transaction(func(tx *gorm.DB) error { return startSession(tx, session, user, makers) })
}

func checkPassword(ctx context.Context, user models.User, password string, wrong error) error {
	matches, err := passwordMatches(ctx, password, cmp.Or(user.PasswordHash, decoyHash))
	if err == nil && (!matches || user.Disabled) {
		return wrong
	}
	return err
}

func startSession(tx *gorm.DB, session Session, user models.User, makers models.Makers) error {
	if err := tx.Exec("DELETE FROM sessions WHERE user_id = ? AND expires_at < now()", user.ID).Error; err != nil {
		return err
	}
	// The user may have been disabled, or the password changed, while it was being checked.
	started := tx.Exec(`
		WITH still AS (UPDATE users SET signed_in_at = now() WHERE id = ? AND password_hash = ? AND NOT disabled RETURNING id)
		INSERT INTO sessions (user_id, hash, makers, expires_at) SELECT id, ?, ?::jsonb, now() + make_interval(secs => ?) FROM still`,
		user.ID, user.PasswordHash, session.hash(), makers, sessionLife.Seconds())
	if started.RowsAffected == 0 {
		return cmp.Or(started.Error, ErrWrongPassword)
	}
	return audit.Record(tx, user.Actor(), models.AuditRecord{Action: "user.sign_in", Subject: user.Email})
}

// BySession is who holds a session.
func BySession(ctx context.Context, db *gorm.DB, session Session) (models.Actor, error) {
	if session == "" {
		return models.Actor{}, ErrSignedOut
	}
	return findActor(db.WithContext(ctx).Raw(`
		SELECT email, role, makers FROM sessions JOIN users ON users.id = user_id
		WHERE hash = ? AND expires_at > now() AND NOT disabled`, session.hash()), ErrSignedOut)
}

// SignOut ends a session.
func SignOut(ctx context.Context, db *gorm.DB, by models.Actor, session Session) error {
	return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if err := tx.Exec("DELETE FROM sessions WHERE hash = ?", session.hash()).Error; err != nil {
			return err
		}
		return audit.Record(tx, by, models.AuditRecord{Action: "user.sign_out", Subject: by.Name})
	})
}
