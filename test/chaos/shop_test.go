package chaos

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

type webhook struct {
	Key   string `json:"id"`
	Type  string `json:"type"`
	Order record `json:"order"`
}

// shop sends each order's creation and three updates, two of them under one revision, and
// cancels some. It repeats some, sends some under a second id, swaps their order, and loses a few.
type shop struct {
	webhooks []webhook

	mu     sync.Mutex
	orders int                  // that its API shows
	log    map[webhook][]string // the event ids that it got with a 200
	sent   []webhook            // in the order of those
}

func newShop(seed uint64, events int) *shop {
	random, s := rand.New(rand.NewPCG(seed, 3)), &shop{log: map[webhook][]string{}}
	var places []int
	for id, distinct := 1, 0; distinct < events; id++ {
		story := []webhook{
			{"c", "created", record{id, 1, 0}}, {"u", "updated", record{id, 2, 0}}, {"v", "updated", record{id, 3, 0}}, {"w", "updated", record{id, 3, 1}},
		}
		switch luck := random.IntN(100); {
		case luck < 2:
			story = nil
		case luck < 10:
			story = append(story, webhook{"again", "created", record{id, 1, 0}})
		case luck < 30:
			story = append(story, webhook{"x", "cancelled", record{id, 4, 0}})
		}
		for _, hook := range story {
			hook.Key, distinct = hook.Key+strconv.Itoa(id), distinct+1
			for range 1 + random.IntN(5)/4 {
				s.webhooks, places = append(s.webhooks, hook), append(places, 10*id+30*hook.Order.Revision+random.IntN(120))
			}
		}
	}
	order := make([]int, len(places))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(places[a], places[b]) })
	inOrder := slices.Clone(s.webhooks)
	for i, from := range order {
		s.webhooks[i] = inOrder[from]
	}
	return s
}

// send posts webhooks, each until a node answers 200.
func (s *shop) send(c *cluster, hooks []webhook) {
	queue := make(chan int)
	var senders sync.WaitGroup
	for range 24 {
		senders.Go(func() {
			for n := range queue {
				giveUp := time.Now().Add(patience)
				for try := n; !s.post(c, c.nodes[try%len(c.nodes)], hooks[n]); try++ {
					if time.Sleep(30 * time.Millisecond); time.Now().After(giveUp) {
						c.t.Errorf("%v was never accepted", hooks[n])
						break
					}
				}
			}
		})
	}
	for n := range hooks {
		queue <- n
	}
	close(queue)
	senders.Wait()
}

func (s *shop) post(c *cluster, n *node, hook webhook) bool {
	body, _ := json.Marshal(hook)
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	var receipt struct{ Events []struct{ ID string } }
	status := c.call(n, "POST /hooks/shop", string(body), map[string]string{"X-Signature": hex.EncodeToString(mac.Sum(nil))}, &receipt)
	if status != 0 && status != http.StatusOK && status != http.StatusServiceUnavailable {
		c.t.Errorf("%v got %d", hook, status)
		return true
	}
	if len(receipt.Events) != 1 {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log[hook], s.orders = append(s.log[hook], receipt.Events[0].ID), max(s.orders, hook.Order.ID)
	s.sent = append(s.sent, hook)
	return true
}

// bookmark gives a function that sends again all that has got 200 since now, and forgets the ids that it got then.
func (s *shop) bookmark() (resend func(*cluster)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	from := len(s.sent)
	return func(c *cluster) {
		s.mu.Lock()
		hooks := slices.Clone(s.sent[from:])
		for _, hook := range hooks {
			delete(s.log, hook)
		}
		s.mu.Unlock()
		s.send(c, hooks)
	}
}

// call gives status 0 if no answer came.
func (c *cluster) call(n *node, route, body string, headers map[string]string, into any) (status int) {
	method, path, _ := strings.Cut(route, " ")
	request, _ := http.NewRequest(method, *n.address.Load()+path, strings.NewReader(body))
	for name, value := range headers {
		request.Header.Set(name, value)
	}
	response, err := c.client.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_ = json.NewDecoder(response.Body).Decode(into)
	return response.StatusCode
}

// ServeHTTP shows the orders, as they were created, for reconciliation.
func (s *shop) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	first, last := 1, s.orders
	s.mu.Unlock()
	if _, err := fmt.Sscanf(r.URL.Path, "/records/%d", &first); err == nil {
		last = first
	}
	orders := []record{}
	for id := first; id <= last; id++ {
		orders = append(orders, record{id, 1, 0})
	}
	_ = json.NewEncoder(w).Encode(page{orders})
}
