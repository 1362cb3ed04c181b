package chaos

import (
	"bufio"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"gorm.io/gorm"

	"relevo/internal/access/auth"
	"relevo/internal/app"
	"relevo/internal/config"
	"relevo/internal/db/embedded"
	"relevo/internal/db/postgres"
	"relevo/models"
)

const (
	nodeVariable = "CHAOS_NODE"
	secret       = "the shop's secret"
	secretKey    = "a key for the chaos run"
	timeout      = time.Second
	settle       = 3 * time.Second
	patience     = 2 * time.Minute // with no progress
)

// runNode is the main of a node's process: serve, with a lease of the test's choosing.
func runNode() {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	must := func(err error) {
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
	cfg, err := config.Load(os.Getenv("CONFIG"))
	must(err)
	lease, err := time.ParseDuration(os.Getenv("LEASE"))
	must(err)
	node, err := app.Start(context.Background(), app.Options{
		Storage: app.Storage{DatabaseURL: os.Getenv(nodeVariable)}, Config: cfg, SecretKey: secretKey, Listen: "127.0.0.1:0",
		Log: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})), Lease: lease,
	})
	must(err)
	fmt.Println(node.Address)
	go func() {
		_, _ = os.Stdin.Read(make([]byte, 1)) // it ends when the test does, however that is
		os.Exit(0)
	}()
	for range hangups {
		cfg, err := config.Load(os.Getenv("CONFIG"))
		must(err)
		for retry := time.Tick(100 * time.Millisecond); node.Reload(cfg) != nil; <-retry { // while the database is away
		}
	}
}

type cluster struct {
	t         *testing.T
	dir       string
	server    *embedded.Server
	db        *gorm.DB
	shop      *shop
	warehouse *warehouse
	systems   map[string]*system
	nodes     []*node
	token     string
	env       []string
	client    *http.Client
	settings  settings
	crash     sync.Mutex
	lost      []span // of time, that the database has lost
}

// node is a process, and its own way to the database.
type node struct {
	busy    sync.Mutex // held by the fault that is striking it
	wire    *wire
	process *exec.Cmd
	address atomic.Pointer[string]
}

func (c *cluster) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func newCluster(t *testing.T, shop *shop, warehouse *warehouse, systems map[string]*system) *cluster {
	t.Helper()
	c := &cluster{t: t, dir: t.TempDir(), shop: shop, warehouse: warehouse, systems: systems}
	c.client = &http.Client{Timeout: 2 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: 32}}
	server, err := embedded.Start(t.Context(), c.dir, slog.New(slog.DiscardHandler))
	c.must(err)
	c.server = server
	t.Cleanup(func() { _ = c.server.Stop() }) // it has been killed often enough to complain
	c.db, err = postgres.Open(t.Context(), server.URL(), 2)
	c.must(err)
	t.Cleanup(func() { postgres.Close(c.db) })
	c.token = c.addAdmin()

	handlers := map[string]http.Handler{"shop": shop, "warehouse": warehouse}
	for name, s := range systems {
		handlers[name] = s
	}
	for name, handler := range handlers {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		c.env = append(c.env, name+"="+server.URL)
	}
	c.changeSettings(func(*settings) {})

	direct, err := url.Parse(server.URL())
	c.must(err)
	for range 3 {
		n := &node{wire: newWire(t, filepath.Join(direct.Query().Get("host"), ".s.PGSQL.5432"))}
		n.wire.url = "postgres://" + direct.Query().Get("user") + "@" + n.wire.address + direct.Path + "?sslmode=disable"
		c.nodes = append(c.nodes, n)
		c.start(n)
		t.Cleanup(func() { c.kill(n) })
	}
	return c
}

// addAdmin gives the API token of the one user.
func (c *cluster) addAdmin() (token string) {
	admin := models.Actor{Name: "admin@example.com", Role: models.Admin}
	const password = "a long enough password"
	if *binary == "" {
		c.must(postgres.Migrate(c.t.Context(), c.db))
		c.must(auth.AddUser(c.t.Context(), c.db, admin, admin.Name, password, admin.Role))
		token, err := auth.CreateToken(c.t.Context(), c.db, admin, admin.Name)
		c.must(err)
		return token
	}
	for _, command := range []string{"user add " + admin.Name + " --role admin", "token create " + admin.Name} {
		process := exec.Command(*binary, append(strings.Fields(command), "--database-url", c.server.URL())...)
		process.Stdin = strings.NewReader(password)
		out, err := process.Output()
		c.must(err)
		token = strings.TrimSpace(string(out))
	}
	return token
}

