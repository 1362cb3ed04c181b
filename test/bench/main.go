// Bench measures a real relevo process on a durable PostgreSQL. Machines are
// noisy, so each speed is a ratio to a baseline from the same run, and the median
// of several rounds. It sends only to loopback, and needs Linux and pgbench.
//
//	go run ./test/bench [flags] [MEASURE…]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
)

var (
	rounds    = flag.Int("rounds", 3, "rounds to take the median of")
	sustain   = flag.Duration("sustain", time.Minute, "length of a round of the sustained rate")
	sample    = flag.Duration("sample", 10*time.Second, "length of any other round")
	backlog   = flag.Int("backlog", 1_000_000, "deliveries in the large backlog, and events to purge or to migrate")
	history   = flag.Int("history", 10_000_000, "events behind the pages")
	records   = flag.Int("records", 1_000_000, "records on each side of the larger reconciliation")
	tableRows = flag.Int("rows", 1_000_000, "rows in the table")
	polled    = flag.Int("polled", 1_000_000, "records in a poll's first pass")
	rehearsed = flag.Int("rehearsed", 100_000, "events in the larger rehearsal")
	soak      = flag.Duration("soak", 20*time.Minute, "length of the long run")
	only      = flag.String("shape", "", "a word in the names of the shapes to measure; by default all")
	binary    = flag.String("binary", "", "the relevo to measure; by default it is built from this folder")
)

type measure struct {
	name string
	run  func(*bench)
}

var measures = []measure{
	{"rehearse", rehearsing}, // first, since Linux starts a command's peak memory at this process's
	{"compare", compare}, {"shapes", shapes}, {"idle", idle}, {"throughput", throughput}, {"overload", overload}, {"backlog", largeBacklog},
	{"large", largeInputs}, {"upgrade", upgrade}, {"purge", purge}, {"reconcile", reconciling}, {"upload", uploading},
	{"matching", matching}, {"tables", tables}, {"polls", polls}, {"pages", pages}, {"soak", longRun},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	var names []string
	for _, m := range measures {
		names = append(names, m.name)
	}
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			log.Fatalf("there is no measure %q: the choices are %s", name, strings.Join(names, ", "))
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := newBench(ctx)
	defer b.close()
	for _, m := range measures {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), m.name) {
			fmt.Printf("\n%s\n", m.name)
			m.run(b)
		}
	}
}

// must ends the run by a panic, so that its processes and files are still removed.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func check[T any](value T, err error) T {
	must(err)
	return value
}

func report(what, format string, args ...any) {
	fmt.Printf("  %-44s %s\n", what, fmt.Sprintf(format, args...))
}

// inRounds takes several figures in each round, and gives the median of each.
func inRounds(round func() []float64) (medians []float64) {
	var all [][]float64
	for range *rounds {
		all = append(all, round())
	}
	for i := range all[0] {
		var figures []float64
		for _, one := range all {
			figures = append(figures, one[i])
		}
		medians = append(medians, percentile(figures, 0.5))
	}
	return medians
}

func percentile(figures []float64, share float64) float64 {
	if len(figures) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(figures))[int(share*float64(len(figures)-1)+0.5)]
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
