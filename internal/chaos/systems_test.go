package chaos

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	searchLag  = 200 * time.Millisecond
	answerTime = 60 * time.Millisecond // so that faults find calls in flight
)

type record struct {
	ID       int `json:"id"`
	Revision int `json:"revision"`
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

func (s *system) heal() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.healed = true
}

var mishaps = []string{"cut before", "cut after", "500 before", "503 after", "late", "throttled", "refused"}

func (s *system) mishap() string {
	s.mu.Lock()
	defer s.mu.Unlock()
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
	mishap := s.mishap()
	switch mishap {
	case "cut before":
		panic(http.ErrAbortHandler)
	case "500 before", "throttled", "refused":
		w.WriteHeader(map[string]int{"500 before": 500, "throttled": 429, "refused": 422}[mishap])
		return
	case "late": // after the caller has given up, and within the time to settle
		time.Sleep(timeout + settle/6)
	}

	var answer any = sent
	if r.Method == http.MethodGet {
		answer = s.find(r.URL.Path)
	} else {
		s.apply(effect{record: sent, creates: r.Method == http.MethodPost}, r.Header.Get("Idempotency-Key"))
	}
	time.Sleep(answerTime)
	switch mishap {
	case "cut after":
		panic(http.ErrAbortHandler)
	case "503 after":
		w.WriteHeader(http.StatusServiceUnavailable)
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
