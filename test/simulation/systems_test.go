package simulation

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"relevo/internal/gateway/flow"
	"relevo/internal/gateway/remote"
	"relevo/models"
)

const searchLag = 500 * ms

// effect is a write that a system has applied.
type effect struct {
	record
	creates     bool
	firstTried  time.Time // under its key, if the system keeps keys
	written, at time.Time // when Relevo wrote the attempt down, and when it took effect
}

// system applies every write that reaches it, unless it still knows the key.
type system struct {
	keysKept time.Duration
	keys     map[string]time.Time
	tried    map[string]time.Time // when each key was first sent
	log      map[string][]effect  // by the record's address
	quietAt  map[string]time.Time // from then on, no write to that address is on its way

	storm, down, proxyLoses, proxyAnswers span
}

func newSystem(keysKept time.Duration) *system {
	return &system{
		keysKept: keysKept, keys: map[string]time.Time{}, tried: map[string]time.Time{},
		log: map[string][]effect{}, quietAt: map[string]time.Time{},
	}
}

// When a write takes effect.
type landing int

const (
	never landing = iota
	atOnce
	late // at any time that `settle` allows
)

// A mishap is one way in which a call goes wrong. A status of 0 is a cut, unless it hangs.
type mishap struct {
	name   string
	lands  landing
	status int
	body   string
}

var (
	unreachable  = mishap{"unreachable", never, 0, ""}
	proxyLoses   = mishap{"502 after", atOnce, 502, "Bad Gateway"}
	proxyAnswers = mishap{"a proxy's 404", never, 404, "404 page not found"}
	mishaps      = []mishap{
		unreachable, proxyLoses, proxyAnswers,
		{"cut before", never, 0, ""}, {"cut after", atOnce, 0, ""}, {"cut, then lands", late, 0, ""},
		{"hangs", never, 0, ""}, {"hangs", atOnce, 0, ""}, {"hangs", late, 0, ""},
		{"500 before", never, 500, ""}, {"500 after", atOnce, 500, ""}, {"503 after", atOnce, 503, ""},
		{"502, then lands", late, 502, ""}, {"a proxy's 500, then lands", late, 500, "upstream connect error"},
		{"throttled", never, 429, ""}, {"refused", never, 422, `{"message": "no stock"}`}, {"refused", never, 400, ""},
		{"no in a 200", never, 200, `{"Fault": {"Error": [{"Message": "try later"}]}}`},
		{"no in a 200", never, 200, `{"success": false}`},
		{"no in a 200", never, 200, `{"items": [], "status": "error"}`},
		{"no in a 200", never, 200, `{"items": [], "ok": false}`},
		{"no in a 200", never, 200, `{"data": {"recordCreate": {"userErrors": [{"message": "no stock"}]}}}`},
		{"no in a 200", never, 200, "<br />\n<b>Fatal error</b>: out of memory"},
	}
)

func (w *world) mishapAt(s *system) mishap {
	switch {
	case s.down.holds(w.now):
		return unreachable
	case s.proxyLoses.holds(w.now):
		return proxyLoses
	case s.proxyAnswers.holds(w.now) && w.chance(80): // not all of its backends are down
		return proxyAnswers
	case w.chance(6), s.storm.holds(w.now) && w.chance(60):
		return pick(w, mishaps)
	}
	return mishap{"ok", atOnce, 200, ""}
}

// serve takes a call that leaves now, and gives the answer that will come.
func (w *world) serve(o *order, call *flow.Call) remote.Answer {
	name, request := family(call.System.Name), call.Message
	s := w.systems[name]
	m := w.mishapAt(s)
	w.note(o, "%s %s%s %s: %s", request.Method, call.System.Name, request.Target, request.Body, m.name)
	if request.Method != http.MethodGet {
		w.write(o, name, call, m.lands)
	}

	answer := remote.Answer{Status: m.status, Body: []byte(m.body), Sent: m != unreachable, Took: 10*ms + w.upTo(150*ms)}
	switch left := call.Attempt.Deadline.Sub(w.now); {
	case m == unreachable:
		answer.Failure = models.Because(models.Unreachable, "detail", "connection refused")
	case m.name == "hangs" || answer.Took > left:
		answer = remote.Answer{Failure: models.Because(models.TimedOut, "timeout", timeout.String()), Sent: true, Took: left}
	case m.status == 0:
		answer.Failure = models.Because(models.ConnectionCut)
	case m.name == "ok" && request.Method == http.MethodGet:
		answer.Body = s.search(request.Target, w.now)
	case m.name == "ok":
		answer.Body = request.Body
	}
	w.tally["calls"]++
	if m.name != "ok" {
		w.tally["calls that went wrong"]++
	}
	return answer
}

func (w *world) write(o *order, name string, call *flow.Call, lands landing) {
	s, address, arrived := w.systems[name], call.Message.Target, w.now
	e := effect{creates: call.Message.Method == http.MethodPost, written: call.Attempt.StartedAt}
	if err := json.Unmarshal(call.Message.Body, &e.record); err != nil {
		panic(err)
	}
	if e.creates {
		address = fmt.Sprint(address, "/", e.ID)
	}
	if s.keysKept > 0 {
		s.tried[call.Key] = cmp.Or(s.tried[call.Key], e.written)
		e.firstTried = s.tried[call.Key]
	}
	apply := func() {
		if s.keysKept > 0 && call.Message.KeyHeader != "" {
			if arrived.Before(s.keys[call.Key]) {
				return
			}
			s.keys[call.Key] = arrived.Add(s.keysKept)
		}
		e.at = w.now
		w.note(o, "%s applies %s %s", name, address, e.Hook)
		w.judgeEffect(o, name+address, s.log[address], e)
		s.log[address] = append(s.log[address], e)
		w.tally["writes applied"]++
	}
	s.quietAt[address] = call.Attempt.Deadline.Add(settle)
	switch lands {
	case atOnce:
		apply()
	case late:
		w.after(w.upTo(s.quietAt[address].Sub(w.now)-searchLag), apply)
	}
}

// search shows a record only some time after it was made.
func (s *system) search(address string, now time.Time) []byte {
	if log := s.log[address]; len(log) > 0 && now.Sub(log[0].at) >= searchLag {
		return fmt.Appendf(nil, `{"items": [{"id": %d}]}`, log[0].ID)
	}
	return []byte(`{"items": []}`)
}

// finds says whether a step's write has taken effect, and whether a careful person would say so yet.
// One from the lost time tells them nothing of a copy that may be on its way.
func (w *world) finds(o *order, hook webhook, step, systemName string) (applied, sure bool) {
	s, address := w.systems[family(systemName)], fmt.Sprint("/orders/", o.id)
	if step == "customer" {
		address = fmt.Sprint("/customers/", o.customer)
	}
	at := slices.IndexFunc(s.log[address], func(e effect) bool { return e.record == hook.record || e.creates && hook.kind == "created" })
	return at >= 0, at >= 0 && !w.wasLost(s.log[address][at]) || w.now.After(s.quietAt[address])
}
