// Dbos is the gateway that a Go team would write on DBOS Transact, for the benchmark to measure beside Relevo.
// It checks a signature, drops repeats, keeps each order's events in order, and makes durable calls.
//
// By default it keeps order in memory and starts each workflow at once, which is its fastest way, and is right
// only on one node that does not crash. With -queue it uses a partitioned queue, which is right on any number.
package main

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
)

var (
	databaseURL = flag.String("database-url", "", "of an empty database")
	secret      = flag.String("secret", "", "that the sender signs with")
	calls       = flag.String("calls", "", "the addresses to post each event to, in order, with commas between")
	queued      = flag.Bool("queue", false, "keep order with a partitioned queue")
)

const concurrency = 256

var (
	client = &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: concurrency}}
	slots  = make(chan struct{}, concurrency)
)

func main() {
	flag.Parse()
	ctx, err := dbos.NewContext(context.Background(), dbos.Config{
		AppName: "gateway", DatabaseURL: *databaseURL, Logger: slog.New(slog.NewJSONHandler(os.Stderr, nil)),
	})
	must(err)
	g := &gateway{dbos: ctx, last: map[string]*ticket{}}
	dbos.RegisterWorkflow(ctx, g.deliver, dbos.WithWorkflowName("deliver"))
	must(dbos.Launch(ctx))
	if *queued {
		g.queue, err = dbos.RegisterQueue(ctx, "orders", dbos.WithPartitionConcurrency(1), dbos.WithQueueBasePollingInterval(10*time.Millisecond))
		must(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	fmt.Printf("http://%s\n", listener.Addr())
	must((&http.Server{Handler: g, ReadHeaderTimeout: time.Minute}).Serve(listener))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

type gateway struct {
	dbos  dbos.Context
	queue dbos.Queue

	mu      sync.Mutex
	last    map[string]*ticket // by order
	tickets sync.Map           // by event
}

// A ticket is an event's place among those of its order.
type ticket struct{ previous, done chan struct{} }

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 5<<20))
	mac := hmac.New(sha256.New, []byte(*secret))
	mac.Write(body)
	if signature, _ := hex.DecodeString(r.Header.Get("X-Signature")); err != nil || !hmac.Equal(signature, mac.Sum(nil)) {
		http.Error(w, "bad signature", http.StatusUnauthorized)
		return
	}
	var event struct {
		ID    string
		Order struct{ ID json.Number }
	}
	if err := json.Unmarshal(body, &event); err != nil || event.ID == "" {
		http.Error(w, "bad event", http.StatusUnprocessableEntity)
		return
	}
	if err := g.start(event.ID, event.Order.ID.String(), body); err != nil {
		w.Header().Set("Retry-After", "1")
		http.Error(w, "not stored", http.StatusServiceUnavailable)
		return
	}
	slog.Info("event", "id", event.ID)
	_, _ = io.WriteString(w, `{"ok":true}`)
}

// start returns once the workflow is stored. Its id is the event's, so a repeat starts none.
func (g *gateway) start(event, order string, body json.RawMessage) error {
	if *queued {
		_, err := dbos.RunWorkflow(g.dbos, g.deliver, body, dbos.WithWorkflowID(event), dbos.WithQueue(g.queue), dbos.WithQueuePartitionKey(order))
		return err
	}
	leave := g.join(event, order)
	handle, err := dbos.RunWorkflow(g.dbos, g.deliver, body, dbos.WithWorkflowID(event))
	if err != nil {
		leave()
		return err
	}
	go func() {
		defer leave()
		_, _ = handle.GetResult() // DBOS has stored any error
	}()
	return nil
}

func (g *gateway) join(event, order string) (leave func()) {
	t := &ticket{done: make(chan struct{})}
	if _, repeat := g.tickets.LoadOrStore(event, t); repeat {
		return func() {}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if last := g.last[order]; last != nil {
		t.previous = last.done
	}
	g.last[order] = t
	return func() {
		close(t.done)
		g.tickets.Delete(event)
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.last[order] == t {
			delete(g.last, order)
		}
	}
}

func (g *gateway) deliver(ctx dbos.Context, body json.RawMessage) (answer string, err error) {
	event, err := dbos.GetWorkflowID(ctx)
	if err != nil {
		return "", err
	}
	if t, waits := g.tickets.Load(event); waits && t.(*ticket).previous != nil {
		<-t.(*ticket).previous
	}
	for n, address := range strings.Split(*calls, ",") {
		answer, err = dbos.RunAsStep(ctx, func(ctx context.Context) (string, error) {
			return post(ctx, address, fmt.Sprint(event, "-", n), body)
		}, dbos.WithStepName("post"), dbos.WithStepMaxRetries(40))
		if err != nil {
			return "", err
		}
	}
	return answer, nil
}

func post(ctx context.Context, address, key string, body []byte) (string, error) {
	slots <- struct{}{}
	defer func() { <-slots }()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", key)
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("status %d", response.StatusCode)
	}
	return string(answer), err
}
