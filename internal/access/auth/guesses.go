package auth

import (
	"context"
	"log/slog"
	"net/netip"
	"slices"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/models"
)

// GuessWindow is how long a wrong password counts against the next try.
const GuessWindow = 15 * time.Minute

// ErrTooManyGuesses refuses a sign-in that comes after too many wrong passwords.
var ErrTooManyGuesses = models.Forbidden(models.Because(models.TooManyGuesses))

// Throttle limits the passwords that one client may try.
type Throttle struct {
	Key  *secret.Key
	Log  *slog.Logger
	From netip.Addr
	// Shared is set where From seems to be a proxy's, and so everybody's. Then
	// only each account's limits stop a guess, or anyone could lock all users out.
	Shared bool
}

type guessLimit struct {
	subject []byte
	most    int
	stops   bool // if not, a password past the limit is still checked
}

// limits puts the narrowest limit first. A guess that it stops reaches no
// other, so one address cannot lock an account's owner out.
// An account's limits are those of its present password, so a reset lets its owner in.
func (t Throttle) limits(email string, user models.User) []guessLimit {
	account := email + user.PasswordHash
	network := t.From.String()
	if t.From.Is6() {
		network = netip.PrefixFrom(t.From, 64).Masked().String() // one subscriber has all of these
	}
	return []guessLimit{
		{t.Key.Hash("guess from " + network + " at " + account), 10, true},
		{t.Key.Hash("guess from " + network), 100, !t.Shared},
		{t.Key.Hash("guess at " + account), 100, true},
	}
}

// try runs a check of an account's password, and counts it unless it passes. It counts
// beforehand and then gives back, or guesses made in parallel would all pass.
func (t Throttle) try(db *gorm.DB, email string, user models.User, check func() error) error {
	if err := db.Exec("DELETE FROM guesses WHERE expires_at < now()").Error; err != nil {
		return err
	}
	limits, reached, exceeded := t.limits(email, user), false, false
	for _, limit := range limits {
		count, err := chargeGuess(db, limit)
		if err != nil {
			return err
		}
		if count > limit.most && limit.stops {
			return ErrTooManyGuesses
		}
		reached, exceeded = reached || count == limit.most, exceeded || count > limit.most
	}

	refusal := check()
	switch {
	case refusal == nil:
		return refundGuess(db, limits)
	case reached:
		if err := t.report(db); err != nil {
			return err
		}
	case exceeded:
		return ErrTooManyGuesses
	}
	return refusal
}

func chargeGuess(db *gorm.DB, limit guessLimit) (count int, err error) {
	err = db.Raw(`
		INSERT INTO guesses (count, subject, expires_at) VALUES (1, ?, now() + make_interval(secs => ?))
		ON CONFLICT (subject) DO UPDATE SET count = guesses.count + 1
		RETURNING count`, limit.subject, GuessWindow.Seconds()).Scan(&count).Error
	return count, err
}

func refundGuess(db *gorm.DB, limits []guessLimit) error {
	for _, limit := range limits {
		if err := db.Exec("UPDATE guesses SET count = count - 1 WHERE subject = ?", limit.subject).Error; err != nil {
			return err
		}
	}
	return nil
}

// report says that a limit has been reached, in the log and, for a proxy, to the admins.
func (t Throttle) report(db *gorm.DB) error {
	if !t.Shared {
		t.Log.Warn("too many wrong passwords")
		return nil
	}
	t.Log.Warn("too many wrong passwords from an address that all users may share: "+
		"if it is a proxy, list it in trusted_proxies and have it send X-Forwarded-For", "address", t.From)
	return db.Exec(`
		INSERT INTO shared_addresses (address, expires_at) VALUES (?, now() + interval '1 day')
		ON CONFLICT (address) DO UPDATE SET expires_at = excluded.expires_at`, t.From.String()).Error
}

// SuspectedProxy is the last shared address that has reached a limit lately, and
// is still not trusted. It is empty if there is none, and for all but admins.
func SuspectedProxy(ctx context.Context, db *gorm.DB, by models.Actor, trusted []netip.Prefix) (string, error) {
	if !by.Can(models.Admin) {
		return "", nil
	}
	var address string
	err := db.WithContext(ctx).Raw(`SELECT address FROM shared_addresses WHERE expires_at > now() ORDER BY expires_at DESC LIMIT 1`).Scan(&address).Error
	if addr, invalid := netip.ParseAddr(address); invalid != nil || IsProxy(addr, trusted) {
		return "", err
	}
	return address, err
}

// IsProxy reports whether an address is among the trusted proxies.
func IsProxy(addr netip.Addr, trusted []netip.Prefix) bool {
	return slices.ContainsFunc(trusted, func(proxy netip.Prefix) bool { return proxy.Contains(addr) })
}
