package main

import (
	"time"

	"relevo/internal/ops/jobs"
)

const smallBacklog = 10_000

// draining gives the rate at which the next deliveries of a paused backlog go.
func (s *site) draining(measured int64) float64 {
	const warmUp = 1000
	before := s.erp.arrived.Load()
	s.api("POST /systems/erp/resume")
	s.await(func() bool { return s.erp.arrived.Load()-before >= warmUp })
	began, first := time.Now(), s.erp.arrived.Load()
	s.await(func() bool { return s.erp.arrived.Load()-first >= measured })
	rate := float64(s.erp.arrived.Load()-first) / time.Since(began).Seconds()
	s.api("POST /systems/erp/pause")
	return rate
}

func (s *site) queue(count int, flow, system string) {
	s.api("POST /systems/" + system + "/pause")
	s.fill(filling{count: count, flow: flow, system: system, state: "waiting", ago: "1 minute", spread: "1 hour"})
}

func largeBacklog(b *bench) {
	small := inRounds(func() []float64 {
		s := b.newSite("")
		defer s.close()
		s.queue(smallBacklog, "orders", "erp")
		return []float64{s.draining(smallBacklog - 2000), s.resumeAndSustain()}
	})

	s := b.newSite("")
	defer s.close()
	s.queue(*backlog, "orders", "erp")
	large := inRounds(func() []float64 { return []float64{s.draining(int64(*backlog / 20))} })
	report("draining a small backlog", "%.0f/s", small[0])
	report("draining the large one", "%.0f/s, %.2f of that", large[0], large[0]/small[0])

	s.stop()
	s.exec(`UPDATE deliveries SET system = 'stuck', flow = 'stuck', state = 'waiting' WHERE state IN ('waiting', 'running')`)
	s.exec(`UPDATE lanes SET system = 'stuck', fence = NULL`)
	s.exec(`WITH cut AS (DELETE FROM steps WHERE state = 'pending' RETURNING id) DELETE FROM attempts WHERE step_id IN (TABLE cut)`)
	s.exec(`VACUUM ANALYZE`)
	s.exec(`CHECKPOINT`)
	s.start()
	beside := inRounds(func() []float64 { return []float64{s.resumeAndSustain()} })
	report("a healthy system alone", "%.0f/s", small[1])
	report("with the large backlog stuck on another", "%.0f/s, %.2f of that", beside[0], beside[0]/small[1])
	report("memory at its peak", "%.0f MB", s.memory("VmHWM"))
}

func (s *site) resumeAndSustain() float64 {
	s.api("POST /systems/erp/resume")
	s.await(func() bool { return s.count("(SELECT FROM lanes WHERE system = 'erp' LIMIT 1) AS unfinished") == 0 })
	return s.sustained(*sample)
}

func purge(b *bench) {
	s := b.newSite("")
	defer s.close()
	s.api("POST /systems/erp/pause")
	s.stop()
	s.fill(filling{count: *backlog, flow: "orders", system: "erp", state: "done", ago: "200 days", spread: "30 days"})
	old := func() int64 {
		var first int64
		must(s.db.Raw(`SELECT min(id) FROM events`).Scan(&first).Error)
		return first
	}

	// The purge is held and let go in turn, so that both rates see the same tables.
	s.exec(`INSERT INTO sweeps (name, due_at) VALUES ('events', 'infinity'), ('bodies', 'infinity') ON CONFLICT (name) DO UPDATE SET due_at = 'infinity'`)
	s.start()
	figures := inRounds(func() []float64 {
		s.exec(`UPDATE sweeps SET due_at = 'infinity'`)
		usual, first := s.accepting(), old()
		s.exec(`UPDATE sweeps SET due_at = now()`)
		must(jobs.InsertAlone(s.db, jobs.Purge{}))
		s.await(func() bool { return old() > first })
		first = old()
		purging := s.accepting()
		return []float64{usual, purging, purging / usual, float64(old()-first) / sample.Seconds()}
	})
	report("accepting", "%.0f/s", figures[0])
	report("while old events are purged", "%.0f/s, %.2f of that", figures[1], figures[2])
	report("purged meanwhile", "%.0f/s", figures[3])
}
