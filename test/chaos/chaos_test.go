package chaos

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	eventCount = flag.Int("events", 900, "events to send for each seed")
	faultCount = flag.Int("faults", 10, "faults to inject for each seed, besides the systems' own")
	seeds      = flag.String("seeds", "1", "the seeds to run, with commas between")
	lease      = flag.Duration("lease", 2*time.Second, "the nodes' lease; the product's own is 15s")
	binary     = flag.String("binary", "", "a release of Relevo to run in place of this code, without the config keys that it lacks")
)

func TestMain(m *testing.M) {
	if os.Getenv(nodeVariable) != "" {
		runNode()
	}
	os.Exit(m.Run())
}

func TestThePromisesHoldUnderChaos(t *testing.T) {
	for text := range strings.SplitSeq(*seeds, ",") {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		t.Run("seed "+text, func(t *testing.T) { run(t, seed) })
	}
}

func run(t *testing.T, seed uint64) {
	began := time.Now()
	shop := newShop(seed, *eventCount)
	systems := map[string]*system{"keyed": newSystem(seed, true), "lookup": newSystem(seed+1, false), "plain": newSystem(seed+2, false)}
	c := newCluster(t, shop, newWarehouse(seed), systems)

	stormy, calm := context.WithCancel(t.Context())
	var people sync.WaitGroup
	for n := range uint64(3) {
		people.Go(func() { c.actAsPerson(stormy, rand.New(rand.NewPCG(seed, 10+n))) })
	}
	// Each fault lets its share of the events go, so that all of them strike under traffic.
	random, struck := rand.New(rand.NewPCG(seed, 1)), map[string]int{}
	var faults sync.WaitGroup
	order := random.Perm(len(faultKinds))
	for n := range *faultCount {
		kind := faultKinds[random.IntN(len(faultKinds))]
		if n < len(order) {
			kind = faultKinds[order[n]]
		}
		if kind.name == rewinding && struck[rewinding] == maxRewinds {
			kind = faultKinds[0]
		}
		struck[kind.name]++
		node, delay := c.nodes[random.IntN(len(c.nodes))], time.Duration(random.IntN(300))*time.Millisecond
		faults.Go(func() {
			time.Sleep(delay)
			c.awaitCalls()
			kind.strike(c, node)
		})
		shop.send(c, shop.webhooks[n*len(shop.webhooks) / *faultCount:(n+1)*len(shop.webhooks) / *faultCount])
		c.awaitBacklog(*eventCount/20+200, true)
	}
	faults.Wait()
	for _, s := range systems {
		s.heal()
	}
	c.warehouse.heal()
	c.awaitBacklog(0, true)
	c.awaitPeople()
	calm()
	people.Wait()

	c.awaitPoll()
	c.awaitBacklog(0, false)
	figures := check(t, c)
	t.Logf("%s; faults: %v; %v", figures, struck, time.Since(began).Round(time.Second))
}
