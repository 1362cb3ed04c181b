package simulation

import (
	"container/heap"
	"crypto/sha256"
	"fmt"
	"hash"
	"math/rand/v2"
	"time"

	"relevo/internal/gateway/flow"
)

const ms = time.Millisecond

var dawn = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

// world is one round. Nothing in it may read the real clock, or depend on the order of a map.
type world struct {
	random *rand.Rand
	now    time.Time
	agenda agenda
	lastID int64 // of anything; it survives a rewind, as the real ids do by skipping ahead

	orders  []*order
	systems map[string]*system
	calmAt  time.Time // from then on nothing goes wrong, and people finish what is left

	nodes       [3]node
	store       store
	conditions  flow.Conditions
	renames     int
	pausedUntil time.Time
	lost        []span // what the database has forgotten

	history hash.Hash
	tally   map[string]int
	broken  string // the first promise to break, with the story of its order
}

type span struct{ from, to time.Time }

func (s span) holds(at time.Time) bool { return !at.Before(s.from) && !at.After(s.to) }

// simulate runs a round until all is quiet, or a promise breaks.
func simulate(seed uint64, round, events, faultCount int) *world {
	w := &world{
		random: rand.New(rand.NewPCG(seed, uint64(round))), now: dawn, history: sha256.New(), tally: map[string]int{},
		systems: map[string]*system{"keyed": newSystem(keysKept), "lookup": newSystem(0), "plain": newSystem(0)},
	}
	busy := w.openShop(events)
	w.calmAt, w.store = dawn.Add(busy+30*time.Second), newStore(len(w.orders))
	for range faultCount {
		w.after(w.upTo(busy), w.strike)
	}
	for len(w.agenda) > 0 && w.broken == "" && w.now.Before(w.calmAt.Add(time.Hour)) {
		next := heap.Pop(&w.agenda).(appointment)
		w.now = next.at
		next.do()
	}
	for _, o := range w.orders {
		if w.broken == "" {
			w.judgeEnd(o)
		}
	}
	return w
}

func (w *world) after(d time.Duration, do func()) {
	heap.Push(&w.agenda, appointment{w.now.Add(max(d, 0)), w.newID(), do})
}

func (w *world) newID() int64 {
	w.lastID++
	return w.lastID
}

func (w *world) upTo(d time.Duration) time.Duration { return time.Duration(w.random.Int64N(int64(d))) }

func (w *world) chance(percent float64) bool {
	return w.now.Before(w.calmAt) && w.random.Float64()*100 < percent
}

func pick[T any](w *world, among []T) T { return among[w.random.IntN(len(among))] }

// note adds a line to the history, and to an order's story.
func (w *world) note(o *order, format string, args ...any) {
	from := len(o.story)
	o.story = fmt.Appendf(fmt.Appendf(o.story, "\n%9d ms  ", w.now.Sub(dawn)/ms), format, args...)
	w.history.Write(o.story[from:])
}

type appointment struct {
	at time.Time
	id int64 // breaks ties
	do func()
}

// agenda is a heap of what is to happen, soonest first.
type agenda []appointment

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)   { *a = append(*a, x.(appointment)) }

func (a agenda) Less(i, j int) bool {
	return a[i].at.Before(a[j].at) || a[i].at.Equal(a[j].at) && a[i].id < a[j].id
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}
