package cli

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

// The tests run this binary again as relevo, so that it can be signalled and killed.
const asRelevo = "RUN_AS_RELEVO"

func TestMain(m *testing.M) {
	if os.Getenv(asRelevo) != "" {
		os.Exit(Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	pgtest.Main(m)
}

// folder is where a user runs relevo.
type folder struct {
	*Rig
	dir string
	env []string
}

func newFolder(t *testing.T) *folder {
	t.Helper()
	f := &folder{Rig: New(t), dir: t.TempDir()}
	f.env = []string{asRelevo + "=1", "RELEVO_LISTEN=127.0.0.1:0", "RELEVO_DATA_DIR=" + filepath.Join(f.dir, "data")}
	return f
}

func (f *folder) write(name, text string) {
	f.T.Helper()
	f.Must(os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o600))
}

func (f *folder) read(name string) string {
	f.T.Helper()
	text, err := os.ReadFile(filepath.Join(f.dir, name))
	f.Must(err)
	return string(text)
}

func (f *folder) command(line string) *exec.Cmd {
	self, err := os.Executable()
	f.Must(err)
	cmd := exec.Command(self, strings.Fields(line)...)
	cmd.Dir, cmd.Env = f.dir, append(os.Environ(), f.env...)
	for name, value := range f.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// run runs a command to its end, checks its exit code, and gives all that it printed.
func (f *folder) run(line, input string, code int) string {
	f.T.Helper()
	cmd := f.command(line)
	cmd.Stdin = strings.NewReader(input)
	printed, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		f.Must(err)
	}
	if cmd.ProcessState.ExitCode() != code {
		f.T.Fatalf("relevo %s: exit code %d, want %d:\n%s", line, cmd.ProcessState.ExitCode(), code, printed)
	}
	return string(printed)
}

// process is a command that keeps running.
type process struct {
	*exec.Cmd
	printed string
	address string
}

// start returns once the command has printed the link that creates the admin.
func (f *folder) start(line string) *process {
	f.T.Helper()
	p := &process{Cmd: f.command(line)}
	var logs bytes.Buffer
	p.Stderr = &logs
	out, err := p.StdoutPipe()
	f.Must(err)
	f.Must(p.Start())
	f.T.Cleanup(func() { _ = p.end(syscall.SIGTERM) })
	for lines := bufio.NewScanner(out); !strings.Contains(p.printed, "/setup/"); p.printed += lines.Text() + "\n" {
		if !lines.Scan() {
			f.T.Fatalf("relevo %s ended (%v):\n%s%s", line, p.Wait(), p.printed, &logs)
		}
	}
	p.address = regexp.MustCompile(`http://\S+`).FindString(p.printed)
	return p
}

func (p *process) end(signal syscall.Signal) error {
	if err := p.Process.Signal(signal); err != nil {
		return err
	}
	return p.Wait()
}

func (p *process) listen() string { return " --listen " + strings.TrimPrefix(p.address, "http://") }
