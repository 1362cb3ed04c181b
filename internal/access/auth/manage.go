package auth

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"relevo/internal/access/audit"
	"relevo/models"
)

// Why a user can't be changed.
const (
	LastAdmin    models.Code = "last_admin"
	UserDisabled models.Code = "user_disabled"
)

var errDisabled = models.Conflict(models.Because(UserDisabled))

// Users lists all users, for an admin.
func Users(ctx context.Context, db *gorm.DB, by models.Actor) (users []models.User, err error) {
	if err := by.Need(models.Admin); err != nil {
		return nil, err
	}
	err = db.WithContext(ctx).Omit("password_hash").Order("disabled, email").Find(&users).Error
	return users, err
}

// IsLastAdmin reports whether no other of the users could manage them.
func IsLastAdmin(users []models.User, user models.User) bool {
	manages := func(u models.User) bool { return u.Role == models.Admin && !u.Disabled && !u.Invited }
	return manages(user) && !slices.ContainsFunc(users, func(u models.User) bool { return u.ID != user.ID && manages(u) })
}

// SetRole changes a role, for the user's sessions and tokens too.
func SetRole(ctx context.Context, db *gorm.DB, by models.Actor, id int64, role models.Role) error {
	if !slices.Contains(models.Roles, role) {
		return models.Invalid(models.Because(models.RoleUnknown))
	}
	return change(ctx, db, by, id, role != models.Admin, func(tx *gorm.DB, user models.User) error {
		if user.Role == role {
			return nil
		}
		return setRole(tx, by, user, role)
	})
}

func setRole(tx *gorm.DB, by models.Actor, user models.User, role models.Role) error {
	subject := user.Email + " (" + string(user.Role) + " → " + string(role) + ")"
	return cmp.Or(tx.Model(&user).Update("role", role).Error, audit.Record(tx, by, models.AuditRecord{Action: "user.role", Subject: subject}))
}

// Disable shuts a user out, and ends their sessions, tokens and links at once.
func Disable(ctx context.Context, db *gorm.DB, by models.Actor, id int64) error {
	return change(ctx, db, by, id, true, func(tx *gorm.DB, user models.User) error {
		return cmp.Or(tx.Model(&user).Update("disabled", true).Error, endAccess(tx, user, ""),
			audit.Record(tx, by, models.AuditRecord{Action: "user.disable", Subject: user.Email}))
	})
}

// Enable lets a user sign in again. Their tokens do not come back.
func Enable(ctx context.Context, db *gorm.DB, by models.Actor, id int64) error {
	return change(ctx, db, by, id, false, func(tx *gorm.DB, user models.User) error {
		return cmp.Or(tx.Model(&user).Update("disabled", false).Error,
			audit.Record(tx, by, models.AuditRecord{Action: "user.enable", Subject: user.Email}))
	})
}

// endAccess ends a user's tokens, links and sessions, but for one session that may be kept.
func endAccess(tx *gorm.DB, user models.User, kept Session) error {
	return tx.Exec(`
		WITH tokens AS (DELETE FROM api_tokens WHERE user_id = @user), links AS (DELETE FROM password_links WHERE user_id = @user)
		DELETE FROM sessions WHERE user_id = @user AND hash <> @kept`, map[string]any{"user": user.ID, "kept": kept.hash()}).Error
}

// change locks the admins too, or two of them could each remove the other.
func change(ctx context.Context, db *gorm.DB, by models.Actor, id int64, endsAdmin bool, do func(*gorm.DB, models.User) error) error {
	if err := by.Need(models.Admin); err != nil {
		return err
	}
	return db.WithContext(ctx).Transaction(func(tx *gorm.DB) error {
		var users []models.User
		if err := tx.Raw(`SELECT * FROM users WHERE id = ? OR role = 'admin' ORDER BY id FOR UPDATE`, id).Scan(&users).Error; err != nil {
			return err
		}
		at := slices.IndexFunc(users, func(u models.User) bool { return u.ID == id })
		if at < 0 {
			return models.NotFound()
		}
		if endsAdmin && IsLastAdmin(users, users[at]) {
			return models.Conflict(models.Because(LastAdmin))
		}
		return do(tx, users[at])
	})
}
