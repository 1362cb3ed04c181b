package app_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"relevo/internal/access/auth"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	toERP = Shop + `
systems: {erp: {url: '${ERP}', idempotency: {kept: 1h}, retry: {first: 5ms, max: 20ms, budget: 1000%}}}
flows: {orders: {source: shop, steps: [{name: create, system: erp, path: '/orders/\(.order.id)'}]}}
`
	password = "a long password"
)

// A person is a browser with no scripts: it keeps cookies and follows redirects.
type person struct {
	rig    *Rig
	client *http.Client
	// The last answer:
	status     int
	path, page string
}

func stranger(r *Rig) *person {
	jar, err := cookiejar.New(nil)
	r.Must(err)
	p := &person{rig: r, client: &http.Client{Jar: jar, Transport: &http.Transport{}}}
	r.T.Cleanup(p.client.CloseIdleConnections)
	return p
}

func signedIn(r *Rig, email string, role models.Role) *person {
	r.T.Helper()
	r.Must(auth.AddUser(r.T.Context(), r.DB, models.Actor{Name: "test", Role: models.Admin}, email, password, role))
	return stranger(r).post("/login", "email", email, "password", password).is(200)
}

func (p *person) do(method, address, form string) *person {
	p.rig.T.Helper()
	if strings.HasPrefix(address, "/") {
		address = p.rig.Node.Address + address
	}
	request, err := http.NewRequestWithContext(p.rig.T.Context(), method, address, strings.NewReader(form))
	p.rig.Must(err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	answer, err := p.client.Do(request)
	p.rig.Must(err)
	defer answer.Body.Close()
	page, err := io.ReadAll(answer.Body)
	p.rig.Must(err)
	p.status, p.path, p.page = answer.StatusCode, answer.Request.URL.Path, string(page)
	return p
}

func (p *person) get(address string) *person {
	p.rig.T.Helper()
	return p.do(http.MethodGet, address, "")
}

// post sends a form, with the CSRF value of the last page.
func (p *person) post(address string, pairs ...string) *person {
	p.rig.T.Helper()
	form := url.Values{"csrf": {p.find(`name="csrf" value="([^"]+)"`)}}
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return p.do(http.MethodPost, address, form.Encode())
}

func (p *person) find(pattern string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(p.page); match != nil {
		return match[1]
	}
	return ""
}

func (p *person) secret() string { return p.find(`class="secret">([^<]+)<`) }

func (p *person) is(status int, texts ...string) *person {
	p.rig.T.Helper()
	Equal(p.rig.T, "the status of "+p.path, p.status, status)
	Contains(p.rig.T, p.path, p.page, texts...)
	return p
}

func (p *person) isSignedOut() {
	p.rig.T.Helper()
	Equal(p.rig.T, "where /account leads", p.get("/account").path, "/login")
}

func withToken(r *Rig, token, path string) Response {
	return r.Do("GET", r.Node.Address+path, map[string]string{"Authorization": "Bearer " + token}, nil)
}
