package chaos

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

type faultKind struct {
	name   string
	strike func(*cluster, *node)
}

var faultKinds = []faultKind{
	{"kill -9 of a node", alone(func(c *cluster, n *node) {
		c.kill(n)
		c.start(n)
	})},
	{"a node frozen past its lease", alone(func(_ *cluster, n *node) {
		_ = n.process.Process.Signal(syscall.SIGSTOP)
		time.Sleep(*lease + timeout + settle + time.Second)
		_ = n.process.Process.Signal(syscall.SIGCONT)
	})},
	{"a config reload", alone(func(c *cluster, n *node) {
		c.changeSettings(func(s *settings) { s.Reloads++ })
		_ = n.process.Process.Signal(syscall.SIGHUP)
	})},
	{"database connections cut", func(_ *cluster, n *node) { n.wire.cut() }},
	{"database connections delayed", func(_ *cluster, n *node) { n.wire.stall(*lease + time.Second) }},
	{"a crash of PostgreSQL", func(c *cluster, _ *node) { c.crashDatabase() }},
	{"a system in trouble", func(c *cluster, _ *node) {
		for _, s := range c.systems {
			s.storm(time.Second)
		}
	}},
	{"a proxy that answers for the systems", func(c *cluster, _ *node) {
		for _, s := range c.systems {
			s.hideBehindProxy()
		}
	}},
	{"systems renamed and flows regrouped", func(c *cluster, _ *node) {
		c.changeSettings(func(s *settings) { s.Renames++ })
		for _, n := range c.nodes {
			alone(func(*cluster, *node) { _ = n.process.Process.Signal(syscall.SIGHUP) })(c, n)
			time.Sleep(500 * time.Millisecond) // so that nodes with either config work side by side
		}
	}},
	{rewinding, func(c *cluster, _ *node) { c.rewindDatabase() }},
}

func alone(strike func(*cluster, *node)) func(*cluster, *node) {
	return func(c *cluster, n *node) {
		n.busy.Lock()
		defer n.busy.Unlock()
		strike(c, n)
	}
}

// crashDatabase ends the server with no checkpoint. Its supervisor starts it again.
func (c *cluster) crashDatabase() {
	c.crash.Lock()
	defer c.crash.Unlock()
	for c.db.Exec("SELECT").Error != nil {
		time.Sleep(50 * time.Millisecond)
	}
	text, err := os.ReadFile(filepath.Join(c.dir, "postgres", "data", "postmaster.pid"))
	first, _, _ := strings.Cut(string(text), "\n")
	pid, _ := strconv.Atoi(first)
	if err != nil || pid <= 1 {
		c.t.Errorf("PostgreSQL's process is not known: %v", err)
		return
	}
	_ = syscall.Kill(pid, syscall.SIGQUIT)
	time.Sleep(time.Second)
}

// wire carries a node's connections to the database, and can cut or stall them.
type wire struct {
	address, url string
	stalledUntil atomic.Int64
	conns        sync.Map
}

func newWire(t *testing.T, socket string) *wire {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	w := &wire{address: listener.Addr().String()}
	t.Cleanup(func() {
		_ = listener.Close()
		w.cut()
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("unix", socket)
			if err != nil {
				_ = near.Close()
				continue
			}
			w.conns.Store(near, true)
			go w.carry(near, far)
			go w.carry(far, near)
		}
	}()
	return w
}

func (w *wire) carry(from, to net.Conn) {
	defer w.conns.Delete(from)
	defer from.Close()
	defer to.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		time.Sleep(time.Until(time.Unix(0, w.stalledUntil.Load())))
		if _, failed := to.Write(buffer[:n]); err != nil || failed != nil {
			return
		}
	}
}

func (w *wire) cut() {
	for conn := range w.conns.Range {
		_ = conn.(net.Conn).Close()
	}
}

func (w *wire) stall(d time.Duration) {
	w.stalledUntil.Store(time.Now().Add(d).UnixNano())
	time.Sleep(d)
}
