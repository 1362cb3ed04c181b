// Package clitest runs relevo as an operator does: as commands in a folder, which can be killed.
//
//	func TestMain(m *testing.M) { clitest.Main(m) }
package clitest

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"relevo/internal/cli"
	"relevo/internal/gateway/receive"
	"relevo/test/apptest"
	"relevo/test/pgtest"
)

const asRelevo = "RUN_AS_RELEVO"

// Main is pgtest.Main for a test binary that also serves as relevo, which spares a build.
func Main(m *testing.M) {
	if os.Getenv(asRelevo) != "" {
		os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	pgtest.Main(m)
}

// Folder has a config and a data directory. Its commands use the rig's database and variables.
type Folder struct {
	*apptest.Rig
	Dir    string
	Binary string // this code, unless it is changed

	config, token string
}

// New makes a folder and its rig.
func New(t *testing.T, config string) *Folder {
	t.Helper()
	f := &Folder{Rig: apptest.New(t), Dir: t.TempDir(), config: config}
	f.Must(os.WriteFile(filepath.Join(f.Dir, "relevo.yaml"), []byte(config), 0o600))
	f.UseThisCode()
	return f
}

// UseThisCode has the next commands run by the code under test.
func (f *Folder) UseThisCode() {
	self, err := os.Executable()
	f.Must(err)
	f.Binary = self
}

// UseEmptyDatabase has the rig and the next commands use a database that has no tables.
func (f *Folder) UseEmptyDatabase() {
	f.URL = pgtest.EmptyURL(f.T)
	f.DB = pgtest.Open(f.T, f.URL)
}

// AddAdmin makes the user whom the API is called as.
func (f *Folder) AddAdmin() {
	f.T.Helper()
	f.Run("user add admin@example.com --role admin")
	f.token = strings.TrimSpace(f.Run("token create admin@example.com"))
}

// Process is a command that has been started.
type Process struct {
	folder  *Folder
	command *exec.Cmd
	ended   chan struct{}

	mu      sync.Mutex
	printed bytes.Buffer
}

// Begin starts a command, which is killed if it outlasts the test.
func (f *Folder) Begin(line string) *Process {
	f.T.Helper()
	c := exec.CommandContext(f.T.Context(), f.Binary, strings.Fields(line)...)
	p := &Process{folder: f, command: c, ended: make(chan struct{})}
	c.Dir, c.Stdin, c.Stdout, c.Stderr = f.Dir, strings.NewReader("a long enough password\n"), p, p
	c.Env = append(os.Environ(), asRelevo+"=1", "RELEVO_LISTEN=127.0.0.1:0", "RELEVO_DATA_DIR=data", "RELEVO_DATABASE_URL="+f.URL)
	for name, value := range f.Env {
		c.Env = append(c.Env, name+"="+value)
	}
	f.Must(c.Start())
	go func() {
		_ = c.Wait() // End reads the exit code
		close(p.ended)
	}()
	f.T.Cleanup(func() {
		if <-p.ended; f.T.Failed() {
			printed := p.Printed()
			f.T.Logf("the last of relevo %s:\n%s", line, printed[max(0, len(printed)-2000):])
		}
	})
	return p
}

// BeginUpTo starts a command, and returns once it waits for a table, which stays locked until unlock is called.
func (f *Folder) BeginUpTo(table, line string) (p *Process, unlock func()) {
	f.T.Helper()
	lock := f.DB.Begin()
	f.T.Cleanup(func() { lock.Rollback() })
	f.Must(lock.Exec(`SET LOCAL idle_in_transaction_session_timeout = 0; LOCK ` + table).Error)
	p = f.Begin(line)
	f.Await("relevo to reach "+table, func() bool {
		return f.Count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'") > 0
	})
	return p, func() { f.Must(lock.Commit().Error) }
}

// Run runs a command that must succeed, and gives all that it printed.
func (f *Folder) Run(line string) string {
	f.T.Helper()
	return f.Begin(line).End(0)
}

func (p *Process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.printed.Write(text)
}

// Printed is the command's output and log so far.
func (p *Process) Printed() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.printed.String()
}

// AwaitPrinted waits until the command has printed a text.
func (p *Process) AwaitPrinted(text string) {
	p.folder.T.Helper()
	p.folder.Await("relevo to print "+text, func() bool {
		ended := p.hasEnded()
		found := strings.Contains(p.Printed(), text)
		if ended && !found {
			p.folder.T.Fatalf("relevo ended before it printed %q", text)
		}
		return found
	})
}

func (p *Process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// End waits for the command, checks its exit code, and gives all that it printed.
func (p *Process) End(code int) string {
	p.folder.T.Helper()
	p.folder.Await("relevo to end", p.hasEnded)
	apptest.Equal(p.folder.T, "the exit code", p.command.ProcessState.ExitCode(), code)
	return p.Printed()
}

// Kill ends a command that must still be running, with no warning.
func (p *Process) Kill() {
	p.folder.T.Helper()
	p.folder.Must(p.command.Process.Kill())
	p.End(-1)
}

// Stop ends serve in good order.
func (p *Process) Stop() {
	p.folder.T.Helper()
	p.folder.Must(p.command.Process.Signal(os.Interrupt))
	p.End(0)
}

// Node is a relevo serve that is up.
type Node struct {
	*Process
	Address string
	// Post signs a body as the source named shop would, and posts it. It may be called from any goroutine.
	Post func(body string) apptest.Response
}

// Serve returns once a node takes requests.
func (f *Folder) Serve() *Node {
	f.T.Helper()
	n, shop := &Node{Process: f.Begin("serve")}, f.Config(f.config).Sources["shop"]
	n.AwaitPrinted("receives at")
	n.Address = regexp.MustCompile(`running at (\S+)`).FindStringSubmatch(n.Printed())[1]
	n.Post = func(body string) apptest.Response {
		request, err := receive.Sign(shop, n.Address, receive.Pasted{Body: []byte(body)}, time.Now())
		if err != nil {
			f.T.Error(err)
		}
		return f.Deliver(request)
	}
	return n
}

// Send posts an event that must be accepted, and gives its id.
func (n *Node) Send(body string) string {
	n.folder.T.Helper()
	return n.folder.Outcome(n.Post(body), http.StatusOK, "accepted")
}

// API makes a call that must succeed, and gives the answer's body. call is a method and a path below /api/v1.
func (n *Node) API(call, body string) string {
	f := n.folder
	f.T.Helper()
	method, path, _ := strings.Cut(call, " ")
	headers := map[string]string{"Authorization": "Bearer " + f.token, "Content-Type": "application/json"}
	answer := f.Do(method, n.Address+"/api/v1"+path, headers, []byte(body))
	if answer.Status/100 != 2 {
		f.T.Fatalf("%s: got %d %s", call, answer.Status, answer.Body)
	}
	return answer.Body
}
