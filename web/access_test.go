package web

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"relevo/internal/access/auth"
	"relevo/models"
)

var (
	openRoutes     = []string{"/healthz", "/readyz", "/static/:name", "/login", "/setup/:token", "/hooks/:source"}
	routeParameter = regexp.MustCompile(`:\w+`)
)

// It walks the app's own routes, so a new one cannot be left open unnoticed.
func TestEveryOtherRouteIsClosedToStrangers(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	stranger, browser, program := s.stranger(), s.browser(models.Admin), s.program(models.Admin)
	for _, route := range s.app.GetRoutes(true) {
		if slices.Contains(openRoutes, route.Path) {
			continue
		}
		path := routeParameter.ReplaceAllString(route.Path, "1")
		if strings.HasPrefix(path, "/api/") {
			for _, v := range []*visitor{stranger, browser, stranger.with("Authorization", "Bearer rlv_guessed")} {
				v.send(route.Method, path, "").is(http.StatusUnauthorized)
			}
			continue
		}
		for _, v := range []*visitor{stranger, program, stranger.with("Cookie", "relevo_session=guessed")} {
			if to := v.send(route.Method, path, "").is(http.StatusSeeOther).location(); !strings.HasPrefix(to, "/login") {
				t.Errorf("%s %s leads to %q", route.Method, path, to)
			}
		}
		if route.Method == http.MethodPost {
			browser.post(path, "csrf", "guessed").is(http.StatusForbidden)
		}
	}
}

func TestEveryRoleMayBrowse(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	shop := s.seedShop()
	for _, role := range models.Roles {
		browser, program := s.browser(role), s.program(role)
		for _, path := range shop.pages() {
			browser.get(path).is(http.StatusOK)
		}
		for _, path := range shop.calls() {
			program.get(path).is(http.StatusOK)
		}
	}
}

func TestSignInAndOut(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	v, email := s.stranger(), s.addUser(models.Support)
	login := v.get("/events?state=dead").location()

	v.post(login, "email", email, "password", "wrong").is(http.StatusUnauthorized).says("password is wrong")
	v.post(login, "email", "nobody\x00@example.com", "password", password).is(http.StatusUnauthorized).says("password is wrong")
	in := v.post(login, "email", email, "password", password)
	if cookie := in.header.Get("Set-Cookie"); in.location() != "/events?state=dead" || !strings.Contains(cookie, "HttpOnly") {
		t.Errorf("signing in leads to %q with %q", in.location(), cookie)
	}

	session, _, _ := strings.Cut(in.header.Get("Set-Cookie"), ";")
	copied := s.stranger().with("Cookie", session)
	copied.get("/").is(http.StatusOK).says(email)
	v.submit("/logout").is(http.StatusSeeOther)
	copied.get("/").is(http.StatusSeeOther)

	for range 9 {
		v.post("/login", "email", email, "password", "wrong")
	}
	v.post("/login", "email", email, "password", password).is(http.StatusTooManyRequests).says("Too many")
}

func TestRedirectsStayOnTheSite(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	v, email := s.stranger(), s.addUser(models.Support)
	for _, next := range []string{"https://example.com", "//example.com", "/%5Cexample.com", "/%09/example.com"} {
		if to := v.post("/login?next="+next, "email", email, "password", password).location(); to != "/" {
			t.Errorf("next=%s leads to %q", next, to)
		}
	}
	if to := v.get("//example.com/?lang=es").location(); strings.HasPrefix(to, "//") {
		t.Errorf("the language switch leads to %q", to)
	}
}

func TestFormsFromOtherSitesAreRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	email := s.addUser(models.Support)
	for _, c := range []struct {
		header, value string
		status        int
	}{
		{"Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{"Sec-Fetch-Site", "same-site", http.StatusForbidden},
		{"Origin", "https://example.com", http.StatusForbidden},
		{"Origin", "null", http.StatusForbidden},
		{"Origin", s.url, http.StatusSeeOther},
		{"Sec-Fetch-Site", "same-origin", http.StatusSeeOther},
	} {
		s.stranger().with(c.header, c.value).post("/login", "email", email, "password", password).is(c.status)
	}
}

func TestTheSetupLinkCreatesTheAdminOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	token, err := auth.SetupToken(t.Context(), s.db)
	s.must(err)
	v, link := s.stranger(), "/setup/"+token

	v.get("/login").says("no users yet")
	v.get("/setup/guessed").is(http.StatusNotFound)
	v.get(link).is(http.StatusOK)
	v.post(link, "email", "ana@example.com", "password", "short").is(http.StatusUnprocessableEntity).says("at least 8")
	v.post(link, "email", "ana@example.com", "password", password).is(http.StatusSeeOther)
	v.get("/").says("ana@example.com", "Role: admin")
	s.stranger().post(link, "email", "eve@example.com", "password", password).is(http.StatusNotFound)
}
