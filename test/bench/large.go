package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

// memoryCap is where a node is killed, in megabytes, so that a failure can't take the machine down.
const memoryCap = 1000

// peakDuring gives the node's peak memory, once it has done some work.
func (s *site) peakDuring(work func()) float64 {
	done := make(chan struct{})
	var watching sync.WaitGroup
	watching.Go(func() {
		for s.memory("VmRSS") < memoryCap {
			select {
			case <-done:
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
		_ = s.process.Process.Kill()
		panic("the node went past its cap on memory")
	})
	work()
	close(done)
	watching.Wait()
	return s.memory("VmHWM")
}

func largeInputs(b *bench) {
	const orderSize, answerSize = 5_000_000, 7_600_000
	large := realOrder(orderSize)
	for _, count := range []int64{1, 10, 40} {
		s := b.open(b.current, realSettings, 0)
		report(fmt.Sprint(count, " orders of 5 MB at once"), "%.0f MB", s.peakDuring(func() {
			s.send(&load{length: 5 * time.Minute, requests: count, body: large})
			s.await(func() bool { return s.erp.arrived.Load() == count })
		}))
		s.close()
	}

	s := b.open(b.current, realSettings, 0)
	s.api("POST /systems/erp/pause")
	s.send(&load{length: 5 * time.Minute, requests: 32, body: large})
	s.stop()
	s.start()
	report("32 of them resumed", "%.0f MB", s.peakDuring(func() {
		s.api("POST /systems/erp/resume")
		s.await(func() bool { return s.count("deliveries WHERE state = 'done'") == 32 })
	}))
	s.close()

	s = b.open(b.current, source+flowOf("", `{name: create, system: erp, path: /large, reference: .id, repeatable: false}`), 0)
	defer s.close()
	answer := string(realOrder(answerSize)(nil, 1))
	s.erp.mux.HandleFunc("POST /large", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.Copy(w, strings.NewReader(answer)) })
	report("16 answers of 7.6 MB at once", "%.0f MB", s.peakDuring(func() {
		s.send(&load{length: time.Minute, requests: 16})
		s.await(func() bool { return s.count("deliveries WHERE state = 'done'") == 16 })
	}))
}
