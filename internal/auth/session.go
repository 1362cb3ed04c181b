package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"net/netip"
	"time"

	"gorm.io/gorm"

	"relevo/internal/audit"
	"relevo/internal/secret"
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
func SignIn(ctx context.Context, db *gorm.DB, key *secret.Key, email, password string, from netip.Addr) (Session, error) {
	db, email = db.WithContext(ctx), normalEmail(email)
	limits := guessLimits(key, email, from)
	if err := chargeGuess(db, limits); err != nil {
		return "", err
	}
	user, err := findUser(db.Where("email = ?", email), nil)
	if err != nil {
		return "", err
	}
	matches, err := passwordMatches(ctx, password, cmp.Or(user.PasswordHash, decoyHash))
	if err != nil {
		return "", err
	}
	if !matches || user.Disabled {
		return "", ErrWrongPassword
	}
	if err := refundGuess(db, limits); err != nil {
		return "", err
	}

	session := Session(rand.Text())
	return session, db.Transaction(func(tx *gorm.DB) error { return startSession(tx, session, user) })
}

func startSession(tx *gorm.DB, session Session, user models.User) error {
	if err := tx.Exec("DELETE FROM sessions WHERE user_id = ? AND expires_at < now()", user.ID).Error; err != nil {
		return err
	}
	// The user may have been disabled, or the password changed, while it was being checked.
	started := tx.Exec(`
		WITH still AS (UPDATE users SET signed_in_at = now() WHERE id = ? AND password_hash = ? AND NOT disabled RETURNING id)
		INSERT INTO sessions (user_id, hash, expires_at) SELECT id, ?, now() + make_interval(secs => ?) FROM still`,
		user.ID, user.PasswordHash, session.hash(), sessionLife.Seconds())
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
	user, err := findUser(db.WithContext(ctx).
		Where("NOT disabled AND id = (SELECT user_id FROM sessions WHERE hash = ? AND expires_at > now())", session.hash()), ErrSignedOut)
	return user.Actor(), err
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
