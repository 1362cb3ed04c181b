package embedded

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// stopTimeout is how long a clean shutdown may take. After it PostgreSQL is
// killed, and recovers from its log at the next start.
const stopTimeout = time.Minute

var (
	commonSettings = []string{
		"listen_addresses=",
		"port=" + port,
		"log_min_messages=log", // failed statements may quote personal data
		"log_min_error_statement=panic",
		"log_checkpoints=off",
	}
	durableSettings = []string{
		"fsync=on", "synchronous_commit=on", "full_page_writes=on", "max_connections=200",
		"min_wal_size=80MB", "max_wal_size=4GB", // each checkpoint has every page that changes after it logged whole
	}
	throwawaySettings = []string{
		"fsync=off", "full_page_writes=off", "max_connections=1000",
	}
)

// sharedBuffers is a quarter of the memory. Keys are hashes, so their indexes are
// written all over, and latency climbs once they no longer fit.
func sharedBuffers(memory uint64) string {
	return fmt.Sprintf("shared_buffers=%dMB", min(max(memory>>20/4, 256), 2048))
}

// command prepares one of PostgreSQL's programs. When ctx ends it gets SIGINT,
// which the server takes as a fast, clean shutdown.
func (c *cluster) command(ctx context.Context, bin, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(bin, program), args...)
	cmd.Dir = "/"
	cmd.Env = []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH")} // ours holds secrets
	cmd.ExtraFiles = []*os.File{c.dir}
	cmd.SysProcAttr = processAttributes(c.account)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) }
	cmd.WaitDelay = stopTimeout
	return cmd
}

// run stays on one thread, because the signal that tells a child of its
// parent's death is sent when the thread that started it ends.
func run(cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return cmd.Run()
}

// runQuietly shows a program's output only if it fails.
func runQuietly(cmd *exec.Cmd) error {
	var output bytes.Buffer
	cmd.Stderr = &output
	if err := run(cmd); err != nil {
		return fmt.Errorf("%s: %w%s", filepath.Base(cmd.Path), err, lastLines(output.String()))
	}
	return nil
}

// serve runs the server until it exits. It returns nil only if ctx ended and
// the shutdown was clean.
func (c *cluster) serve(ctx context.Context, bin string, durable bool) error {
	log, err := c.newLog()
	if err != nil {
		return err
	}
	defer log.Close()

	cmd := c.command(ctx, bin, "postgres", c.serverArgs(durable)...)
	cmd.Stderr = log
	err = run(cmd)
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	if err == nil {
		return errors.New("PostgreSQL was shut down by someone else")
	}
	output, _ := os.ReadFile(log.Name())
	return fmt.Errorf("PostgreSQL ended: %w%s", err, lastLines(string(output)))
}

func (c *cluster) serverArgs(durable bool) []string {
	settings := throwawaySettings
	if durable {
		settings = append([]string{sharedBuffers(machineMemory())}, durableSettings...)
	}
	// The server works in its data directory, so ".." is short wherever that is.
	args := []string{"-D", c.childPath("data"), "-k", ".."}
	for _, setting := range slices.Concat(commonSettings, settings) {
		args = append(args, "-c", setting)
	}
	return args
}

// newLog replaces the file rather than truncate it, so root follows no link
// that the directory's owner put there.
func (c *cluster) newLog() (*os.File, error) {
	path := c.path("server.log")
	_ = os.Remove(path)
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
}

// stopOrphan ends a server that outlived its owner. Only a server that answers
// proves that the recorded process id is still its own.
func (c *cluster) stopOrphan(ctx context.Context) {
	if pid := c.lastPID(); pid != 0 && c.ping(ctx) == nil {
		_ = syscall.Kill(pid, syscall.SIGINT) // if it stays, the launch says so
	}
}

func lastLines(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.TrimRight("\n"+strings.Join(lines[max(0, len(lines)-5):], "\n"), "\n")
}
