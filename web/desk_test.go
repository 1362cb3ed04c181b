package web

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"relevo/internal/db/paging"
	"relevo/models"
)

func (s *site) count(from string) (count int) {
	s.t.Helper()
	s.must(s.db.Raw("SELECT count(*) FROM " + from).Scan(&count).Error)
	return count
}

func (s *site) refuse(number string, changes ...func(*models.Event)) {
	s.receive(number, changes...).calls("erp", "create").parks(models.Refused, models.Because(models.SystemRefused, "status", "422"))
}

// Each request is one that its least role gets past the guard with. The test
// walks the app's own routes, so that none of the desk's is left out.
func TestWhoMayUseEachRouteOfTheDesk(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	order := s.seedShop().delivered
	least := map[string]models.Role{
		"/events/:id/reveal": models.Manager, "/attempts/:id/reveal": models.Manager, "/receiver/:source/send": models.Manager,
		"/receiver/stop": models.Admin, "/receiver/start": models.Admin,
		"/receiver/:source/pause": models.Admin, "/receiver/:source/resume": models.Admin,
	}
	ours := []string{"", "trace", "attempts", "events", "dead-letters", "bulk-actions", "receiver", "links"}
	fill := strings.NewReplacer("/events/:id", "/events/ev_1", "/attempts/:id", order.attempts[0], ":id", "1", ":source", "shop",
		":entity", order.event.EntityKey.String())

	for _, role := range models.Roles {
		browser, program := s.browser(role), s.program(role)
		for _, route := range s.app.GetRoutes(true) {
			page, inAPI := strings.CutPrefix(route.Path, "/api/v1")
			if !slices.Contains(ours, strings.Split(page+"/", "/")[1]) || route.Method == http.MethodHead {
				continue
			}
			audited, path := s.count("audit_records"), fill.Replace(route.Path)
			var a answer
			switch {
			case inAPI:
				a = program.send(route.Method, path, `{"reason": "a test"}`)
			case route.Method == http.MethodGet:
				a = browser.get(path)
			default:
				a = browser.submit(path, "reason", "a test", "body", `{"id": "by-hand"}`)
			}
			may := (models.Actor{Role: role}).Can(least[page])
			if may == (a.status == http.StatusForbidden) || a.status >= 500 || !may && s.count("audit_records") != audited {
				t.Errorf("%s as %s: status %d, although may = %v", a.request, role, a.status, may)
			}
		}
	}
	for _, waiver := range []string{"force", "not_applied"} {
		s.browser(models.Support).submit("/dead-letters/1/replay", waiver, "true", "reason", "a test").is(http.StatusForbidden)
	}
}

func TestRevealShowsOnceAndIsRecorded(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	attempt := s.seedShop().delivered.attempts[0]
	v := s.browser(models.Manager)
	v.submit("/events/ev_1/reveal").is(http.StatusUnprocessableEntity).lacks(customerEmail)
	v.submit("/events/ev_1/reveal", "reason", "wrong address").says("It is on record", customerEmail, privateNote).lacks("data-live")
	v.submit(attempt+"/reveal", "reason", "wrong address").says(customerEmail).lacks(blankMark)
	s.program(models.Manager).send(http.MethodPost, "/api/v1/events/ev_1/reveal", `{"reason": "wrong address"}`).says(customerEmail)

	v.get("/events/ev_1").lacks(customerEmail)
	v.get("/trace?q=1001").says("looked at the personal data", "wrong address")
	if records := s.count("audit_records WHERE action = 'event.reveal' AND subject = 'ev_1'"); records != 3 {
		t.Errorf("%d reveals are on record", records)
	}
}

func TestManyLettersWithOneCauseAreOneRow(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for n := range 7 {
		s.refuse(fmt.Sprint(n))
	}
	s.receive("8").calls("crm", "notify").parks(models.OutOfOrder, models.Because(models.Late))
	v := s.browser(models.Support)
	page := v.get("/dead-letters").says("7 Refused by the ERP The latest: ", "oldest 10 minutes ago", "1 Arrived out of order", "8 dead letters").
		lacks("out of order The latest")
	v.get(page.find(`href="(/bulk-actions/new[^"]+)"`)).says("Replay 7 dead letters")
	v.get("/dead-letters?owner=me").says("Nothing matches").lacks("Refused by")
}