// startRelease is one try at running a node from another binary.
func (c *cluster) startRelease(n *node, logs *os.File) (started bool) {
	spare := httptest.NewServer(nil)
	spare.Close() // it was only for a free port
	n.process = exec.Command(*binary, "serve", "--config", filepath.Join(c.dir, "relevo.yaml"), "--database-url", n.wire.url,
		"--secret-key", secretKey, "--listen", spare.Listener.Addr().String(), "--log-level", "warn")
	n.process.Env, n.process.Stderr = c.env, logs
	c.must(n.process.Start())
	n.address.Store(&spare.URL)
	for giveUp := time.Now().Add(10 * time.Second); time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
		if c.call(n, "GET /readyz", "", nil, new(struct{})) == http.StatusOK {
			return true
		}
	}
	_ = n.process.Process.Kill()
	_ = n.process.Wait()
	return false
}

// start tries until the node is up, as a supervisor would: the database may be down.
func (c *cluster) start(n *node) {
	logs, err := os.OpenFile(filepath.Join(c.dir, "nodes.log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		c.t.Error(err)
		return
	}
	defer logs.Close()
	for giveUp := time.Now().Add(patience); time.Now().Before(giveUp); time.Sleep(200 * time.Millisecond) {
		if *binary != "" {
			if c.startRelease(n, logs) {
				return
			}
			continue
		}
		n.process = exec.Command(os.Args[0])
		n.process.Env = append([]string{nodeVariable + "=" + n.wire.url, "CONFIG=" + filepath.Join(c.dir, "relevo.yaml"), "LEASE=" + lease.String()}, c.env...)
		n.process.Stderr = logs
		_, _ = n.process.StdinPipe()
		out, _ := n.process.StdoutPipe()
		if err := n.process.Start(); err != nil {
			c.t.Error(err)
			return
		}
		if lines := bufio.NewScanner(out); lines.Scan() {
			n.address.Store(new(lines.Text()))
			return
		}
		_ = n.process.Wait()
	}
	c.t.Error("a node did not start")
}

func (c *cluster) kill(n *node) {
	_ = n.process.Process.Kill()
	if _ = n.process.Wait(); n.process.ProcessState.Exited() {
		c.t.Errorf("a node had ended by itself: %v\n%s", n.process.ProcessState, c.logs())
	}
}

func (c *cluster) logs() string {
	text, _ := os.ReadFile(filepath.Join(c.dir, "nodes.log"))
	return string(text)
}

// awaitBacklog returns once at most so many deliveries, runs and corrections are unfinished. It fails the test if their
// number stops falling. While people act, what waits for another flow is left out: they put it back as fast as it is parked.
func (c *cluster) awaitBacklog(most int, peopleAct bool) {
	c.t.Helper()
	for least, since := -1, time.Now(); ; time.Sleep(100 * time.Millisecond) {
		var left int
		err := c.db.Raw(`SELECT (SELECT count(*) FROM deliveries WHERE state IN ('waiting', 'running') AND NOT (? AND wait = 'after'))
			+ (SELECT count(*) FROM runs WHERE state = 'running') + (SELECT count(*) FROM corrections WHERE state = 'approved')`, peopleAct).Scan(&left).Error
		switch {
		case err == nil && left <= most:
			return
		case err == nil && (least < 0 || left < least):
			least, since = left, time.Now()
		case time.Since(since) > patience:
			var stuck []string
			c.db.Raw(`(SELECT concat(deliveries, lanes) FROM deliveries LEFT JOIN lanes USING (system, entity_key)
				WHERE state IN ('waiting', 'running') ORDER BY entity_key, event_id LIMIT 50)
				UNION ALL SELECT concat_ws(' ', 'correction', id, state, outcome) FROM corrections
				WHERE state = 'approved' OR id IN (SELECT correction_id FROM deliveries WHERE finished_at IS NULL)`).Scan(&stuck)
			logs := c.logs()
			c.t.Fatalf("%d stay waiting (%v), such as:\n%s\n%s", left, err, strings.Join(stuck, "\n"), logs[max(0, len(logs)-3000):])
		}
	}
}

// awaitCalls gives the nodes a moment to have some calls in flight.
func (c *cluster) awaitCalls() {
	for giveUp, running := time.Now().Add(2*time.Second), 0; running < 10 && time.Now().Before(giveUp); time.Sleep(10 * time.Millisecond) {
		c.db.Raw(`SELECT count(*) FROM deliveries WHERE state = 'running'`).Scan(&running)
	}
}
