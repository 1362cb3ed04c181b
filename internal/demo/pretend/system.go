package pretend

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"
)

// maxLog bounds the logs of a demo that is left running for days.
const maxLog = 200_000

// Request is one request that a system received.
type Request struct {
	At     time.Time
	Route  string
	URL    string // path and query
	Header http.Header
	Body   []byte
	Fault  FaultKind // empty if none struck it
	// Status is 0 while the request is being held. After a Cut it is the status
	// that the caller never saw.
	Status int
	// Applied says that the request changed the system's records.
	Applied bool
}

// System is what the shop, the ERP and the CRM share: a fault that can be
// switched at any time, and a log of the requests received.
type System struct {
	// mu also guards the records of the system that embeds this one, so that a
	// write and its line in the log appear together.
	mu       sync.Mutex
	fault    Fault
	dice     *rand.Rand
	log      []*Request
	outage   *answer       // what Down says in place of a bare 503
	switched chan struct{} // closed when the fault is replaced
	changed  chan struct{} // closed when a request arrives or ends
}

func newSystem(seed uint64) *System {
	return &System{
		dice:     rand.New(rand.NewPCG(seed, 0)),
		switched: make(chan struct{}),
		changed:  make(chan struct{}),
	}
}

// SetFault replaces the present fault, and lets held requests through.
func (s *System) SetFault(f Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = f
	broadcast(&s.switched)
}

// Heal ends the present fault. Call it before closing a server that may be
// holding requests.
func (s *System) Heal() { s.SetFault(Fault{}) }

// Fault returns the present fault.
func (s *System) Fault() Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.fault
}

// Requests returns the requests received on the given routes, or on all of
// them, oldest first.
func (s *System) Requests(routes ...string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	var requests []Request
	for _, r := range s.log {
		if len(routes) == 0 || slices.Contains(routes, r.Route) {
			requests = append(requests, *r)
		}
	}
	return requests
}

// Await returns once done is true, asking again whenever a request arrives or ends.
func (s *System) Await(ctx context.Context, done func() bool) error {
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		if done() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// strike returns the fault that a request suffers, if any. The caller holds mu.
func (s *System) strike(rt route) Fault {
	f := s.fault
	if !f.covers(rt) || s.dice.Float64() >= cmp.Or(f.Share, 1) {
		return Fault{}
	}
	if f.Next == 1 {
		s.fault = Fault{}
	} else if f.Next > 1 {
		s.fault.Next--
	}
	return f
}

func broadcast(signal *chan struct{}) {
	close(*signal)
	*signal = make(chan struct{})
}

func appendBounded[T any](log []T, entry T) []T {
	if len(log) >= maxLog {
		log = log[1:]
	}
	return append(log, entry)
}
