package apptest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"relevo/internal/access/auth"
	"relevo/internal/app"
	"relevo/internal/gateway/receive"
	"relevo/models"
)

var client = &http.Client{
	Timeout:       patience,
	Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Order is an event of Shop: a revision of an order.
func Order(eventType string, order, revision int) string {
	return fmt.Sprintf(`{"id": "%s-%d-%d", "type": %[1]q, "order": {"id": %[2]d, "number": "A-%[2]d", "revision": %[3]d,
		"total": 34.50, "name": "Ana Muñoz", "email": "ana@example.com", "lines": [{"sku": "A"}, {"sku": "B"}, {"sku": "C"}]}}`,
		eventType, order, revision)
}

// Response is an answer from Relevo.
type Response struct {
	Status int
	Header http.Header
	Body   string
	Events []struct {
		ID, Key, Outcome, State, Reason string
		References                      map[string]string
	}
}

// Do makes a request. It may be called from any goroutine.
func (r *Rig) Do(method, url string, headers map[string]string, body []byte) (answer Response) {
	r.T.Helper()
	request, err := http.NewRequestWithContext(r.T.Context(), method, url, bytes.NewReader(body))
	if err != nil {
		r.T.Error(err)
		return answer
	}
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	response, err := client.Do(request)
	if err != nil {
		r.T.Error(err)
		return answer
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body) // what is missing fails the test's own check
	_ = json.Unmarshal(text, &answer)    // only a receipt has events
	answer.Status, answer.Header, answer.Body = response.StatusCode, response.Header, string(text)
	return answer
}

// Sign signs a draft as a source's sender would.
func (r *Rig) Sign(node *app.App, source string, draft receive.Pasted) receive.Request {
	r.T.Helper()
	request, err := receive.Sign(node.Config().Sources[source], node.Address, draft, time.Now())
	if err != nil {
		r.T.Error(err)
	}
	return request
}

// Deliver posts a signed request.
func (r *Rig) Deliver(request receive.Request) Response {
	r.T.Helper()
	return r.Do(request.Method, request.URL, request.Headers, request.Body)
}

// Post signs a body and posts it to the first node.
func (r *Rig) Post(source, body string) Response {
	r.T.Helper()
	return r.Deliver(r.Sign(r.Node, source, receive.Pasted{Body: []byte(body)}))
}

// Send posts an event of Shop that must be accepted, and gives its id.
func (r *Rig) Send(body string) string {
	r.T.Helper()
	return r.Outcome(r.Post("shop", body), http.StatusOK, "accepted")
}

// Outcome checks a receipt for one event, and gives the event's id.
func (r *Rig) Outcome(answer Response, status int, outcome string) string {
	r.T.Helper()
	if answer.Status != status || len(answer.Events) != 1 || answer.Events[0].Outcome != outcome {
		r.T.Fatalf("got %d %s, want %d with one event %s", answer.Status, answer.Body, status, outcome)
	}
	return answer.Events[0].ID
}

// Token is the API token of a user with a role, ROLE@example.com.
func (r *Rig) Token(role models.Role) string {
	r.T.Helper()
	if token, made := r.tokens.Load(role); made {
		return fmt.Sprint(token)
	}
	// With no password, since hashing one is slow on purpose.
	email := string(role) + "@example.com"
	r.Exec(`INSERT INTO users (email, password_hash, role, created_at) VALUES (?, '', ?, now()) ON CONFLICT DO NOTHING`, email, role)
	token, err := auth.CreateToken(r.T.Context(), r.DB, models.Actor{Name: "test", Role: models.Admin}, email)
	r.Must(err)
	r.tokens.Store(role, token)
	return token
}

// API calls the API. call is a method and a path below /api/v1.
func (r *Rig) API(role models.Role, call, body string) Response {
	r.T.Helper()
	method, path, _ := strings.Cut(call, " ")
	headers := map[string]string{"Authorization": "Bearer " + r.Token(role), "Content-Type": "application/json"}
	return r.Do(method, r.Node.Address+"/api/v1"+path, headers, []byte(body))
}

// Act acts on a dead letter, and checks the answer's status.
func (r *Rig) Act(role models.Role, letter models.DeadLetter, action, body string, status int) Response {
	r.T.Helper()
	answer := r.API(role, fmt.Sprintf("POST /dead-letters/%d/%s", letter.ID, action), body)
	if answer.Status != status {
		r.T.Fatalf("%s %s as %s: got %d %s, want %d", action, body, role, answer.Status, answer.Body, status)
	}
	return answer
}

// Replay replays a dead letter as support.
func (r *Rig) Replay(letter models.DeadLetter) {
	r.T.Helper()
	r.Act(models.Support, letter, "replay", "", http.StatusOK)
}

// Listening reports whether anything takes connections at an http:// address.
func Listening(address string) bool {
	conn, err := net.DialTimeout("tcp", strings.TrimPrefix(address, "http://"), time.Second) //nolint:noctx // bounded by its timeout
	return err == nil && conn.Close() == nil
}
