package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/models"
)

// Why a password was not set.
const (
	LinkClosed       models.Code = "link_closed"
	OldPasswordWrong models.Code = "old_password_wrong"
)

// LinkLife is how long an invitation or a reset can be used.
const LinkLife = 3 * 24 * time.Hour

// resetDoubt is how long a password that was reset may be known to the link's maker alone.
// By then its real owner has either chosen it, or complained of being locked out.
const resetDoubt = 7 * 24 * time.Hour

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
			token, err = newLink(tx, by, user)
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
		token, err = newLink(tx, by, user)
		return cmp.Or(err, audit.Record(tx, by, models.AuditRecord{Action: "user.reset", Subject: user.Email}))
	})
	return token, err
}

func newLink(tx *gorm.DB, by models.Actor, user models.User) (string, error) {
	token := linkPrefix + rand.Text()
	return token, tx.Exec(`
		INSERT INTO password_links (user_id, hash, makers, expires_at) VALUES (?, ?, ?::jsonb, now() + make_interval(secs => ?))
		ON CONFLICT (user_id) DO UPDATE SET hash = excluded.hash, makers = excluded.makers, expires_at = excluded.expires_at`,
		user.ID, models.Hash(token), by.MakersFor(user.Email), LinkLife.Seconds()).Error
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
		var link struct {
			UserID int64
			Makers models.Makers
		}
		err := tx.Raw(`DELETE FROM password_links WHERE hash = ? RETURNING user_id, makers`, models.Hash(token)).Scan(&link).Error
		if err != nil {
			return err
		}
		if link.UserID == 0 {
			return errLinkClosed
		}
		if user.Invited {
			for i := range link.Makers {
				link.Makers[i].Invited = true
			}
		} else {
			user.PasswordMakers, user.MakersUntil = link.Makers, new(time.Now().Add(resetDoubt))
		}
		if err := setPassword(tx, user, session); err != nil {
			return err
		}
		return startSession(tx, session, user, link.Makers)
	})
}

// ChangePassword changes the actor's own password.
func ChangePassword(ctx context.Context, db *gorm.DB, throttle Throttle, by models.Actor, own Session, old, password string) error {
	db = db.WithContext(ctx)
	user, err := Find(ctx, db, by, by.Name)
	if err != nil {
		return err
	}
	// An open session must be no way round the limits.
	err = throttle.try(db, by.Name, user, func() error { return checkPassword(ctx, user, old, models.Invalid(models.Because(OldPasswordWrong))) })
	if err != nil {
		return err
	}
	if user.PasswordHash, err = hashNewPassword(ctx, password); err != nil {
		return err
	}
	return db.Transaction(func(tx *gorm.DB) error { return setPassword(tx, user, own) })
}

// setPassword ends all that a thief could have made with the old one.
func setPassword(tx *gorm.DB, user models.User, kept Session) error {
	user.Invited = false
	if err := tx.Model(&user).Select("PasswordHash", "PasswordMakers", "MakersUntil", "Invited").Updates(&user).Error; err != nil {
		return err
	}
	if err := endAccess(tx, user, kept); err != nil {
		return err
	}
	return audit.Record(tx, user.Actor(), models.AuditRecord{Action: "user.password", Subject: user.Email})
}
