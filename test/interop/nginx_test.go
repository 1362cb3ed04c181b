//go:build interop

package interop

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"relevo/internal/access/auth"
	"relevo/internal/gateway/receive"
	"relevo/models"
	. "relevo/test/apptest"
)

// visitor reaches nginx over TLS from one loopback address.
type visitor struct {
	*trial
	client *http.Client
}

func (x *trial) visitorAt(ip string) visitor {
	pem, err := os.ReadFile(x.Env["NGINX_CERTIFICATE"])
	x.Must(err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(pem)
	dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(ip)}}
	return visitor{x, &http.Client{
		Transport:     &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DialContext: dialer.DialContext, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (v visitor) do(method, address string, headers map[string]string, body []byte) Response {
	v.T.Helper()
	request, err := http.NewRequest(method, address, bytes.NewReader(body))
	v.Must(err)
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	response, err := v.client.Do(request)
	v.Must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	v.Must(err)
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(text)}
}

func (v visitor) post(source, body string, headers map[string]string) Response {
	v.T.Helper()
	cfg := v.Node.Config()
	request, err := receive.Sign(cfg.Sources[source], cfg.PublicURL, receive.Pasted{Body: []byte(body), Headers: headers}, time.Now())
	v.Must(err)
	return v.do(request.Method, request.URL, request.Headers, request.Body)
}

// The first source's signature covers the address that was called.
const moreSources = `sources:
  till: {provider: square, secrets: [{value: '${SECRET}'}]}
  partner: {provider: hmac, secrets: [{value: '${SECRET}'}], signature: {header: partner_signature}, allow_ips: [127.0.0.2]}
`

func TestBehindNginxWithTLS(t *testing.T) {
	x := newTrial(t, "nginx")
	site := "https://127.0.0.1:" + x.port
	x.Env["RELEVO_URL"], x.Env["NGINX_CERTIFICATE"] = site, filepath.Join(t.TempDir(), "relevo.pem")
	erp := x.System("ERP_URL", nil)
	node := x.Start(x.recipe("sources:\n", moreSources))
	nodeDown := "127.0.0.1:" + x.freePort()
	x.serve(strings.TrimPrefix(node.Address, "http://"), nodeDown, strings.TrimPrefix(node.Hooks, "http://"))
	staff, partner, stranger := x.visitorAt("127.0.0.1"), x.visitorAt("127.0.0.2"), x.visitorAt("127.0.0.3")

	for _, outcome := range []string{"accepted", "duplicate", "duplicate"} {
		Contains(t, "a webhook, with one node down", stranger.post("shop", smallOrder(1, "Peña"), nil).Body, outcome)
	}
	x.Settle()
	Equal(t, "calls", len(erp.Calls("")), 1)
	Contains(t, "a signed address", stranger.post("till", `{"event_id": "1", "type": "a"}`, nil).Body, "accepted")
	Contains(t, "3 MB", stranger.post("shop", smallOrder(2, strings.Repeat("a", 3<<20)), nil).Body, "accepted")
	Contains(t, "6 MB", stranger.post("shop", smallOrder(3, strings.Repeat("a", 6<<20)), nil).Body, "5MiB")

	Equal(t, "an allowed address", partner.post("partner", `{"id": 1}`, nil).Status, 200)
	Equal(t, "another that claims it", stranger.post("partner", `{"id": 2}`, map[string]string{"X-Forwarded-For": "127.0.0.2"}).Status, 403)
	Equal(t, "the dashboard, for a stranger", stranger.do("GET", site+"/login", nil, nil).Status, 403)

	const password = "a long enough password"
	x.Must(auth.AddUser(t.Context(), x.DB, models.Actor{Name: "test", Role: models.Admin}, "staff@example.com", password, models.Support))
	signedIn := staff.do("POST", site+"/login", map[string]string{"Origin": site, "Content-Type": "application/x-www-form-urlencoded"},
		[]byte(url.Values{"email": {"staff@example.com"}, "password": {password}}.Encode()))
	cookie, err := http.ParseSetCookie(signedIn.Header.Get("Set-Cookie"))
	x.Must(err)
	Equal(t, "the cookie is for TLS only", cookie.Secure, true)
	Equal(t, "where signing in leads", signedIn.Header.Get("Location"), "/")
	x.Await("the refusal to be noted", func() bool { return x.Count("rejections WHERE source = 'partner'") > 0 })
	Contains(t, "the receiver's page", staff.do("GET", site+"/receiver", map[string]string{"Cookie": cookie.Name + "=" + cookie.Value}, nil).Body,
		site+"/hooks/shop", "127.0.0.3")
}
