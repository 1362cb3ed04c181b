package main

import (
	"fmt"
	"sync"
	"time"
)

// steadyBacklog is where senders are held back, so that the backlog does not grow.
const steadyBacklog = 2000

// liveRate is events a second that leave the cores idle.
const liveRate = 200

// sustained gives the events that are both accepted and delivered in a second.
func (s *site) sustained(length time.Duration) float64 { return s.sustainedWith(length, nil) }

func (s *site) sustainedWith(length time.Duration, body func(out []byte, id int64) []byte) float64 {
	before := s.erp.arrived.Load()
	l := &load{length: length, body: body}
	l.hold = func() bool { return l.accepted.Load()-(s.erp.arrived.Load()-before) > steadyBacklog }
	s.send(l)
	rate := float64(s.erp.arrived.Load()-before) / length.Seconds()
	s.await(func() bool { return s.erp.arrived.Load()-before >= l.accepted.Load() })
	return rate
}

// accepting gives the events that are accepted in a second.
func (s *site) accepting() float64 {
	l := &load{length: *sample}
	s.send(l)
	return float64(l.accepted.Load()) / sample.Seconds()
}

// delays gives the p95 from sending to the 200 and to the destination, in milliseconds, at liveRate.
func (s *site) delays() (toAccept, toArrive float64) {
	s.send(&load{length: time.Second, rate: liveRate}) // to open the connections
	s.sleep(200 * time.Millisecond)
	s.erp.lag.p95()
	l := &load{length: *sample, rate: liveRate}
	s.send(l)
	return l.acceptTime.p95(), s.erp.lag.p95()
}

func throughput(b *bench) {
	figures := inRounds(func() []float64 {
		floor := b.floor()
		s := b.newSite("")
		defer s.close()
		b.sleep(3 * time.Second)
		idle, both := s.memory("VmRSS"), s.sustained(*sustain)
		var size float64
		must(s.db.Raw(`SELECT pg_database_size(current_database())`).Scan(&size).Error)
		size /= float64(s.erp.arrived.Load())
		s.api("POST /systems/erp/pause")
		paused := s.accepting()
		return []float64{floor, both, both / floor, paused, paused / floor, idle, s.memory("VmHWM"), size}
	})
	report("floor", "%.0f/s", figures[0])
	report("accepted and delivered", "%.0f/s, %.2f of the floor", figures[1], figures[2])
	report("accepted, with delivery paused", "%.0f/s, %.2f of the floor", figures[3], figures[4])
	report("memory, idle and at its peak", "%.0f MB, %.0f MB", figures[5], figures[6])
	report("stored for each 2 KB event", "%.0f bytes", figures[7])
}

func overload(b *bench) {
	s := b.newSite("")
	defer s.close()
	capacity := s.sustained(*sample)
	before := s.erp.arrived.Load()
	l := &load{length: *sample, connections: 1000, rate: 10 * capacity}
	var sending sync.WaitGroup
	sending.Go(func() { s.send(l) })
	browser := s.signIn()
	var slowest float64
	for end := time.Now().Add(*sample); time.Now().Before(end); b.sleep(500 * time.Millisecond) {
		slowest = max(slowest, browser.time("/"))
	}
	sending.Wait()
	s.await(func() bool {
		return s.count("(SELECT FROM deliveries WHERE finished_at IS NULL LIMIT 1) AS unfinished") == 0
	})

	report("offered", "%.1f times the sustained rate", float64(l.accepted.Load()+l.refused.Load())/sample.Seconds()/capacity)
	report("200, 503 with Retry-After, anything else", "%d, %d, %d", l.accepted.Load(), l.refused.Load(), l.broken.Load())
	report("p95 of the 200s and of the 503s", "%.0f ms, %.0f ms", l.acceptTime.p95(), l.refuseTime.p95())
	report("delivered", "%d", s.erp.arrived.Load()-before)
	report("slowest overview page meanwhile", "%.0f ms", slowest)
	report("memory at its peak", "%.0f MB", s.memory("VmHWM"))
}

func longRun(b *bench) {
	s := b.newSite("")
	defer s.close()
	l := &load{length: *soak, rate: s.sustained(*sample) / 2}
	var sending sync.WaitGroup
	sending.Go(func() { s.send(l) })
	var minutes [][3]float64
	for range int(soak.Minutes()) {
		b.sleep(time.Minute)
		minutes = append(minutes, [3]float64{l.acceptTime.p95(), s.erp.lag.p95(), s.memory("VmRSS")})
		now := minutes[len(minutes)-1]
		report(fmt.Sprint("minute ", len(minutes)), "%.1f ms to the 200, %.1f ms to the destination, %.0f MB", now[0], now[1], now[2])
	}
	sending.Wait()
	report("rate", "%.0f/s for %v", float64(l.accepted.Load())/soak.Seconds(), *soak)
	second, last := minutes[min(1, len(minutes)-1)], minutes[len(minutes)-1]
	for i, what := range []string{"p95 to the 200, ms", "p95 to the destination, ms", "memory, MB"} {
		report(what, "%.1f in the second minute, %.1f in the last: %.2f times", second[i], last[i], last[i]/second[i])
	}
}
