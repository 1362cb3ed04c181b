package main

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// typedRecord is an order at one of few prices, of a regular customer. Its copy has no key, or one with a prefix.
func typedRecord(side string, id int) string {
	key := fmt.Sprint(id)
	if side == "copy" {
		key = []string{"", "web-" + key}[id%2]
	}
	return fmt.Sprintf(`{"id":%q,"number":"PV-%d","total":"%d.50","status":"paid","customer":"Client %s","updated_at":%q}`,
		key, id, 10+id%90, lettered(id/7), time.Unix(1577934245+int64(id)*600, 0).UTC().Format(time.RFC3339))
}

// matching times a run in which no record has its counterpart under the same key.
func matching(b *bench) {
	config := strings.NewReplacer("      get: {path: '/copy/", "      reference: .number\n      get: {path: '/copy-by-key/", "/truth/", "/truth-by-key/").Replace(reconciliation) +
		"    entity: order:\\($key)\n    fix: {missing: {flow: orders, event: '{order: .}'}}\n"
	var took []float64
	for _, count := range []int{*records / 100, *records / 10} {
		figures := inRounds(func() []float64 {
			s := b.newSite(config)
			defer s.close()
			s.erp.listTyped(count)
			began := time.Now()
			s.api("POST /reconciliations/orders/runs")
			s.await(func() bool { return s.count("runs WHERE state <> 'running'") == 1 })
			seconds := time.Since(began).Seconds()
			if s.count("matches WHERE reference = 'PV-' || key") < int64(count)*98/100 {
				panic("too few were offered their match: " + s.api("GET /runs/1"))
			}
			return []float64{seconds, s.memory("VmHWM")}
		})
		took = append(took, figures[0])
		report(fmt.Sprint(count, " unmatched records a side"), "%.1f s: %.1f times the first; %.0f MB", figures[0], figures[0]/took[0], figures[1])
	}
}

// listTyped serves the two sides, each of which finds a record only by its own key.
func (d *destination) listTyped(count int) {
	d.list(count, typedRecord)
	find := func(side string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			var id int
			key, answer := r.PathValue("key"), "[]"
			if _, err := fmt.Sscan(strings.TrimPrefix(key, "web-"), &id); err == nil && strings.HasPrefix(key, "web-") == (side == "copy") {
				answer = typedRecord(side, id)
			}
			fmt.Fprint(w, answer) //nolint:gosec // digits only
		}
	}
	d.mux.HandleFunc("GET /truth-by-key/{key}", find("truth"))
	d.mux.HandleFunc("GET /copy-by-key/{key}", find("copy"))
}
