package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	listingPage = 1000
	damageEvery = 10_000
)

const reconciliation = `
reconciliations:
  orders:
    truth: &side
      system: erp
      list: {path: /truth, query: {cursor: \($cursor)}, items: '.items[]', next: .next}
      get: {path: '/truth/\($key)', found: .}
      key: .id
      updated_at: .updated_at
      fields: {total: .total, status: .status}
    copy:
      <<: *side
      list: {path: /copy, query: {cursor: \($cursor)}, items: '.items[]', next: .next}
      get: {path: '/copy/\($key)', found: .}
    compare:
      total: {as: money}
`

func listedRecord(side string, id int) string {
	total := 10 + id%90
	if side == "copy" && id%damageEvery == 0 {
		total++
	}
	return `{"id":"` + strconv.Itoa(id) + `","total":"` + strconv.Itoa(total) + `.50","status":"paid","updated_at":"2020-01-02T03:04:05Z"}`
}

func (d *destination) list(count int, record func(side string, id int) string) {
	for _, side := range []string{"truth", "copy"} {
		d.mux.HandleFunc("GET /"+side+"/{id}", func(w http.ResponseWriter, r *http.Request) {
			id, _ := strconv.Atoi(r.PathValue("id"))
			fmt.Fprint(w, record(side, id)) //nolint:gosec // digits only
		})
		d.mux.HandleFunc("GET /"+side, func(w http.ResponseWriter, r *http.Request) {
			from, _ := strconv.Atoi(r.URL.Query().Get("cursor"))
			items, next := make([]string, 0, listingPage), "null"
			for id := from; id < min(from+listingPage, count); id++ {
				items = append(items, record(side, id))
			}
			if from+listingPage < count {
				next = strconv.Itoa(from + listingPage)
			}
			fmt.Fprintf(w, `{"items":[%s],"next":%s}`, strings.Join(items, ","), next) //nolint:gosec // digits only
		})
	}
}

// download is the baseline: both listings, copied into a table and no more.
func (s *site) download() float64 {
	conn := check(pgx.Connect(s, s.url))
	defer conn.Close(s)
	check(conn.Exec(s, `CREATE TABLE downloaded (side text, id text, total text, status text, updated_at timestamptz)`))
	began := time.Now()
	for _, side := range []string{"truth", "copy"} {
		for next := new(0); next != nil; {
			response := check(http.DefaultClient.Do(check(http.NewRequestWithContext(s, http.MethodGet, fmt.Sprint(s.erp.address, "/", side, "?cursor=", *next), nil)))) //nolint:bodyclose // below
			var page struct {
				Items []struct {
					ID, Total, Status string
					UpdatedAt         time.Time `json:"updated_at"`
				}
				Next *int
			}
			must(json.NewDecoder(bufio.NewReader(response.Body)).Decode(&page))
			must(response.Body.Close())
			check(conn.CopyFrom(s, pgx.Identifier{"downloaded"}, []string{"side", "id", "total", "status", "updated_at"},
				pgx.CopyFromSlice(len(page.Items), func(i int) ([]any, error) {
					return []any{side, page.Items[i].ID, page.Items[i].Total, page.Items[i].Status, page.Items[i].UpdatedAt}, nil
				})))
			next = page.Next
		}
	}
	return time.Since(began).Seconds()
}

func reconciling(b *bench) {
	for _, count := range []int{*records / 10, *records} {
		figures := inRounds(func() []float64 {
			s := b.newSite(reconciliation)
			defer s.close()
			s.erp.list(count, listedRecord)
			baseline, began := s.download(), time.Now()
			s.api("POST /reconciliations/orders/runs")
			s.await(func() bool { return s.count("runs WHERE state <> 'running'") == 1 })
			took := time.Since(began).Seconds()
			if found := s.count("corrections"); found != int64((count+damageEvery-1)/damageEvery) {
				panic(fmt.Sprint("the run proposed ", found, ": ", s.api("GET /runs/1")))
			}
			return []float64{took, baseline, took / baseline, s.memory("VmHWM")}
		})
		report(fmt.Sprint(count, " records a side"), "%.1f s; downloading takes %.1f s: %.1f times; %.0f MB", figures[0], figures[1], figures[2], figures[3])
	}
}
