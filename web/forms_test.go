package web

import (
	"html"
	"net/http"
	"strings"
	"sync"
	"testing"

	"relevo/models"
)

// twice posts a page's form as a double click does, and then again as a reload does. All must get the same answer.
func (v *visitor) twice(page, path string, pairs ...string) answer {
	v.t.Helper()
	drawn := v.get(page)
	pairs = append(pairs, "drawn", drawn.find(`name="drawn" value="([^"]+)"`))
	if strings.Contains(drawn.body, `name="csrf"`) {
		pairs = append(pairs, "csrf", drawn.find(`name="csrf" value="([^"]+)"`))
	}
	var answers [3]answer
	var clicks sync.WaitGroup
	for i := range 2 {
		clicks.Go(func() { answers[i] = v.post(path, pairs...) })
	}
	clicks.Wait()
	answers[2] = v.post(path, pairs...)
	for _, a := range answers {
		if a.status >= http.StatusBadRequest || a.status != answers[0].status || a.body != answers[0].body || a.location() != answers[0].location() {
			v.t.Fatalf("%s got %d and %d: %s", a.request, answers[0].status, a.status, a.text())
		}
	}
	return answers[0]
}

func TestAFormThatIsSentTwiceActsOnceAndSaysSo(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	admin := s.browser(models.Admin)
	link := admin.twice("/users", "/users", "email", "eva@example.com", "role", "support").find(`(/setup/u-\w+)`)
	eva := s.stranger()
	eva.twice(link, link, "password", password)
	eva.twice("/account", "/account", "do", "password", "old", password, "password", password+"2").says("Your password is changed")

	token := eva.twice("/account", "/account", "do", "token", "name", "a script").find(`(rlv_\w{20,})`)
	equal(t, "tokens", s.count("api_tokens"), 1)
	equal(t, "answers that show the token", s.count("sent_forms WHERE position('"+token+"' IN encode(answer, 'escape')) > 0"), 0)
	eva.twice("/account", "/account", "do", "token", "name", "a script") // drawn anew, so it is meant
	eva.twice("/account", "/account", "do", "revoke", "token", "1")
	equal(t, "tokens", s.count("api_tokens"), 1)
	equal(t, "changes of password", s.count("audit_records WHERE action = 'user.password'"), 2)
}

func TestAResetLetsALockedOutUserIn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	email, user := s.addUser(models.Support), s.stranger()
	for range 11 {
		user.post("/login", "email", email, "password", "a wrong one")
	}
	user.post("/login", "email", email, "password", password).is(http.StatusTooManyRequests)
	link := s.browser(models.Admin).submit("/users/1", "do", "reset").find(`(/setup/u-\w+)`)
	s.stranger().post(link, "password", "a new password").is(http.StatusSeeOther)
	user.post("/login", "email", email, "password", "a new password").is(http.StatusSeeOther)
}

func TestALetterIsAssignedOnlyToSomeoneWhoCanFindIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.seedShop()
	v, colleague := s.browser(models.Support), s.addUser(models.Manager)
	v.submit("/dead-letters/1/assign", "owner", "manger@example.com").is(http.StatusUnprocessableEntity).says("neither a user nor an owner")
	v.submit("/bulk-actions/new?action=assign", "owner", "manger@example.com").is(http.StatusUnprocessableEntity)
	v.submit("/dead-letters/1/assign", "owner", colleague).is(http.StatusSeeOther)
	for owner, listed := range map[string]bool{colleague: true, "ops@example.com": false} {
		tag := v.get("/dead-letters").find(`<option value="([^"@]+)">` + owner)
		equal(t, "in the list of "+owner, strings.Contains(v.get("/dead-letters?owner="+tag).text(), "1002"), listed)
	}
}

func TestFiltersOfTimeAllApply(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.seedShop()
	s.must(s.db.Exec(`UPDATE stored_events SET received_at = now() - interval '3 hours' WHERE entity = 'order:1003'`).Error)
	v := s.browser(models.Support)
	v.get("/events?period=hour&from=2020-01-01T00:00").says("1001").lacks(">1003<")
	backwards := v.get("/impact?system=erp&from=2027-01-02T10:00&to=2027-01-01T10:00").says("“To” is before “From”").lacks("No order was affected")
	equal(t, "where Clear leads", html.UnescapeString(backwards.find(`href="([^"]+)">Clear`)), "/impact?system=erp")
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
