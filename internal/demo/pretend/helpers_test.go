package pretend_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"relevo/internal/demo/pretend"
)

var noon = time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC)

// client calls one pretend system over real HTTP.
type client struct {
	t      *testing.T
	server *httptest.Server
	header http.Header
}

type response struct {
	status int
	header http.Header
	body   string
}

func serve(t *testing.T, handler http.Handler) *client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &client{t, server, http.Header{}}
}

func (c *client) try(ctx context.Context, method, path, body string) (response, error) {
	req, err := http.NewRequestWithContext(ctx, method, c.server.URL+path, strings.NewReader(body))
	if err != nil {
		return response{}, err
	}
	req.Header = c.header.Clone()
	req.GetBody = nil // or the transport may resend after a cut
	resp, err := c.server.Client().Do(req)
	if err != nil {
		return response{}, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	return response{resp.StatusCode, resp.Header, string(data)}, err
}

// call fails the test unless the answer has the status and contains every text.
func (c *client) call(method, path, body string, status int, texts ...string) response {
	c.t.Helper()
	got, err := c.try(c.t.Context(), method, path, body)
	if err != nil || got.status != status {
		c.t.Fatalf("%s %s: got %d %s (%v), want %d", method, path, got.status, got.body, err, status)
	}
	for _, text := range texts {
		if !strings.Contains(got.body, text) {
			c.t.Fatalf("%s %s: %s lacks %s", method, path, got.body, text)
		}
	}
	return got
}

func decode[T any](t *testing.T, r response) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.body), &value); err != nil {
		t.Fatalf("decoding %s: %v", r.body, err)
	}
	return value
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// signedInERP returns an ERP and a client that holds one of its tokens.
func signedInERP(t *testing.T, options pretend.ERPOptions) (*pretend.ERP, *client) {
	t.Helper()
	options.ClientID, options.ClientSecret = "relevo", "s3cret"
	erp := pretend.NewERP(options)
	c := serve(t, erp)
	t.Cleanup(erp.Heal)
	granted := c.call("POST", "/oauth/token", "grant_type=client_credentials&client_id=relevo&client_secret=s3cret", 200)
	c.header.Set("Authorization", "Bearer "+decode[struct {
		Token string `json:"access_token"`
	}](t, granted).Token)
	return erp, c
}
