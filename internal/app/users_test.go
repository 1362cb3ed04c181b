package app_test

import (
	"net/http"
	"sync"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"relevo/internal/access/auth"
	"relevo/models"
	. "relevo/test/apptest"
)

func TestAUserFromInvitationToDisabling(t *testing.T) {
	r := New(t)
	r.Start(Shop)
	admin := signedIn(r, "admin@example.com", models.Admin)
	link := admin.post("/users", "email", "Ana@example.com", "role", "support").is(200, "Invited").secret()
	admin.post("/users", "email", "ana@example.com", "role", "admin").is(409)
	stranger(r).post("/login", "email", "ana@example.com", "password", "").is(401)

	ana := stranger(r).get(link).is(200, "ana@example.com").post(link, "password", "short").is(422).post(link, "password", password).is(200, "Role: support")
	stranger(r).post(link, "password", "someone else's").is(404, "has been used")
	ana.get("/users").is(403).post("/users/2", "do", "role", "role", "admin").is(403)
	token := ana.post("/account", "do", "token", "name", "reports").is(200, "reports").secret()
	Equal(t, "her token", withToken(r, token, "/api/v1/events").Status, 200)

	admin.post("/users/2", "do", "role", "role", "manager").is(200, "Last used: just now")
	ana.get("/account").is(200, "Role: manager")
	admin.post("/users/2", "do", "disable").is(200, "Disabled")
	ana.isSignedOut()
	ana.post("/login", "email", "ana@example.com", "password", password).is(401)
	admin.post("/users/2", "do", "enable").is(200)
	Equal(t, "her token, even once she is enabled", withToken(r, token, "/api/v1/events").Status, 401)
	ana.post("/login", "email", "ana@example.com", "password", password).is(200)

	admin.get("/audit?user=1&action=user").is(200, "disabled this user", "support → manager")
	admin.get("/audit?user=2&action=token&format=csv").is(200, "ana@example.com,ana@example.com created an API token.,API tokens › ana@example.com,reports,,,\r\n")
	admin.get("/audit?to=2020-01-01").is(200, "Nothing matches")
}

func TestPasswordsAndTokens(t *testing.T) {
	r := New(t)
	r.Start(Shop)
	admin, ana := signedIn(r, "admin@example.com", models.Admin), signedIn(r, "ana@example.com", models.Support)
	laptop := stranger(r).post("/login", "email", "ana@example.com", "password", password)

	ana.post("/account", "do", "password", "old", "a wrong one", "password", "the second one").is(422, "present password is wrong")
	ana.post("/account", "do", "password", "old", password, "password", "the second one").is(200, "is changed")
	laptop.isSignedOut()

	stale := admin.post("/users/2", "do", "reset").secret()
	link := admin.post("/users/2", "do", "reset").secret()
	laptop.get(stale).is(404).post(link, "password", "the third one").is(200, "ana@example.com")
	ana.isSignedOut()
	ana.post("/login", "email", "ana@example.com", "password", "the second one").is(401)
	link = admin.post("/users/2", "do", "reset").secret()
	r.Exec("UPDATE password_links SET expires_at = now()")
	ana.get(link).is(404)

	token := admin.post("/account", "do", "token", "name", "mine").secret()
	laptop.post("/account", "do", "revoke", "token", "1").is(403)
	Equal(t, "a token that another tried to revoke", withToken(r, token, "/metrics").Status, 200)
	admin.post("/account", "do", "revoke", "token", "1").is(200)
	Equal(t, "a revoked token", withToken(r, token, "/metrics").Status, 401)
}

func TestTheLastAdminStays(t *testing.T) {
	r := New(t)
	r.Start(Shop)
	admin := signedIn(r, "admin@example.com", models.Admin)
	admin.post("/users", "email", "invited@example.com", "role", "admin").is(200)
	admin.post("/users/1", "do", "disable").is(409, "last admin").post("/users/1", "do", "role", "role", "support").is(409)

	r.Exec("UPDATE users SET invited = false")
	var each sync.WaitGroup
	for _, id := range []int64{1, 2} {
		each.Go(func() { _ = auth.Disable(t.Context(), r.DB, models.Actor{Role: models.Admin}, id) })
	}
	each.Wait()
	Equal(t, "admins, after each disabled the other", r.Count("users WHERE NOT disabled"), 1)
}

func TestSingleSignOn(t *testing.T) {
	r := New(t)
	provider, err := mockoidc.Run()
	r.Must(err)
	t.Cleanup(func() { _ = provider.Shutdown() })
	r.Env["ISSUER"], r.Env["ID"], r.Env["OIDC"] = provider.Issuer(), provider.ClientID, provider.ClientSecret
	r.Start(Shop + `oidc: {issuer: '${ISSUER}', client_id: '${ID}', client_secret: '${OIDC}', roles: {claim: groups, support: [helpdesk], manager: [finance]}}`)
	signOn := func(subject, email string, verified bool, groups ...string) *person {
		provider.QueueUser(&mockoidc.MockUser{Subject: subject, Email: email, EmailVerified: verified, Groups: groups})
		return stranger(r).get("/login/sso?next=/account")
	}
	stranger(r).get("/events").is(200, `href="/login/sso?next=%2Fevents"`)

	ana := signOn("1", "ana@example.com", true, "helpdesk", "finance").is(200, "Role: manager", "no password of yours")
	token := ana.post("/account", "do", "token", "name", "x").secret()
	signOn("1", "ana@example.com", true, "helpdesk").is(200, "Role: support")
	signOn("1", "ana@example.com", true, "sales").is(403, "in no group")
	ana.isSignedOut()
	Equal(t, "her token, once she has no role", withToken(r, token, "/metrics").Status, 401)

	admin := signedIn(r, "admin@example.com", models.Admin)
	signOn("2", "admin@example.com", false, "helpdesk").is(403, "no verified")
	admin.post("/users/1", "do", "disable").is(200)
	signOn("1", "ana@example.com", true, "helpdesk").is(403, "disabled")

	// An answer that was meant for one browser signs no other in.
	var callback string
	provider.QueueUser(&mockoidc.MockUser{Subject: "3", Email: "eva@example.com", EmailVerified: true, Groups: []string{"finance"}})
	eva := stranger(r)
	eva.client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if callback = next.URL.String(); next.URL.Path == "/login/sso/callback" {
			return http.ErrUseLastResponse
		}
		return nil
	}
	eva.get("/login/sso")
	eva.client.CheckRedirect = nil
	stranger(r).get(callback).is(403, "did not work").isSignedOut()
	eva.get(callback).is(200, "eva@example.com")
}
