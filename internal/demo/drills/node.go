package drills

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"syscall"
	"time"

	"relevo/internal/app"
	"relevo/internal/config"
)

const (
	nodeVariable = "RELEVO_DRILL_NODE"
	lease        = 3 * time.Second // so that a lost node's work is taken over while someone is watching
)

// A drill's node is this same binary, run again. Deciding that here, and not in
// main, makes it work in whichever binary has the drills, a test's included.
func init() {
	if os.Getenv(nodeVariable) == "" {
		return
	}
	if err := serveAsNode(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// settings is all that a node is told, on its standard input.
type settings struct {
	DatabaseURL string
	Config      string
	Values      map[string]string // for the config's ${…}
}

func serveAsNode() error {
	var s settings
	if err := json.NewDecoder(os.Stdin).Decode(&s); err != nil {
		return err
	}
	cfg, err := config.ParseWith("drills.yaml", []byte(s.Config), func(name string) (string, bool) {
		value, set := s.Values[name]
		return value, set
	})
	if err != nil {
		return err
	}
	node, err := app.Start(context.Background(), app.Options{
		Storage: app.Storage{DatabaseURL: s.DatabaseURL}, Config: cfg, SecretKey: s.Values["SECRET"],
		Listen: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler), Lease: lease,
	})
	if err != nil {
		return err
	}
	fmt.Println(node.Address)
	_, err = io.Copy(io.Discard, os.Stdin) // it ends when the drill's process does, however that is
	return err
}

// node is a Relevo process.
type node struct {
	process *exec.Cmd
	address string
}

// startNode returns once the node is serving. It is killed when ctx ends.
func startNode(ctx context.Context, s settings) (*node, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var complaint bytes.Buffer
	process := exec.CommandContext(ctx, binary)
	process.Env, process.Stderr = []string{nodeVariable + "=1"}, &complaint // no real secret or address is inherited
	// In a group of its own, a frozen node is hung up on if the drill's process dies.
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	in, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	n, lines := &node{process: process}, bufio.NewScanner(out)
	if json.NewEncoder(in).Encode(s) != nil || !lines.Scan() {
		n.kill()
		return nil, fmt.Errorf("a node did not start: %s", bytes.TrimSpace(complaint.Bytes()))
	}
	n.address = lines.Text()
	return n, nil
}

// kill sends SIGKILL, and says what the process died of.
func (n *node) kill() string {
	_ = n.process.Process.Kill() // it may be dead already
	_ = n.process.Wait()
	if status, ok := n.process.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signal() == syscall.SIGKILL {
		return "SIGKILL"
	}
	return n.process.ProcessState.String()
}

func (n *node) freeze() error { return n.process.Process.Signal(syscall.SIGSTOP) }
func (n *node) thaw() error   { return n.process.Process.Signal(syscall.SIGCONT) }
