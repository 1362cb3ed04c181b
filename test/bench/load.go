package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	orderSize   = 2048
	connections = 64
)

// orderLines makes up the rest of an order's 2 KB, with text that does not repeat.
var orderLines = sync.OnceValue(func() string {
	random := rand.New(rand.NewPCG(1, 1))
	var lines []string
	for size := 260; size < orderSize; size += len(lines[len(lines)-1]) + 1 {
		lines = append(lines, fmt.Sprintf(`{"sku":"%X","title":"Item %x %x","quantity":%d,"price":"%d.%02d"}`,
			random.Uint32(), random.Uint64(), random.Uint64(), 1+random.IntN(5), random.IntN(90), random.IntN(100)))
	}
	return strings.Join(lines, ",")
})

// order starts with when it was sent, for the destination to read.
func order(out []byte, id int64, eventType string) []byte {
	return fmt.Appendf(out, `{"sent":%d,"id":"evt_%d","type":%q,"order":%s}`, time.Now().UnixMicro(), id, eventType, orderObject(id))
}

func orderObject(id int64) string {
	return fmt.Sprintf(`{"id":%d,"number":"A-%[1]d","name":"Ana Muñoz","email":"ana%[1]d@example.com","total":"34.50","currency":"EUR","lines":[%s]}`, id, orderLines())
}

// times gathers latencies, in milliseconds.
type times struct {
	mu  sync.Mutex
	all []float64
}

func (t *times) add(d time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.all = append(t.all, millis(d))
}

// p95 also starts afresh.
func (t *times) p95() float64 {
	t.mu.Lock()
	all := t.all
	t.all = nil
	t.mu.Unlock()
	return percentile(all, 0.95)
}

// destination counts what comes to /orders. It answers /steps/ at once, and /never/ never.
type destination struct {
	address string
	server  *http.Server
	mux     *http.ServeMux
	arrived atomic.Int64
	delay   atomic.Int64 // before it answers
	lag     times
}

func newDestination(ctx context.Context) *destination {
	listener := check(new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"))
	d := &destination{address: "http://" + listener.Addr().String(), mux: http.NewServeMux()}
	d.server = &http.Server{Handler: d.mux, ReadHeaderTimeout: time.Minute}
	d.mux.HandleFunc("POST /never/", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	d.mux.HandleFunc("POST /steps/", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(w, `{"id":"SO-1"}`)
	})
	d.mux.HandleFunc("/orders", func(w http.ResponseWriter, r *http.Request) {
		start := make([]byte, len(`{"sent":1234567890123456`))
		_, _ = io.ReadFull(r.Body, start)
		if sent, err := strconv.ParseInt(string(bytes.TrimPrefix(start, []byte(`{"sent":`))), 10, 64); err == nil {
			d.lag.add(time.Since(time.UnixMicro(sent)))
		}
		_, _ = io.Copy(io.Discard, r.Body)
		time.Sleep(time.Duration(d.delay.Load()))
		d.arrived.Add(1)
		_, _ = io.WriteString(w, `{"ok":true}`)
	})
	go func() { _ = d.server.Serve(listener) }() // until close
	return d
}

func (d *destination) close() { _ = d.server.Close() }

// load is signed orders over loopback, for a set time or number.
type load struct {
	length      time.Duration
	requests    int64                             // zero for no limit
	body        func(out []byte, id int64) []byte // by default a 2 KB order
	connections int
	rate        float64     // a second, in all; zero for as fast as they are answered
	hold        func() bool // while true, nothing is sent
	ended       atomic.Bool // ends it early
	// What came of it:
	accepted, refused, broken atomic.Int64
	acceptTime, refuseTime    times
}

func (s *site) send(l *load) {
	began := time.Now()
	var turns, sent atomic.Int64
	if l.body == nil {
		l.body = func(out []byte, id int64) []byte { return order(out, id, "order.confirmed") }
	}
	var senders sync.WaitGroup
	for range max(l.connections, connections) {
		senders.Go(func() {
			c := &client{site: s}
			defer c.hangUp()
			for s.Err() == nil {
				if l.rate > 0 {
					time.Sleep(min(time.Until(began.Add(time.Duration(float64(turns.Add(1))/l.rate*float64(time.Second)))), l.length-time.Since(began)))
				}
				if time.Since(began) >= l.length || l.ended.Load() {
					return
				}
				if l.hold != nil && l.hold() {
					time.Sleep(5 * time.Millisecond)
					continue
				}
				if l.requests > 0 && sent.Add(1) > l.requests {
					return
				}
				for !c.post(l) && l.requests > 0 && s.Err() == nil {
					time.Sleep(50 * time.Millisecond)
				}
			}
		})
	}
	senders.Wait()
	must(s.Err())
}

// client writes its own requests, since it shares the cores with what it measures.
type client struct {
	*site
	conn          net.Conn
	answers       *bufio.Reader
	body, request []byte
}

func (c *client) hangUp() {
	if c.conn != nil {
		_ = c.conn.Close()
		c.conn = nil
	}
}

// post reports whether the order was accepted.
func (c *client) post(l *load) bool {
	if c.conn == nil {
		conn, err := new(net.Dialer).DialContext(c, "tcp", strings.TrimPrefix(c.address, "http://"))
		if err != nil {
			l.broken.Add(1)
			return false
		}
		c.conn, c.answers = conn, bufio.NewReader(conn)
	}
	c.body = l.body(c.body[:0], atomic.AddInt64(&c.orders, 1))
	mac := hmac.New(sha256.New, []byte(signing))
	mac.Write(c.body)
	c.request = fmt.Appendf(c.request[:0], "POST /hooks/shop HTTP/1.1\r\nHost: relevo\r\nContent-Type: application/json\r\n"+
		"X-Signature: %x\r\nContent-Length: %d\r\n\r\n%s", mac.Sum(nil), len(c.body), c.body)

	sent := time.Now()
	_ = c.conn.SetDeadline(sent.Add(30 * time.Second))
	_, _ = c.conn.Write(c.request) // a failure shows in the answer
	response, err := http.ReadResponse(c.answers, nil)
	if err == nil {
		err = response.Body.Close()
	}
	switch {
	case err == nil && response.StatusCode == http.StatusOK:
		l.accepted.Add(1)
		l.acceptTime.add(time.Since(sent))
	case err == nil && response.StatusCode == http.StatusServiceUnavailable && response.Header.Get("Retry-After") != "":
		l.refused.Add(1)
		l.refuseTime.add(time.Since(sent))
	default:
		l.broken.Add(1)
	}
	if err != nil || response.Close {
		c.hangUp()
	}
	return err == nil && response.StatusCode == http.StatusOK
}
