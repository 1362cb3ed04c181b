package chaos

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	searchLag   = 200 * time.Millisecond
	proxyLosing = 400 * time.Millisecond
	answerTime  = 60 * time.Millisecond // so that faults find calls in flight
)

type record struct {
	ID       int `json:"id"`
	Revision int `json:"revision"`
	Tie      int `json:"tie"` // which change of that revision it is
}

func (r record) before(other record) bool {
	return r.Revision < other.Revision || r.Revision == other.Revision && r.Tie < other.Tie
}

type page struct {
	Items []record `json:"items"`
}

// effect is a line of a system's own log: a write that took effect.
type effect struct {
	record
	creates bool
	at      time.Time
}

// system applies every write that it is sent, unless it honours keys. A few
// calls in a hundred go wrong, and in a storm most do.
type system struct {
	mu         sync.Mutex
	random     *rand.Rand
	keys       map[string]bool // nil unless it honours them
	log        map[int][]effect
	lastWrite  map[int]time.Time
	stormUntil time.Time
	proxyFrom  time.Time
	healed     bool
	mishaps    int
}

func newSystem(seed uint64, honoursKeys bool) *system {
	s := &system{random: rand.New(rand.NewPCG(seed, 2)), log: map[int][]effect{}, lastWrite: map[int]time.Time{}}
	if honoursKeys {
		s.keys = map[string]bool{}
	}
	return s
}

func (s *system) storm(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stormUntil = time.Now().Add(d)
}

// hideBehindProxy has a proxy answer 502 to what the system applies, and
// then "404 page not found" to everything, until well after any write has settled.
func (s *system) hideBehindProxy() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.proxyFrom = time.Now()
}

func (s *system) heal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.healed = true
}

var mishaps = []string{
	"cut before", "cut after", "500 before", "503 after", "late", "throttled", "refused",
	"502, then lands", "cut, then lands", "no in a 200",
}

// noInA200 are refusals that look like success. To a search, each has no record in it.
var noInA200 = []string{
	`{"Fault": {"Error": [{"Message": "try later"}]}}`, `{"success": false}`, `{"items": [], "status": "error"}`,
	`{"data": {"recordCreate": {"userErrors": [{"message": "no stock"}]}}}`, "<br />\n<b>Fatal error</b>: out of memory",
}

func (s *system) mishap() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch behindProxy := time.Since(s.proxyFrom); {
	case behindProxy < proxyLosing:
		s.mishaps++
		return "502 after"
	case behindProxy < proxyLosing+timeout+settle+time.Second:
		s.mishaps++
		return "proxy's 404"
	}
	share := 0.03
	if time.Now().Before(s.stormUntil) {
		share = 0.6
	}
	if s.healed || s.random.Float64() > share {
		return ""
	}
	s.mishaps++
	return mishaps[s.random.IntN(len(mishaps))]
}

func (s *system) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var sent record
	if r.Method != http.MethodGet {
		if json.NewDecoder(r.Body).Decode(&sent) != nil {
			panic(http.ErrAbortHandler)
		}
		s.mu.Lock()
		s.lastWrite[sent.ID] = time.Now()
		s.mu.Unlock()
	}
	key, creates := r.Header.Get("Idempotency-Key"), r.Method == http.MethodPost
	apply := func() { s.apply(effect{record: sent, creates: creates}, key) }
	mishap := s.mishap()
	switch mishap {
	case "cut before":
		panic(http.ErrAbortHandler)
	case "500 before", "throttled", "refused":
		w.WriteHeader(map[string]int{"500 before": 500, "throttled": 429, "refused": 422}[mishap])
		return
	case "proxy's 404":
		http.NotFound(w, r)
		return
	case "no in a 200":
		_, _ = io.WriteString(w, noInA200[(sent.ID+len(r.URL.Path)+time.Now().Second())%len(noInA200)])
		return
	case "502, then lands", "cut, then lands":
		if r.Method != http.MethodGet {
			time.AfterFunc(timeout+settle/6, apply)
		}
		if mishap == "cut, then lands" {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(http.StatusBadGateway)
		return
	case "late": // after the caller has given up, and within the time to settle
		time.Sleep(timeout + settle/6)
	}

	var answer any = sent
	if r.Method == http.MethodGet {
		answer = page{s.find(r.URL.Path)}
	} else {
		apply()
	}
	time.Sleep(answerTime)
	switch mishap {
	case "cut after":
		panic(http.ErrAbortHandler)
	case "503 after":
		w.WriteHeader(http.StatusServiceUnavailable)
	case "502 after":
		w.WriteHeader(http.StatusBadGateway)
	default:
		_ = json.NewEncoder(w).Encode(answer)
	}
}

func (s *system) apply(e effect, key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.keys[key] {
		return
	}
	if s.keys != nil {
		s.keys[key] = true
	}
	e.at = time.Now()
	s.log[e.ID] = append(s.log[e.ID], e)
}

// find shows a record only some time after it was made.
func (s *system) find(path string) []record {
	s.mu.Lock()
	defer s.mu.Unlock()
	logs, found := s.log, []record{}
	if text, one := strings.CutPrefix(path, "/records/"); one {
		id, _ := strconv.Atoi(text)
		logs = map[int][]effect{id: s.log[id]}
	}
	for _, effects := range logs {
		for _, e := range effects {
			if e.creates && time.Since(e.at) > searchLag {
				found = append(found, e.record)
			}
		}
	}
	return found
}

// holds is what a careful person would say of an order. They don't say while a write may be on its way.
func (s *system) holds(id int) (held, sure bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.log[id] {
		held = held || e.creates
	}
	return held, held || time.Since(s.lastWrite[id]) > timeout+settle
}
