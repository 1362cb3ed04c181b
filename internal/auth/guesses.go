package auth

import (
	"net/netip"
	"time"

	"gorm.io/gorm"

	"relevo/internal/secret"
	"relevo/models"
)

// GuessWindow is how long a wrong password counts against the next try.
const GuessWindow = 15 * time.Minute

// ErrTooManyGuesses refuses a sign-in without looking at its password.
var ErrTooManyGuesses = models.Forbidden(models.Because(models.TooManyGuesses))

type guessLimit struct {
	subject []byte
	most    int
}

// guessLimits puts the narrowest limit first. A guess that it stops reaches no
// other, so one address cannot lock an account's owner out.
func guessLimits(key *secret.Key, email string, from netip.Addr) []guessLimit {
	network := from.String()
	if from.Is6() {
		network = netip.PrefixFrom(from, 64).Masked().String() // one subscriber has all of these
	}
	return []guessLimit{
		{key.Hash("guess from " + network + " at " + email), 10},
		{key.Hash("guess from " + network), 100},
		{key.Hash("guess at " + email), 100},
	}
}

// chargeGuess counts before the password is checked, or guesses made in
// parallel would all pass.
func chargeGuess(db *gorm.DB, limits []guessLimit) error {
	if err := db.Exec("DELETE FROM guesses WHERE expires_at < now()").Error; err != nil {
		return err
	}
	for _, limit := range limits {
		var count int
		err := db.Raw(`
			INSERT INTO guesses (count, subject, expires_at) VALUES (1, ?, now() + make_interval(secs => ?))
			ON CONFLICT (subject) DO UPDATE SET count = guesses.count + 1
			RETURNING count`, limit.subject, GuessWindow.Seconds()).Scan(&count).Error
		if err != nil {
			return err
		}
		if count > limit.most {
			return ErrTooManyGuesses
		}
	}
	return nil
}

// refundGuess takes back the charge for a password that was right.
func refundGuess(db *gorm.DB, limits []guessLimit) error {
	for _, limit := range limits {
		if err := db.Exec("UPDATE guesses SET count = count - 1 WHERE subject = ?", limit.subject).Error; err != nil {
			return err
		}
	}
	return nil
}
