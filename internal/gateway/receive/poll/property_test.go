package poll_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"gorm.io/gorm"

	"relevo/internal/db/postgres"
	"relevo/internal/ops/jobs"
	. "relevo/test/apptest"
)

var seeds = flag.Int("seeds", 3, "how many systems to poll in the property test")

// An unruly system has every habit by which a poll could miss a record. Its clock moves only when it changes one.
type unruly struct {
	mu       sync.Mutex
	random   *rand.Rand
	clock    time.Time
	local    *time.Location // set if its times have no zone
	sorted   func(a, b order) int
	orders   map[int]order
	late     map[int]order    // changes that are dated, and don't show yet
	history  map[int][]string // of each order's statuses, as they showed
	restless int              // changes left to make while it is being read
	calm     bool
}

func (u *unruly) spell(at time.Time) string {
	if u.local != nil {
		return at.In(u.local).Format("2006-01-02T15:04:05")
	}
	return at.UTC().Format(time.RFC3339)
}

func (u *unruly) show(o order) {
	u.orders[o.ID], u.history[o.ID] = o, append(u.history[o.ID], o.Updated+" "+o.Status)
	delete(u.late, o.ID)
}

// change makes an order or changes it, often back, or deletes it.
func (u *unruly) change(id int) {
	if u.random.IntN(3) == 0 { // so that most share a timestamp
		u.clock = u.clock.Add(time.Duration(u.random.IntN(150)) * time.Second)
	}
	for _, id := range slices.Sorted(maps.Keys(u.late)) {
		if u.clock.Sub(u.late[id].at) > 2*time.Minute {
			u.show(u.late[id])
		}
	}
	changed := order{id, []string{"open", "paid"}[u.random.IntN(2)], u.spell(u.clock), u.clock}
	switch _, locked := u.late[id]; {
	case locked || changed == u.orders[id]:
	case u.random.IntN(10) == 0:
		delete(u.orders, id)
	case u.random.IntN(5) == 0:
		u.late[id], u.history[id] = changed, slices.Clone(u.history[id]) // which takes a new id
	default:
		u.show(changed)
	}
}

func (u *unruly) serve(c Call) Reply {
	u.mu.Lock()
	defer u.mu.Unlock()
	if luck := u.random.IntN(200); !u.calm && luck < 4 {
		return []Reply{{Status: 500}, {Cut: true}, JSON(`{"error": "try later"}`), JSON("<html><body>Maintenance</body></html>")}[luck]
	}
	query := c.URL.Query()
	size, _ := strconv.Atoi(query.Get("size"))
	offset, _ := strconv.Atoi(query.Get("offset"))
	all := slices.SortedFunc(maps.Values(u.orders), func(a, b order) int { return cmp.Or(u.sorted(a, b), a.ID-b.ID) })
	all = slices.DeleteFunc(all, func(o order) bool { return o.Updated < query.Get("since") })
	items := append([]order{}, all[min(offset, len(all)):min(offset+size, len(all))]...)
	if len(items) > 0 && u.restless > 0 && u.random.IntN(2) == 0 { // which pulls a row of the next page onto this one
		u.restless--
		u.change(items[0].ID)
	}
	page := map[string]any{"items": items, "next": nil}
	if offset+size < len(all) {
		page["next"] = offset + size
	}
	return asJSON(page)
}

func newUnruly(t *testing.T, seed int) *unruly {
	u := &unruly{random: rand.New(rand.NewPCG(uint64(seed), 1)), orders: map[int]order{}, late: map[int]order{}, history: map[int][]string{}}
	u.clock = []time.Time{ago(30 * time.Hour), ago(-time.Hour), time.Date(2026, 10, 24, 23, 40, 0, 0, time.UTC)}[seed%3]
	if seed%3 == 2 { // Madrid's clocks go back at 01:00 UTC
		var err error
		if u.local, err = time.LoadLocation("Europe/Madrid"); err != nil {
			t.Fatal(err)
		}
	}
	u.sorted = []func(a, b order) int{
		func(a, b order) int { return cmp.Compare(a.Updated, b.Updated) },
		func(a, b order) int { return cmp.Compare(b.Updated, a.Updated) },
		func(a, b order) int { return 0 },
	}[u.random.IntN(3)]
	return u
}

