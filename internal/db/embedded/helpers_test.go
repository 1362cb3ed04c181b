package embedded_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"gorm.io/gorm"

	"relevo/internal/db/embedded"
	"relevo/test/pgtest"
)

// childVariable turns the test binary into a process that serves a data directory.
const childVariable = "RELEVO_TEST_SERVE_DIR"

var quiet = slog.New(slog.DiscardHandler)

func TestMain(m *testing.M) {
	if dir := os.Getenv(childVariable); dir != "" {
		if err := serveUntilInputEnds(dir); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		return
	}
	pgtest.Main(m)
}

func serveUntilInputEnds(dir string) error {
	server, err := embedded.Start(context.Background(), dir, quiet)
	if err != nil {
		return err
	}
	fmt.Println(server.URL())
	_, _ = io.Copy(io.Discard, os.Stdin)
	return server.Stop()
}

func childCommand(t *testing.T, dir string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), childVariable+"="+dir)
	return cmd
}

// startChild returns the child's database URL, and a way to stop it cleanly.
func startChild(t *testing.T, cmd *exec.Cmd) (url string, stop func()) {
	t.Helper()
	input, err := cmd.StdinPipe()
	must(t, err)
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	stop = func() {
		_ = input.Close()
		_ = cmd.Wait()
	}
	t.Cleanup(stop)

	line, _ := bufio.NewReader(output).ReadString('\n')
	if !strings.HasPrefix(line, "postgres://") {
		t.Fatalf("the child did not start: %s", line)
	}
	return strings.TrimSpace(line), stop
}

func start(t *testing.T, dir string) *embedded.Server {
	t.Helper()
	server, err := embedded.Start(t.Context(), dir, quiet)
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop()) })
	return server
}

func storeOrder(t *testing.T, db *gorm.DB) {
	t.Helper()
	must(t, db.Exec("CREATE TABLE orders AS SELECT 1001 AS number").Error)
}

// waitForOrder polls: a restart gives no signal but the database answering again.
func waitForOrder(t *testing.T, db *gorm.DB) {
	t.Helper()
	eventually(t, "the stored order can be read", func() bool {
		var number int
		return db.Raw("SELECT number FROM orders").Scan(&number).Error == nil && number == 1001
	})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

func pidFile(dir string) string { return filepath.Join(dir, "postgres", "data", "postmaster.pid") }

// serverPID is 0 when PostgreSQL has shut down cleanly.
func serverPID(dir string) int {
	text, _ := os.ReadFile(pidFile(dir))
	line, _, _ := strings.Cut(string(text), "\n")
	pid, _ := strconv.Atoi(line)
	return pid
}

func killServer(t *testing.T, dir string) (pid int) {
	t.Helper()
	if pid = serverPID(dir); pid <= 0 {
		t.Fatal("PostgreSQL is not running")
	}
	must(t, syscall.Kill(pid, syscall.SIGKILL))
	return pid
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v, want one with %q", err, text)
	}
}
