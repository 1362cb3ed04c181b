package web

import (
	"crypto/rand"
	"encoding/json"
	"html"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/gofiber/fiber/v2"
	"gorm.io/gorm"

	"relevo/handlers"
	"relevo/internal/access/auth"
	"relevo/internal/access/secret"
	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/db/witness"
	"relevo/internal/desk/correction"
	"relevo/internal/desk/reconcile"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/receive"
	"relevo/internal/gateway/receive/poll"
	"relevo/models"
	"relevo/test/pgtest"
	"relevo/views/i18n"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	password = "a long enough password"
	settings = `
owner: ops@example.com
timezone: Europe/Madrid
sources:
  shop:
    provider: hmac
    secrets: [{value: a-secret-that-only-tests-use}]
    signature: {header: X-Signature}
    sensitive: [.order.notes]
systems:
  erp: {url: "http://127.0.0.1:1"}
  crm: {url: "http://127.0.0.1:1"}
flows:
  orders:
    source: shop
    steps:
      - {name: create, system: erp, path: /orders, repeatable: false}
      - {name: notify, system: crm, path: /sales, repeatable: true}
`
)

var root = models.Actor{Name: "root", Role: models.Admin}

// site is the real app on loopback, with a database of its own and no workers.
type site struct {
	t   *testing.T
	db  *gorm.DB
	key *secret.Key
	app *fiber.App
	url string

	cfg      *config.Config
	receiver *receive.Receiver
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{t: t, db: pgtest.DB(t)}
	cfg, err := config.Parse("relevo.yaml", []byte(settings))
	s.must(err)
	s.key, err = secret.NewKey("a key that only tests use")
	s.must(err)
	h := &handlers.Handlers{
		DB: s.db, Key: s.key, Config: func() *config.Config { return cfg },
		Log: slog.New(slog.NewTextHandler(t.Output(), nil)), Version: "test",
	}
	h.Receiver = receive.New(s.db, postgres.Pipeline, s.key, h.Config, h.Log, queue.New(s.db, s.key, witness.New(s.db, nil), 0))
	s.cfg, s.receiver = cfg, h.Receiver
	t.Cleanup(h.Receiver.Close)
	h.Reconcile = &reconcile.Service{DB: s.db, Key: s.key, Config: h.Config}
	h.CorrectionDesk = &correction.Service{DB: s.db, Key: s.key, Config: h.Config}
	h.Polls = &poll.Service{DB: s.db, Key: s.key, Config: h.Config}
	s.app = New(h)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.must(err)
	s.url = "http://" + listener.Addr().String()
	go func() { _ = s.app.Listener(listener) }() // a failure shows in the first request
	t.Cleanup(func() { _ = s.app.ShutdownWithTimeout(time.Second) })
	return s
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// visitor keeps cookies, and follows no redirect.
type visitor struct {
	*site
	client  *http.Client
	headers http.Header
}

func (s *site) stranger() *visitor {
	jar, err := cookiejar.New(nil)
	s.must(err)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &visitor{site: s, client: &http.Client{Jar: jar, CheckRedirect: stay}, headers: http.Header{}}
}

func (s *site) addUser(role models.Role) (email string) {
	s.t.Helper()
	email = strings.ToLower(string(role) + "-" + rand.Text()[:4] + "@example.com")
	s.must(auth.AddUser(s.t.Context(), s.db, root, email, password, role))
	return email
}

func (s *site) browser(role models.Role) *visitor {
	s.t.Helper()
	v := s.stranger()
	v.post("/login", "email", s.addUser(role), "password", password).is(http.StatusSeeOther)
	return v
}

func (s *site) program(role models.Role) *visitor {
	s.t.Helper()
	token, err := auth.CreateToken(s.t.Context(), s.db, root, s.addUser(role))
	s.must(err)
	return s.stranger().with("Authorization", "Bearer "+token)
}

// with is the same visitor, sending one more header.
func (v *visitor) with(name, value string) *visitor {
	other := *v
	other.headers = v.headers.Clone()
	other.headers.Set(name, value)
	return &other
}

func (v *visitor) get(path string) answer {
	v.t.Helper()
	return v.send(http.MethodGet, path, "")
}

func (v *visitor) post(path string, pairs ...string) answer {
	v.t.Helper()
	form := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		form.Set(pair[0], pair[1])
	}
	return v.with("Content-Type", "application/x-www-form-urlencoded").send(http.MethodPost, path, form.Encode())
}

// submit posts as a form on one of the visitor's pages would.
func (v *visitor) submit(path string, pairs ...string) answer {
	v.t.Helper()
	return v.post(path, append(pairs, "csrf", v.get("/trace").find(`name="csrf" value="([^"]+)"`))...)
}

func (v *visitor) send(method, path, body string) answer {
	v.t.Helper()
	request, err := http.NewRequest(method, v.url+path, strings.NewReader(body))
	v.must(err)
	request.Header = v.headers.Clone()
	response, err := v.client.Do(request)
	v.must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	v.must(err)
	return answer{v.t, method + " " + path, response.StatusCode, response.Header, string(text)}.lacks(i18n.Missing)
}

type answer struct {
	t       *testing.T
	request string
	status  int
	header  http.Header
	body    string
}

func (a answer) is(status int) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Errorf("%s: status %d, want %d: %s", a.request, a.status, status, a.text())
	}
	return a
}

// says wants the texts in this order.
func (a answer) says(texts ...string) answer {
	a.t.Helper()
	rest := a.text()
	for _, text := range texts {
		_, after, found := strings.Cut(rest, text)
		if !found {
			a.t.Errorf("%s lacks %q in: %s", a.request, text, rest)
			continue
		}
		rest = after
	}
	return a
}

func (a answer) lacks(texts ...string) answer {
	a.t.Helper()
	for _, text := range texts {
		if strings.Contains(a.body, text) {
			a.t.Errorf("%s has %q", a.request, text)
		}
	}
	return a
}

func (a answer) find(pattern string) string {
	a.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(a.body)
	if match == nil {
		a.t.Fatalf("%s has no %s", a.request, pattern)
	}
	return html.UnescapeString(match[1])
}

func (a answer) decode(into any) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.body), into); err != nil {
		a.t.Fatalf("%s: %v", a.request, err)
	}
}

func (a answer) location() string { return a.header.Get("Location") }

var markup = regexp.MustCompile(`(?s)<svg.*?</svg>|<[^>]*>`)

// text is what a reader sees, on one line.
func (a answer) text() string {
	if !strings.HasPrefix(a.header.Get("Content-Type"), "text/html") {
		return a.body
	}
	return strings.Join(strings.Fields(html.UnescapeString(markup.ReplaceAllString(a.body, " "))), " ")
}
