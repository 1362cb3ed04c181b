package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"time"

	"relevo/models"
)

const smallHistory = 100_000

type browser struct {
	*site
	client *http.Client
}

func (s *site) signIn() browser {
	b := browser{s, &http.Client{Jar: check(cookiejar.New(nil))}}
	form := strings.NewReader(url.Values{"email": {email}, "password": {password}}.Encode())
	request := check(http.NewRequestWithContext(s, http.MethodPost, s.address+"/login", form))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	b.do(request)
	return b
}

func (b browser) do(request *http.Request) {
	response := check(b.client.Do(request)) //nolint:bodyclose,gosec // closed on the next line, and the address is our own process's
	defer response.Body.Close()
	if check(io.Copy(io.Discard, response.Body)); response.StatusCode != http.StatusOK || response.Request.URL.Path == "/login" {
		panic(fmt.Sprint(request.URL, ": ", response.Status, " from ", response.Request.URL))
	}
}

// time gives a page's time in milliseconds.
func (b browser) time(path string) float64 {
	request := check(http.NewRequestWithContext(b, http.MethodGet, b.address+path, nil))
	request.Header.Set("Authorization", "Bearer "+b.token)
	began := time.Now()
	b.do(request)
	return millis(time.Since(began))
}

var paths = strings.Fields(`
	/ /?period=day /?period=week /trace?q=A-MIDDLE /trace?q=nothing /trace/ENTITY /events /events/ev_MIDDLE
	/events?state=dead /events?state=done /events?state=waiting /events?state=running /events?source=shop /events?source=other
	/events?type=order.confirmed /events?type=other /events?type=other&state=done /events?only=repeated /events?only=retried
	/events?waiting_for=erp /events?to=MONTH_AGO /dead-letters /dead-letters?cause=refused /dead-letters?cause=undo_failed
	/dead-letters?owner=me /dead-letters?system=stuck /dead-letters?state=discarded /dead-letters?superseded=true /dead-letters/1
	/corrections /reconciliations /receiver /systems /alerts /audit /users /metrics
	/api/v1/events /api/v1/events?key=evt_MIDDLE /api/v1/events?entity=order:MIDDLE /api/v1/dead-letters /api/v1/trace?q=A-MIDDLE`)

// pageTimes fills a database, one event in a hundred a dead letter, and times every page.
func (b *bench) pageTimes(events int) (times []float64, size float64) {
	s := b.newSite("")
	defer s.close()
	s.stop()
	s.fill(filling{count: events - events/100, flow: "orders", system: "erp", state: "done", ago: "1 day", spread: "28 days"})
	middle := s.orders / 2
	s.fill(filling{count: events / 100, flow: "orders", system: "erp", state: "dead", ago: "1 minute", spread: "1 day"})
	s.makeFindable(middle, fmt.Sprint("A-", middle))
	s.start()
	b.sleep(10 * time.Second) // for what a node does when it starts
	named := strings.NewReplacer("MIDDLE", fmt.Sprint(middle), "ENTITY", models.EntityKey(fmt.Sprint("order:", middle)).String(),
		"MONTH_AGO", time.Now().AddDate(0, 0, -20).Format(time.DateOnly))
	reader := s.signIn()
	for _, path := range paths {
		reader.time(named.Replace(path))
		times = append(times, inRounds(func() []float64 { return []float64{reader.time(named.Replace(path))} })[0])
	}
	must(s.db.Raw(`SELECT pg_database_size(current_database())`).Scan(&size).Error)
	return times, size / float64(events)
}

func pages(b *bench) {
	small, _ := b.pageTimes(smallHistory)
	large, size := b.pageTimes(*history)
	for i, path := range paths {
		mark := ""
		if large[i] > max(100, 2*small[i]) {
			mark = "  too slow"
		}
		report(path, "%5.0f ms, then %5.0f ms%s", small[i], large[i], mark)
	}
	report("slowest", "%.0f ms", slices.Max(large))
	report("stored for each small event", "%.0f bytes", size)
}
