package web

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"relevo/models"
	"relevo/test/pgtest"
)

func TestTooLargeABodyIsRefusedBeforeItIsRead(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for path, want := range map[string]int{
		"/hooks/shop": http.StatusRequestEntityTooLarge, "/login": http.StatusRequestEntityTooLarge,
		"/reconciliations/orders/uploads": http.StatusSeeOther, "/api/v1/reconciliations/orders/runs": http.StatusUnauthorized,
	} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		s.must(err)
		defer conn.Close()
		_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: relevo\r\nContent-Length: %d\r\n\r\n%s", path, 30<<20, make([]byte, prefetched))
		s.must(err)

		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		s.must(err)
		defer response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%s answers a stranger %s", path, response.Status)
		}
	}
}

func TestAFaultTellsTheReaderNothingOfItsCause(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	browser, program := s.browser(models.Admin), s.program(models.Admin)
	s.must(s.db.Exec("ALTER TABLE events RENAME TO gone").Error)
	for v, path := range map[*visitor]string{browser: "/events", program: "/api/v1/events"} {
		v.with("X-Correlation-Id", "req-42").get(path).
			is(http.StatusInternalServerError).says("Something went wrong", "req-42").lacks("does not exist", "SQLSTATE")
	}
}

func TestStaticFilesAreKeptOnlyUnderTheirOwnVersion(t *testing.T) {
	t.Parallel()
	v := newSite(t).stranger()
	stylesheet := v.get("/login").find(`stylesheet" href="([^"]+)"`)
	for path, kept := range map[string]bool{stylesheet: true, "/static/relevo.css?v=another": false} {
		if rule := v.get(path).is(http.StatusOK).says("--accent").header.Get("Cache-Control"); strings.Contains(rule, "immutable") != kept {
			t.Errorf("%s: %s", path, rule)
		}
	}
	v.get("/static/static.go").is(http.StatusNotFound)
}

func TestAnOutageIs503UntilTheDatabaseReturns(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	browser, program := s.browser(models.Support), s.program(models.Support)
	var name string
	s.must(s.db.Raw("SELECT current_database()").Scan(&name).Error)
	outside := pgtest.DB(t)

	s.must(outside.Exec("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false").Error)
	s.must(outside.Exec("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = ?", name).Error)
	for _, a := range []answer{browser.get("/"), program.get("/api/v1/events"), browser.get("/readyz")} {
		if a.is(http.StatusServiceUnavailable).says("database is not answering").lacks(name).header.Get("Retry-After") == "" {
			t.Errorf("%s has no Retry-After", a.request)
		}
	}
	browser.get("/healthz").is(http.StatusOK)

	s.must(outside.Exec("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true").Error)
	browser.get("/").is(http.StatusOK)
	browser.get("/readyz").is(http.StatusOK)
}

func TestCorrelationIDIsTakenOnlyIfPlain(t *testing.T) {
	t.Parallel()
	v := newSite(t).stranger()
	for id, taken := range map[string]bool{"req-42": true, "": false, "a b": false, customerEmail: false, strings.Repeat("x", 200): false} {
		if got := v.with("X-Correlation-Id", id).get("/healthz").header.Get("X-Correlation-Id"); got == "" || (got == id) != taken {
			t.Errorf("%q became %q", id, got)
		}
	}
}
