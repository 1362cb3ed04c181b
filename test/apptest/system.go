package apptest

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"
)

// Call is a request that a System received.
type Call struct {
	*http.Request
	Text  string // its body
	At    time.Time
	Count int // 1 for the first call with its method and path
}

// Route is the call's method and path.
func (c Call) Route() string { return c.Method + " " + c.URL.Path }

// Key is the call's idempotency key.
func (c Call) Key() string { return c.Header.Get("Idempotency-Key") }

// Reply is a System's answer. The zero value is 200 with no body.
type Reply struct {
	Status  int
	Body    string
	Headers map[string]string
	Cut     bool // drop the connection instead
	Stream  func(io.Writer)
}

// JSON is a 200 with a body.
func JSON(body string) Reply { return Reply{Body: body} }

// System is a server whose answers a test writes.
type System struct {
	*httptest.Server
	rig *Rig

	mu     sync.Mutex
	answer func(Call) Reply
	calls  []Call
	counts map[string]int
}

// System starts a server, whose address becomes ${name}. A nil answer is 200 to everything.
func (r *Rig) System(name string, answer func(Call) Reply) *System {
	s := r.Unstarted(answer)
	s.Start()
	r.Env[name] = s.URL
	return s
}

// Unstarted is a System for the test to start itself, such as with TLS.
func (r *Rig) Unstarted(answer func(Call) Reply) *System {
	s := &System{rig: r, answer: answer, counts: map[string]int{}}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	r.T.Cleanup(s.Close)
	return s
}

// Answer changes how the system answers.
func (s *System) Answer(answer func(Call) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

// Always answers every call alike.
func Always(reply Reply) func(Call) Reply { return func(Call) Reply { return reply } }

// InTurn gives each route the replies in order, and then the last one for ever.
func InTurn(replies ...Reply) func(Call) Reply {
	return func(c Call) Reply { return replies[min(c.Count, len(replies))-1] }
}

// Hang holds a call until its caller gives up, or the test ends.
func (r *Rig) Hang(c Call) Reply {
	select {
	case <-c.Context().Done():
	case <-r.T.Context().Done():
	}
	return Reply{Cut: true}
}

func (s *System) serve(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body) // a part of one fails the test's own check
	call := Call{Request: request, Text: string(body), At: time.Now()}
	s.mu.Lock()
	s.counts[call.Route()]++
	call.Count = s.counts[call.Route()]
	s.calls = append(s.calls, call)
	answer := s.answer
	s.mu.Unlock()
	s.rig.signal()

	var reply Reply
	if answer != nil {
		reply = answer(call)
	}
	if reply.Cut {
		panic(http.ErrAbortHandler)
	}
	for name, value := range reply.Headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	if _, _ = io.WriteString(w, reply.Body); reply.Stream != nil {
		reply.Stream(w)
	}
}

// Calls are those whose routes start with prefix, in order.
func (s *System) Calls(prefix string) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(c Call) bool { return !strings.HasPrefix(c.Route(), prefix) })
}

// Routes tells all the calls so far, as "POST /orders, GET /orders".
func (s *System) Routes() string {
	var routes []string
	for _, call := range s.Calls("") {
		routes = append(routes, call.Route())
	}
	return strings.Join(routes, ", ")
}

// Bodies tells the bodies of all the calls so far, with spaces between.
func (s *System) Bodies() string {
	var bodies []string
	for _, call := range s.Calls("") {
		bodies = append(bodies, call.Text)
	}
	return strings.Join(bodies, " ")
}

// AwaitCalls waits until there have been n calls.
func (s *System) AwaitCalls(n int) {
	s.rig.T.Helper()
	s.rig.Await("calls to a system", func() bool { return len(s.Calls("")) >= n })
}
