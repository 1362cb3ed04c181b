package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// rehearsing delivers orders, and times `relevo rehearse` on a draft that changes each one's request: at a tenth of them, and at all.
func rehearsing(b *bench) {
	const mapped = `path: /orders, fields: {ref: .order.number, lines: {each: '.order.lines[]', fields: {item: .sku, quantity: .quantity}}}, once:`
	running := strings.Replace(settings, "path: /orders, once:", mapped, 1)
	s := b.open(b.current, running, 0)
	defer s.close()
	draft := filepath.Join(b.dir, "draft.yaml")
	must(os.WriteFile(draft, []byte(strings.Replace(running, "quantity: .quantity", "quantity: .quantity, price: .price", 1)), 0o600))

	for _, count := range []int64{int64(*rehearsed) / 10, int64(*rehearsed)} {
		for stored := s.count("stored_events"); stored < count; stored = s.count("stored_events") {
			s.send(&load{length: 10 * time.Minute, requests: count - stored})
		}
		s.await(func() bool { return s.count("deliveries WHERE finished_at IS NULL") == 0 })
		figures := inRounds(func() []float64 {
			command := exec.CommandContext(s, s.binary, "rehearse", "--json", "--config", draft, "--database-url", s.url, "--data-dir", s.dir) //nolint:gosec // the product under measure
			began := time.Now()
			var found struct{ Events, Changed int64 }
			must(json.Unmarshal(check(command.Output()), &found))
			if found.Events != count || found.Changed != count {
				panic(fmt.Sprint("not all were rehearsed: ", found))
			}
			usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
			return []float64{time.Since(began).Seconds(), time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds(), float64(usage.Maxrss) * 1024 / 1e6}
		})
		report(fmt.Sprint(count, " events"), "%.1f s; %.1f s of its own processor time; %.0f MB", figures[0], figures[1], figures[2])
	}
}