func TestARefusedFormComesBackWithItsReason(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.refuse("1001")
	v := s.browser(models.Support)
	v.submit("/dead-letters/1/discard", "reason", " ").is(http.StatusUnprocessableEntity).says("Say why", "The ERP refused “")
	v.submit("/dead-letters/1/edit", ".order.id", "1001", "reason", "nothing").is(http.StatusUnprocessableEntity).find(`value="(nothing)"`)
	v.submit("/bulk-actions/new?action=assign").is(http.StatusUnprocessableEntity).says("Say who", "Assign 1 dead letter")
	v.submit("/dead-letters/1/notes", "text", "ask "+customerEmail+hostile, "next", "//example.com").is(http.StatusSeeOther)
	v.submit("/dead-letters/1/discard", "reason", "refunded").is(http.StatusSeeOther)
	v.submit("/dead-letters/1/replay").is(http.StatusConflict).says("already dealt with", "ask ••••"+hostile).lacks("<img src=x")
}

func TestAnExportOpensInExcelAndHoldsNoFormula(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.refuse("=1+1", func(e *models.Event) {
		e.Key, e.Labels["customer"], e.Labels["amount"] = customerEmail, "Muñoz;@SUM(A1),-2+3", "-1234.5"
	})
	s.must(s.db.Exec(`
		INSERT INTO events (source, key, key_hash, type, version, entity, entity_key, received_at, correlation_id, outcome)
		SELECT 'shop', n, '', '', '', n, gen_random_uuid(), now(), '', 'done' FROM generate_series(1, ?) AS n`, 2*paging.MaxLimit).Error)

	v := s.browser(models.Support)
	for _, c := range []struct {
		language, path string
		comma          rune
		rows           int
		title, amount  string
	}{
		{"es", "/events?format=csv", ';', 2*paging.MaxLimit + 1, "Pedido", "-1234,5"},
		{"en", "/events?format=csv&state=dead", ',', 1, "Order", "-1234.5"},
		{"es", "/dead-letters?format=csv", ';', 1, "Pedido", "-1234,5"},
	} {
		text, marked := strings.CutPrefix(v.with("Accept-Language", c.language).get(c.path).lacks(customerEmail).body, "\uFEFF")
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma = c.comma
		rows, err := reader.ReadAll()
		s.must(err)
		last := rows[len(rows)-1][:3]
		if !marked || len(rows) != c.rows+1 || rows[0][0] != c.title || !slices.Equal(last, []string{"'=1+1", "Muñoz;'@SUM(A1),'-2+3", c.amount}) {
			t.Errorf("%s in %s: mark %v, %d rows, from %q to %q", c.path, c.language, marked, len(rows), rows[0], last)
		}
	}
}

func TestEachNumberOfTheOverviewIsTheLengthOfItsList(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.seedShop()
	browser, program := s.browser(models.Support), s.program(models.Support)
	page := browser.get("/")
	for name, want := range map[string]int{"Accepted": 4, "Delivered": 2, "Retried": 2, "Received again": 1, "Set aside": 1} {
		if listed := program.list(page.find(fmt.Sprintf(`href="([^"]+)" aria-label="%s: %d"`, name, want))); len(listed.Items) != want {
			t.Errorf("%s lists %d", name, len(listed.Items))
		}
	}
}

func TestATraceSaysWhenItLeavesOutLinkedEntities(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.receive("1001")
	v, note := s.browser(models.Support), "linked to more records"
	for n := range 11 {
		v.get("/trace?q=1001").lacks(note)
		s.receive(fmt.Sprint("pay_", n), func(e *models.Event) { e.Links = []string{"order:1001"} })
	}
	v.get("/trace?q=1001").says(note)
}

func TestAConflictShowsBothVersionsAndOnlyAManagerTakesTheSecond(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.hook(shopSecret, `{"id": 1, "total": "10.00", "units": 2, "phone": "600 000 001"}`).is(http.StatusOK)
	s.hook(shopSecret, `{"id": 1, "total": "12.00", "units": 2, "phone": "`+customerPhone+`"}`).is(http.StatusUnprocessableEntity)
	s.browser(models.Support).get("/dead-letters/1").lacks(customerPhone).
		says("Phone •••• ••••", "Total 10.00 12.00", "The other 2 fields are the same", "Accept as new This needs the manager role")
	s.browser(models.Manager).submit("/dead-letters/1/replay", "force", "true", "reason", "the second is right").is(http.StatusSeeOther)
	if deliveries := s.count("deliveries"); deliveries != 2 {
		t.Errorf("%d deliveries", deliveries)
	}
}

func TestAnotherRecordUnderAUsedIDIsNotToldAsARepeatedEvent(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	why := models.Because(models.RecordIDReused, "known", "2026-01-15 12:00:00 CET", "got", "2026-02-01 09:00:00 CET")
	s.receive("1001").calls("erp", "create").parks(models.KeyConflict, why)
	s.must(s.db.Exec("UPDATE dead_letters SET delivery_id = NULL, step_id = NULL").Error)
	s.browser(models.Manager).get("/dead-letters/1").lacks("The same event arrived again").
		says("Another record arrived under an id that is already in use", "2026-02-01 09:00:00", "Accept as the same record", "is not done again")
}
