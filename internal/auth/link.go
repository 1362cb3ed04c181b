package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/netip"
	"strings"
	"time"

	"gorm.io/gorm"

	"relevo/internal/audit"
	"relevo/internal/secret"
	"relevo/models"
)

// Why a password was not set.
const (
	LinkClosed       models.Code = "link_closed"
	OldPasswordWrong models.Code = "old_password_wrong"
)

// LinkLife is how long an invitation or a reset can be used.
const LinkLife = 3 * 24 * time.Hour

const linkPrefix = "u-"

var errLinkClosed = &models.Refusal{Kind: models.KindNotFound, Reason: models.Because(LinkClosed)}

// IsLink tells the token of an invitation or a reset from that of the first admin.
func IsLink(token string) bool { return strings.HasPrefix(token, linkPrefix) }

// Invite makes a user with no password, and the token of the link at which they choose one.
func Invite(ctx context.Context, db *gorm.DB, by models.Actor, email string, role models.Role) (user models.User, token string, err error) {
	user = models.User{Email: normalEmail(email), Role: role, Invited: true}
	if err := cmp.Or(by.Need(models.Admin), checkUser(user)); err != nil {
		return user, "", err
	}
	err = db.WithContext(ctx).Transaction(func(tx *gorm.DB) (err error) {
		if err = insertUser(tx, by, &user); err == nil {
			token, err = newLink(tx, user)
		}
		return err
	})
	return user, token, err
}

// Reset makes the token of a link at which a user chooses a new password. The
// old one works until then; to shut someone out, Disable them.
func Reset(ctx context.Context, db *gorm.DB, by models.Actor, id int64) (token string, err error) {
	err = change(ctx, db, by, id, false, func(tx *gorm.DB, user models.User) (err error) {
		if user.Disabled {
			return errDisabled
		}
		token, err = newLink(tx, user)
		return cmp.Or(err, audit.Record(tx, by, models.AuditRecord{Action: "user.reset", Subject: user.Email}))
	})
	return token, err
}

func newLink(tx *gorm.DB, user models.User) (string, error) {
	token := linkPrefix + rand.Text()
	return token, tx.Exec(`
		INSERT INTO password_links (user_id, hash, expires_at) VALUES (?, ?, now() + make_interval(secs => ?))
		ON CONFLICT (user_id) DO UPDATE SET hash = excluded.hash, expires_at = excluded.expires_at`,
		user.ID, models.Hash(token), LinkLife.Seconds()).Error
}

// ByLink is whose link this is. It refuses one that is wrong, old or used.
func ByLink(ctx context.Context, db *gorm.DB, token string) (models.User, error) {
	return findUser(db.WithContext(ctx).
		Where("NOT disabled AND id = (SELECT user_id FROM password_links WHERE hash = ? AND expires_at > now())", models.Hash(token)), errLinkClosed)
}

// UseLink sets the password of a link's user, and signs them in.
func UseLink(ctx context.Context, db *gorm.DB, token, password string) (Session, error) {
	user, err := ByLink(ctx, db, token) // first, so that a stranger costs no hash
	if err != nil {
		return "", err
	}
	if user.PasswordHash, err = hashNewPassword(ctx, password); err != nil {
		return "", err
	}
	session := Session(rand.Text())
	return session, db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		if used := tx.Exec(`DELETE FROM password_links WHERE hash = ?`, models.Hash(token)); used.RowsAffected == 0 {
			return cmp.Or[error](used.Error, errLinkClosed)
		}
		return cmp.Or(setPassword(tx, user, session), startSession(tx, session, user))
	})
}

// ChangePassword changes the actor's own password, and ends their other sessions.
func ChangePassword(ctx context.Context, db *gorm.DB, key *secret.Key, by models.Actor, own Session, old, password string, from netip.Addr) error {
	db = db.WithContext(ctx)
	limits := guessLimits(key, by.Name, from) // an open session must be no way round them
	if err := chargeGuess(db, limits); err != nil {
		return err
	}
	user, err := Find(ctx, db, by, by.Name)
	if err != nil {
		return err
	}
	if matches, err := passwordMatches(ctx, old, cmp.Or(user.PasswordHash, decoyHash)); !matches {
		return cmp.Or(err, models.Invalid(models.Because(OldPasswordWrong)))
	}
	if err := refundGuess(db, limits); err != nil {
		return err
	}
	if user.PasswordHash, err = hashNewPassword(ctx, password); err != nil {
		return err
	}
	return db.Transaction(func(tx *gorm.DB) error { return setPassword(tx, user, own) })
}

func setPassword(tx *gorm.DB, user models.User, kept Session) error {
	return cmp.Or(
		tx.Exec(`UPDATE users SET password_hash = ?, invited = false WHERE id = ?`, user.PasswordHash, user.ID).Error,
		tx.Exec(`DELETE FROM sessions WHERE user_id = ? AND hash <> ?`, user.ID, kept.hash()).Error,
		tx.Exec(`DELETE FROM password_links WHERE user_id = ?`, user.ID).Error,
		audit.Record(tx, user.Actor(), models.AuditRecord{Action: "user.password", Subject: user.Email}))
}
