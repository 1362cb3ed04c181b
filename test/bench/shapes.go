package main

import (
	"fmt"
	"strings"
	"time"
)

// A workload is some requests, and the calls to /orders that they must lead to.
type workload struct {
	config          string
	requests, calls int
	body            func(out []byte, id int64) []byte // by default a 2 KB order
	answerTime      time.Duration                     // of the destination
	roundTrip       time.Duration                     // to the database
}

// A shape is a kind of work, at its usual size and at ten times that.
type shape struct {
	name  string // with a place for the size
	usual int
	of    func(size int) workload
}

func flowOf(system string, steps ...string) string {
	return fmt.Sprintf("systems:\n  erp: {url: '${ERP}', idempotency: {kept: 24h}, %s}\nflows:\n  orders: {source: shop, steps: [%s]}\n", system, strings.Join(steps, ", "))
}

const (
	wide   = "concurrency: 256"
	create = `{name: create, system: erp, path: /orders, once: 'create-order:\(.order.id)'}`
)

var allShapes = []shape{
	{"%d events on one entity", 500, func(size int) workload {
		config := strings.Replace(source, `order:\(.order.id)`, `order:\(.order.currency)`, 1) + flowOf(wide, `{name: update, system: erp, method: PUT, path: /orders}`)
		return workload{config: config, requests: size, calls: size}
	}},
	{"%d entities that share one once", 1000, func(size int) workload {
		customer := `{name: customer, system: erp, path: /steps/customer, json: '{name: .order.name}', once: 'customer:\(.order.name)'}`
		return workload{config: source + flowOf(wide, customer, create), requests: size, calls: size}
	}},
	{"batches of %d", 100, func(size int) workload {
		config := strings.Replace(source, "    event:\n", "    event:\n      each: .events[]\n", 1) + flowOf(wide, create)
		return workload{config: config, requests: 10_000 / size, calls: 10_000, body: func(out []byte, id int64) []byte {
			out = append(out, `{"events":[`...)
			for n := range int64(size) {
				out = append(order(out, id*int64(size)+n, "order.confirmed"), ',')
			}
			return append(out[:len(out)-1], "]}"...)
		}}
	}},
	{"each over %d items", 100, func(size int) workload {
		step := fmt.Sprintf(`{name: line, system: erp, each: 'range(%d)', path: /orders, json: '{order: .order.id, line: $item}'}`, size)
		return workload{config: source + flowOf(wide, step), requests: 4000 / size, calls: 4000}
	}},
	{"a real order of %d KB, mapped", 20, func(size int) workload {
		return workload{config: realSettings, requests: 40_000 / size, calls: 40_000 / size, body: realOrder(size << 10)}
	}},
	{"%d systems", 50, func(size int) workload {
		return workload{config: manySystems(size), requests: 5000, calls: 5000, body: func(out []byte, id int64) []byte {
			return order(out, id, fmt.Sprint("to-", id%int64(size)))
		}}
	}},
	{"a system that takes %d ms, 16 at once", 200, func(size int) workload {
		calls := 16 * 10_000 / size
		return workload{config: source + flowOf("", create), requests: calls, calls: calls, answerTime: time.Duration(size) * time.Millisecond}
	}},
	{"a quick system, %d at once", 16, func(size int) workload {
		return workload{config: source + flowOf(fmt.Sprint("concurrency: ", size), create), requests: 10_000, calls: 10_000}
	}},
	{"a database %d ms away", 2, func(size int) workload {
		calls := 20_000 / size
		return workload{config: source + flowOf(wide, create), requests: calls, calls: calls, roundTrip: time.Duration(size) * time.Millisecond}
	}},
}

func manySystems(count int) string {
	var systems, flows strings.Builder
	for n := range count {
		fmt.Fprintf(&systems, "  s%d: {url: '${ERP}', idempotency: {kept: 24h}}\n", n)
		fmt.Fprintf(&flows, "  f%d: {source: shop, types: [to-%[1]d], steps: [%s]}\n", n, strings.Replace(create, "erp", fmt.Sprint("s", n), 1))
	}
	return source + "systems:\n" + systems.String() + "flows:\n" + flows.String()
}

// pace gives the calls a second, from the first request to the last call.
func (b *bench) pace(p product, w workload) float64 {
	s := b.open(p, w.config, w.roundTrip)
	defer s.close()
	s.erp.delay.Store(int64(w.answerTime))
	b.sleep(time.Second)
	began := time.Now()
	s.send(&load{length: time.Hour, requests: int64(w.requests), body: w.body})
	s.await(func() bool { return s.erp.arrived.Load() >= int64(w.calls) })
	return float64(w.calls) / time.Since(began).Seconds()
}

func shapes(b *bench) {
	for _, shape := range allShapes {
		for _, size := range []int{shape.usual, 10 * shape.usual} {
			name := fmt.Sprintf(shape.name, size)
			if !strings.Contains(name, *only) {
				continue
			}
			figures := inRounds(func() []float64 {
				own, old := b.pace(b.current, shape.of(size)), b.pace(b.released(), shape.of(size))
				return []float64{own, old, own / old}
			})
			report(name, "%.0f calls a second; the release %.0f; %.2f times", figures[0], figures[1], figures[2])
		}
	}
}

// idle measures what a node with no work costs.
func idle(b *bench) {
	for _, systems := range []int{5, 50} {
		for _, p := range []product{b.current, b.released()} {
			s := b.open(p, manySystems(systems), 0)
			transactions := func() (count float64) {
				must(s.db.Raw(`SELECT xact_commit FROM pg_stat_database WHERE datname = current_database()`).Scan(&count).Error)
				return count
			}
			b.sleep(*sample)
			before, used := transactions(), s.processorTime()
			b.sleep(*sustain)
			report(fmt.Sprintf("%s, with %d systems", p.name, systems), "%.0f transactions and %.1f ms of processor time a second",
				(transactions()-before)/sustain.Seconds(), millis(s.processorTime()-used)/sustain.Seconds())
			s.close()
		}
	}
}
