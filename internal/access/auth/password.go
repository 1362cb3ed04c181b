package auth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// cost is how hard Argon2id works. It is stored with each hash, so it can be
// raised without locking anyone out.
type cost struct {
	kibibytes, passes uint32
	threads           uint8
}

const (
	costFormat = "m=%d,t=%d,p=%d"
	saltSize   = 16
	sumSize    = 32
)

var (
	presentCost = cost{kibibytes: 19 << 10, passes: 2, threads: 1}

	// Each hash takes its full memory, so a flood of sign-ins must queue.
	hashing = make(chan struct{}, 2)

	// decoyHash is checked when there is no such user, which then takes as long
	// as a wrong password.
	decoyHash = presentCost.encode(make([]byte, saltSize), make([]byte, sumSize))

	errBadHash = errors.New("a stored password hash is not Argon2id")
)

func hashPassword(ctx context.Context, password string) (string, error) {
	salt := make([]byte, saltSize)
	_, _ = rand.Read(salt) // documented never to fail
	sum, err := presentCost.sum(ctx, password, salt)
	return presentCost.encode(salt, sum), err
}

func passwordMatches(ctx context.Context, password, hash string) (bool, error) {
	parts := strings.Split(hash, "$")
	if len(parts) != 6 || parts[1] != "argon2id" {
		return false, errBadHash
	}
	var c cost
	_, costErr := fmt.Sscanf(parts[3], costFormat, &c.kibibytes, &c.passes, &c.threads)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	want, sumErr := base64.RawStdEncoding.DecodeString(parts[5])
	if errors.Join(costErr, saltErr, sumErr) != nil {
		return false, errBadHash
	}
	got, err := c.sum(ctx, password, salt)
	return err == nil && subtle.ConstantTimeCompare(got, want) == 1, err
}

func (c cost) sum(ctx context.Context, password string, salt []byte) ([]byte, error) {
	select {
	case hashing <- struct{}{}:
		defer func() { <-hashing }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Keyboards disagree on whether ñ is one code point or two.
	return argon2.IDKey([]byte(norm.NFC.String(password)), salt, c.passes, c.kibibytes, c.threads, sumSize), nil
}

func (c cost) encode(salt, sum []byte) string {
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s", argon2.Version, c.kibibytes, c.passes, c.threads,
		base64.RawStdEncoding.EncodeToString(salt), base64.RawStdEncoding.EncodeToString(sum))
}
