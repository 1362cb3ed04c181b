package auth

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gorm.io/gorm"

	"relevo/internal/access/secret"
	"relevo/models"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	ana      = "ana@example.com"
	password = "una contraseña larga"
)

var (
	root   = models.Actor{Name: "root", Role: models.Admin}
	office = netip.MustParseAddr("192.0.2.1")
	key, _ = secret.NewKey("a key that only tests use")
)

func from(addr netip.Addr) Throttle {
	return Throttle{Key: key, Log: slog.New(slog.DiscardHandler), From: addr}
}

func withAna(t *testing.T) *gorm.DB {
	t.Helper()
	db := pgtest.DB(t)
	must(t, AddUser(t.Context(), db, root, " Ana@Example.com", password, models.Support))
	return db
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refusedFor(err error, code models.Code) bool {
	refusal, ok := errors.AsType[*models.Refusal](err)
	return ok && refusal.Reason.Has(code)
}

func TestAddUserRefuses(t *testing.T) {
	t.Parallel()
	db := withAna(t)
	for _, c := range []struct {
		by              models.Actor
		email, password string
		role            models.Role
		want            models.Code
	}{
		{models.Actor{Role: models.Manager}, "b@example.com", password, models.Support, models.RoleNeeded},
		{root, "ANA@example.com", password, models.Admin, models.UserExists},
		{root, "Bea <b@example.com>", password, models.Support, models.EmailInvalid},
		{root, "b@example.com", "ñññññññ", models.Support, models.PasswordShort},
		{root, "b@example.com", password, "boss", models.RoleUnknown},
	} {
		if err := AddUser(t.Context(), db, c.by, c.email, c.password, c.role); !refusedFor(err, c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestASessionLastsUntilSignOutOrExpiry(t *testing.T) {
	t.Parallel()
	db, ctx := withAna(t), t.Context()
	for name, end := range map[string]func(Session) error{
		"sign-out": func(s Session) error { return SignOut(ctx, db, root, s) },
		"expiry":   func(Session) error { return db.Exec("UPDATE sessions SET expires_at = now()").Error },
	} {
		session, err := SignIn(ctx, db, from(office), "ANA@example.com", "una contrasen\u0303a larga")
		must(t, err)
		if by, err := BySession(ctx, db, session); err != nil || by.Name != ana || by.Role != models.Support {
			t.Errorf("before %s: %v, %v", name, by, err)
		}
		must(t, end(session))
		if _, err := BySession(ctx, db, session); !errors.Is(err, ErrSignedOut) {
			t.Errorf("after %s: %v", name, err)
		}
	}
}

func TestSecretsAreNotStoredAndActionsAre(t *testing.T) {
	t.Parallel()
	db := withAna(t)
	session, err := SignIn(t.Context(), db, from(office), ana, password)
	must(t, err)
	token, err := CreateToken(t.Context(), db, root, ana)
	must(t, err)

	var dump, actions string
	must(t, db.Raw(`SELECT concat((SELECT json_agg(users) FROM users), (SELECT json_agg(sessions) FROM sessions),
		(SELECT json_agg(api_tokens) FROM api_tokens), (SELECT json_agg(audit_records) FROM audit_records))`).Scan(&dump).Error)
	for _, plain := range []string{password, string(session), token} {
		if strings.Contains(dump, plain) || strings.Contains(dump, fmt.Sprintf("%x", plain)) {
			t.Errorf("%q is in the database", plain)
		}
	}
	must(t, db.Raw("SELECT string_agg(action, ' ' ORDER BY id) FROM audit_records").Scan(&actions).Error)
	if want := "user.add user.sign_in token.create"; actions != want {
		t.Errorf("audited %q, want %q", actions, want)
	}
}

func TestGuessesRunOutEvenInParallel(t *testing.T) {
	t.Parallel()
	db, ctx := withAna(t), t.Context()
	var checked atomic.Int32
	var guessers sync.WaitGroup
	for range 25 {
		guessers.Go(func() {
			if _, err := SignIn(ctx, db, from(office), ana, "wrong"); errors.Is(err, ErrWrongPassword) {
				checked.Add(1)
			}
		})
	}
	guessers.Wait()
	if checked.Load() != 10 {
		t.Errorf("%d guesses were checked, want 10", checked.Load())
	}
	if _, err := SignIn(ctx, db, from(office), ana, password); !errors.Is(err, ErrTooManyGuesses) {
		t.Errorf("the right password, from the guesser's address: %v", err)
	}
	if _, err := SignIn(ctx, db, from(office.Next()), ana, password); err != nil {
		t.Errorf("the owner, elsewhere, is locked out: %v", err)
	}

	must(t, db.Exec("UPDATE guesses SET expires_at = now() - interval '1s'").Error)
	for range 11 { // right passwords use up nothing
		_, err := SignIn(ctx, db, from(office), ana, password)
		must(t, err)
	}
}

func TestWhoMayCreateAToken(t *testing.T) {
	t.Parallel()
	db, ctx := withAna(t), t.Context()
	if _, err := CreateToken(ctx, db, models.Actor{Name: "bea@example.com", Role: models.Manager}, ana); !refusedFor(err, models.RoleNeeded) {
		t.Errorf("for someone else: %v", err)
	}
	if _, err := CreateToken(ctx, db, root, "nobody@example.com"); !refusedFor(err, models.UserUnknown) {
		t.Errorf("for nobody: %v", err)
	}
	self := models.Actor{Name: ana, Role: models.Support}
	token, err := CreateToken(ctx, db, self, ana)
	must(t, err)
	if by, err := ByToken(ctx, db, token); err != nil || by.Name != ana {
		t.Errorf("the token is %v's: %v", by, err)
	}
}

func TestSetupLinksMakeOneAdminBetweenThem(t *testing.T) {
	t.Parallel()
	db, ctx := pgtest.DB(t), t.Context()
	var tokens []string
	for range 4 {
		token, err := SetupToken(ctx, db)
		must(t, err)
		tokens = append(tokens, token)
	}
	if _, err := SetUp(ctx, db, "guessed", ana, password); !refusedFor(err, models.SetupClosed) {
		t.Errorf("a wrong link: %v", err)
	}

	var visitors sync.WaitGroup
	for i, token := range tokens {
		visitors.Go(func() {
			if _, err := SetUp(ctx, db, token, fmt.Sprint(i, "@example.com"), password); err != nil && !refusedFor(err, models.SetupClosed) {
				t.Error(err)
			}
		})
	}
	visitors.Wait()
	var users []models.User
	must(t, db.Find(&users).Error)
	if len(users) != 1 || users[0].Role != models.Admin {
		t.Errorf("users: %+v", users)
	}
	if token, err := SetupToken(ctx, db); token != "" || err != nil {
		t.Errorf("a link after the first user: %q, %v", token, err)
	}
}
