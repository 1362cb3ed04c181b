package simulation

import (
	"flag"
	"fmt"
	"os"
	"runtime/debug"
	"testing"
)

var (
	eventCount = flag.Int("events", 6000, "events to send, besides their repeats")
	faultCount = flag.Int("faults", 60, "faults to inject, besides the calls that go wrong")
	seed       = flag.Uint64("seed", 1, "decides everything")
	onlyRound  = flag.Int("round", 0, "run only this round")
)

// A run is cut into rounds that each start empty, so that memory stays small and a failure replays in a moment.
const eventsPerRound = 1000

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // a round holds little, so the default would collect all the time
	os.Exit(m.Run())
}

func TestThePromisesHoldInSimulation(t *testing.T) {
	rounds, tally := (*eventCount+eventsPerRound-1)/eventsPerRound, map[string]int{}
	for round := 1; round <= rounds; round++ {
		if *onlyRound != 0 && round != *onlyRound {
			continue
		}
		share := func(total int) int { return total*round/rounds - total*(round-1)/rounds }
		w := simulate(*seed, round, share(*eventCount), share(*faultCount))
		if w.broken != "" {
			t.Fatalf("promise broken: %s\nreplay: go test ./test/simulation -run Promises -events %d -faults %d -seed %d -round %d",
				w.broken, *eventCount, *faultCount, *seed, round)
		}
		for what, count := range w.tally {
			tally[what] += count
		}
	}
	if tally["events"] == 0 {
		t.Fatalf("nothing was sent: the run has %d rounds", rounds)
	}
	t.Log(tally)
}

func TestASeedReplaysExactly(t *testing.T) {
	digest := func(seed uint64) string {
		return fmt.Sprintf("%x", simulate(seed, 1, 300, 3*len(faults)).history.Sum(nil))
	}
	first, again, other := digest(*seed), digest(*seed), digest(*seed+1)
	if first != again || first == other {
		t.Errorf("one seed gave %s and then %s, and another gave %s", first, again, other)
	}
}
