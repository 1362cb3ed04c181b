package pretend

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"math"
	"net/http"
	"strconv"
	"time"
)

const maxBody = 1 << 20

// route is one operation of a system. Its handler runs with System.mu held.
type route struct {
	name   string
	writes bool
	handle func(*call) answer
}

// call is a request on its way through a handler.
type call struct {
	*http.Request
	body    []byte
	fault   FaultKind
	applied bool
}

// apply makes a change to the records, unless the system is being forgetful.
func (c *call) apply(change func()) {
	if c.fault != Forgetful {
		change()
		c.applied = true
	}
}

// answer is built whole before it is sent, so that it can be cut or replayed.
type answer struct {
	status int
	header http.Header
	body   []byte
}

func jsonAnswer(status int, value any) answer {
	return answer{status, http.Header{"Content-Type": {"application/json; charset=utf-8"}}, encode(value)}
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // only this package's own records are encoded
	}
	return data
}

// newMux serves routes whose names are ServeMux patterns.
func (s *System) newMux(routes ...route) *http.ServeMux {
	mux := http.NewServeMux()
	for _, rt := range routes {
		mux.HandleFunc(rt.name, func(w http.ResponseWriter, r *http.Request) {
			if c, ok := readCall(w, r); ok {
				s.serve(w, c, rt)
			}
		})
	}
	return mux
}

func readCall(w http.ResponseWriter, r *http.Request) (*call, bool) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		http.Error(w, "unreadable body", http.StatusBadRequest)
		return nil, false
	}
	return &call{Request: r, body: body}, true
}

func (s *System) serve(w http.ResponseWriter, c *call, rt route) {
	entry, fault, switched := s.admit(c, rt)
	if fault.Kind == Slow {
		select {
		case <-time.After(cmp.Or(fault.Delay, time.Minute)):
		case <-switched:
		}
	}
	a := s.answer(c, rt, fault, entry)
	if fault.Kind == Cut {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), a.header)
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // the caller may have gone
}

func (s *System) admit(c *call, rt route) (*Request, Fault, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fault := s.strike(rt)
	c.fault = fault.Kind
	entry := &Request{At: time.Now(), Route: rt.name, URL: c.URL.RequestURI(), Header: c.Header.Clone(), Body: c.body, Fault: fault.Kind}
	s.log = appendBounded(s.log, entry)
	broadcast(&s.changed)
	return entry, fault, s.switched
}

func (s *System) answer(c *call, rt route, fault Fault, entry *Request) answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	var a answer
	switch {
	case fault.Kind == Down && fault.RetryAfter == 0 && s.outage != nil:
		a = *s.outage
	case fault.Kind == Down:
		a = turnAway(http.StatusServiceUnavailable, fault.RetryAfter)
	case fault.Kind == Throttled:
		a = turnAway(http.StatusTooManyRequests, cmp.Or(fault.RetryAfter, time.Second))
	default:
		a = rt.handle(c)
	}
	entry.Status, entry.Applied = a.status, c.applied
	broadcast(&s.changed)
	return a
}

// turnAway answers as a proxy in front of the system would.
func turnAway(status int, retryAfter time.Duration) answer {
	header := http.Header{"Content-Type": {"text/plain; charset=utf-8"}}
	if retryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(int(math.Ceil(retryAfter.Seconds()))))
	}
	return answer{status, header, []byte(http.StatusText(status) + "\n")}
}
