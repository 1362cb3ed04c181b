//go:build interop

package operators

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "relevo/test/apptest"
)

// behindPgBouncer has the next commands reach the database through a PgBouncer with these settings.
func (s *site) behindPgBouncer(settings string) {
	direct, err := url.Parse(s.URL)
	s.Must(err)
	spare, err := net.Listen("tcp", "127.0.0.1:0")
	s.Must(err)
	address := spare.Addr().String()
	s.Must(spare.Close())
	_, port, _ := net.SplitHostPort(address)

	file := filepath.Join(s.Dir, "pgbouncer.ini")
	s.Must(os.WriteFile(file, fmt.Appendf(nil, `[databases]
relevo = host=%s dbname=%s user=relevo
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
%s
`, direct.Query().Get("host"), strings.TrimPrefix(direct.Path, "/"), port, settings), 0o600))
	bouncer := exec.CommandContext(s.T.Context(), "/usr/sbin/pgbouncer", "--quiet", file)
	if os.Geteuid() == 0 { // it refuses to stay root, and only the server's account may use the server's socket
		owner, err := exec.Command("stat", "--format=%U", direct.Query().Get("host")).Output()
		s.Must(err)
		s.Must(os.Chmod(filepath.Dir(direct.Query().Get("host")), 0o711))
		bouncer.Args = append(bouncer.Args, "--user", strings.TrimSpace(string(owner)))
	}
	bouncer.Stderr = s.T.Output()
	s.Must(bouncer.Start())
	s.T.Cleanup(func() { _ = bouncer.Wait() }) // the test's end has killed it
	s.Await("PgBouncer", func() bool { return Listening(address) })
	s.URL = "postgres://relevo@" + address + "/relevo?sslmode=disable"
}

func TestPgBouncerIsRefusedIfItSharesSessions(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{
		"transactions":         "pool_mode = transaction",
		"transactions in turn": "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 5",
		"statements":           "pool_mode = statement",
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.behindPgBouncer(settings)
			for _, command := range []string{"serve", "token create admin@example.com", "serve"} {
				Contains(t, command, s.Begin(command).End(1), "transaction mode", "pool_mode = session")
			}
		})
	}
}

func TestPgBouncerInSessionModeLosesNothing(t *testing.T) {
	s := newSite(t)
	s.behindPgBouncer("pool_mode = session\ndefault_pool_size = 35")
	s.leaveWaiting()
	s.finishWaiting()
}
