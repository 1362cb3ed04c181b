package chaos

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

const (
	parcelCount = 60
	parcelPage  = 10
)

type parcel struct {
	record
	Updated time.Time `json:"updated"`
}

// warehouse sends no webhooks. It changes a parcel at each request for its list, which moves that parcel to the
// end, and it fails some of those requests. It also stands for the carrier, to whom the parcels are delivered.
type warehouse struct {
	mu      sync.Mutex
	random  *rand.Rand
	parcels []parcel // oldest change first
	carried map[int][]effect
	healed  bool
}

func newWarehouse(seed uint64) *warehouse {
	w := &warehouse{random: rand.New(rand.NewPCG(seed, 4)), carried: map[int][]effect{}}
	for id := range parcelCount {
		w.parcels = append(w.parcels, parcel{record{id, 1, 0}, time.Now().Add(time.Duration(id-parcelCount) * time.Hour)})
	}
	return w
}

func (w *warehouse) heal() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.healed = true
}

func (w *warehouse) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var sent record
	if r.Method == http.MethodPut && json.NewDecoder(r.Body).Decode(&sent) == nil {
		w.carried[sent.ID] = append(w.carried[sent.ID], effect{record: sent, at: time.Now()})
		return
	}
	if !w.healed && w.random.IntN(10) == 0 {
		panic(http.ErrAbortHandler)
	}
	if at := w.random.IntN(parcelCount); !w.healed && w.parcels[at].ID%2 == 0 { // a miss of any other is never made good
		changed := parcel{record{w.parcels[at].ID, w.parcels[at].Revision + 1, 0}, time.Now()}
		w.parcels = append(slices.Delete(w.parcels, at, at+1), changed)
	}
	since, _ := time.Parse(time.RFC3339, r.URL.Query().Get("since"))
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	listed := slices.DeleteFunc(slices.Clone(w.parcels), func(p parcel) bool { return p.Updated.Before(since) })
	_ = json.NewEncoder(out).Encode(listed[min((page-1)*parcelPage, len(listed)):min(page*parcelPage, len(listed))])
}

// awaitPoll returns once a pass has read the list as it now stands.
func (c *cluster) awaitPoll() {
	for asked, passed := time.Now(), *binary != ""; !passed; time.Sleep(100 * time.Millisecond) {
		if c.db.Raw(`SELECT EXISTS (SELECT FROM polls WHERE passed_at > ?)`, asked).Scan(&passed); time.Since(asked) > patience {
			c.t.Fatal("the poll has stopped")
		}
	}
}

func checkParcels(c *cluster, breaks func(string, string, ...any)) {
	if *binary != "" {
		return
	}
	var repeated []string
	c.must(c.db.Raw(`SELECT concat(entity, ' ', sequence) FROM events WHERE source = 'parcels' GROUP BY entity, sequence HAVING count(*) > 1`).Scan(&repeated).Error)
	for _, version := range repeated {
		breaks("a poll repeats no change", "%s is two events", version)
	}
	c.warehouse.mu.Lock()
	defer c.warehouse.mu.Unlock()
	for _, p := range c.warehouse.parcels {
		effects := c.warehouse.carried[p.ID]
		checkRecord("the carrier", effects, c.lost, breaks)
		if len(effects) == 0 || effects[len(effects)-1].record != p.record {
			breaks("a poll misses no change", "%+v is not what the carrier last got: %+v", p.record, effects)
		}
	}
}