// settingsFor changes with each edit: the size of a page, the key, and the source's name.
func (u *unruly) settingsFor(seed, edits int) (text, source string) {
	since, size := `\($from)`, 5+edits%3
	if u.local != nil {
		since = `\($from | in_zone("Europe/Madrid"))`
	}
	paging := fmt.Sprintf(`offset: '\(($page - 1) * %d)'}`, size)
	if seed%2 == 1 {
		paging = `offset: \($cursor)}, next: .next`
	}
	source, named := "orders", "  orders:\n"
	if edits > 1 {
		source, named = "pedidos", "  pedidos:\n    was: orders\n"
	}
	return edited(
		`since: \($from), page: \($page)}`, fmt.Sprintf("since: '%s', size: %d, %s", since, size, paging),
		"key: .id", fmt.Sprintf(`key: '"%d-\(.id)"'`, edits%2), "  orders:\n", named, "source: orders", "source: "+source,
		"'{id, status}'", "'{id, status, updated}'"), source
}

// intrude works a source's passes beside the node, and crashes before, in and after its commits.
func (w *world) intrude(ctx context.Context, source string, random *rand.Rand) {
	crashing, crash := *w.Node.Polls, errors.New("crash")
	crashing.Transact = func(db *gorm.DB, work func(*postgres.Pipe) error) error {
		luck := random.IntN(4)
		if luck == 0 {
			return crash
		}
		err := w.Node.Polls.Transact(db, func(p *postgres.Pipe) error { return cmp.Or(work(p), map[int]error{1: crash}[luck]) })
		return cmp.Or(err, map[int]error{2: crash}[luck])
	}
	for ctx.Err() == nil {
		if err := crashing.Work(context.WithoutCancel(ctx), Job(jobs.Poll{Source: source})); !errors.Is(err, crash) {
			_ = jobs.Sleep(ctx, 5*time.Millisecond)
		}
	}
}

func TestNoRecordIsMissedOrRepeated(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w, u := newWorld(t), newUnruly(t, seed)
			w.erp.Answer(u.serve)
			w.Lease = time.Second // of the lanes that a crash leaves
			text, source := u.settingsFor(seed, 0)
			w.Start(text)

			for round := range 6 {
				u.mu.Lock()
				dated := u.clock.Add(-4 * time.Minute) // and so before what the last pass has read
				u.show(order{len(u.history) + 1, "open", u.spell(dated), dated})
				for range 30 {
					u.change(len(u.history) + 1)
					u.change(1 + u.random.IntN(len(u.history)+1))
				}
				u.restless = 10
				u.mu.Unlock()
				ctx, stop := context.WithCancel(t.Context())
				var other sync.WaitGroup
				started, name := w.begin(source, ""), source
				other.Go(func() { w.intrude(ctx, name, rand.New(rand.NewPCG(uint64(seed), uint64(round)))) })
				if round%2 == 1 {
					text, source = u.settingsFor(seed, 1+round/2)
					w.Reload(text)
				}
				for w.ended(started).State != "done" {
					started = w.begin(source, "")
				}
				stop()
				other.Wait()
			}

			u.mu.Lock()
			for _, o := range u.late {
				u.show(o)
			}
			u.calm, u.restless = true, 0
			u.mu.Unlock()
			w.pollOf(source, "")
			u.judge(w)
		})
	}
}

// judge wants the shop to have had some of each order's versions, once each and in order, and the last of those that still exist.
func (u *unruly) judge(w *world) {
	sent := map[int][]string{}
	for _, call := range w.shop.Calls("") {
		var o order
		w.Must(json.Unmarshal([]byte(call.Text), &o))
		sent[o.ID] = append(sent[o.ID], o.Updated+" "+o.Status)
	}
	for id, versions := range u.history {
		left := versions
		for _, version := range sent[id] {
			at := slices.Index(left, version)
			if at < 0 {
				w.T.Fatalf("order %d went %q, and the shop was sent %q", id, versions, sent[id])
			}
			left = left[at+1:]
		}
		if o, exists := u.orders[id]; exists && (len(sent[id]) == 0 || sent[id][len(sent[id])-1] != o.Updated+" "+o.Status) {
			w.T.Errorf("order %d went %q, and the shop was only sent %q", id, versions, sent[id])
		}
	}
	Equal(w.T, "dead letters", w.Count("dead_letters"), 0)
	Equal(w.T, "too few orders to tell", len(u.orders) < 50, false)
}
