package embedded_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"relevo/internal/db/embedded"
	"relevo/internal/db/postgres"
	"relevo/test/pgtest"
)

func TestServerIsDurableAndPrivate(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.Chmod(dir, 0o700))
	server := start(t, dir)
	db := pgtest.Open(t, server.URL())

	for sql, want := range map[string]string{
		"SHOW fsync":                     "on",
		"SHOW full_page_writes":          "on",
		"SHOW data_checksums":            "on",
		"SHOW listen_addresses":          "",
		"SELECT 'AGÜERO' ILIKE 'agüero'": "true",
	} {
		if got := pgtest.Value(t, db, sql); got != want {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
	for _, path := range []string{dir, filepath.Join(dir, "postgres")} {
		info, err := os.Stat(path)
		must(t, err)
		if mode := info.Mode().Perm(); mode != 0o700 {
			t.Errorf("%s has mode %o, want 700", path, mode)
		}
	}

	_ = db.Exec("SELECT 'ana@example.com'::int")
	log, err := os.ReadFile(filepath.Join(dir, "postgres", "server.log"))
	must(t, err)
	if strings.Contains(string(log), "ana@example.com") {
		t.Errorf("a failed statement reached the log:\n%s", log)
	}

	storeOrder(t, db)
	must(t, server.Stop())
	if serverPID(dir) != 0 {
		t.Error("PostgreSQL did not shut down cleanly")
	}
	waitForOrder(t, pgtest.Open(t, start(t, dir).URL()))
}

func TestServerTakesAwkwardPaths(t *testing.T) {
	t.Parallel()
	for name, path := range map[string]string{
		"spaces": `a b+ñ&'%`,
		"comma":  "a,b",
		"long":   strings.Repeat("long name/", 20),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cmd := childCommand(t, path) // relative, too
			cmd.Dir = t.TempDir()
			url, _ := startChild(t, cmd)

			storeOrder(t, pgtest.Open(t, url))
			if serverPID(filepath.Join(cmd.Dir, path)) == 0 {
				t.Error("the data is somewhere else")
			}
		})
	}
}

func TestServerRunsAsANormalUser(t *testing.T) {
	t.Parallel()
	home, err := os.MkdirTemp("", "relevo-user-") // t.TempDir is closed to other users
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(home)) })

	cmd := childCommand(t, home)
	if os.Geteuid() == 0 {
		const nobody = 65534
		program, err := os.ReadFile(cmd.Path)
		must(t, err)
		cmd.Path, cmd.Dir = filepath.Join(home, "relevo.test"), home
		cmd.Env = append(cmd.Env, "HOME="+home, "XDG_CACHE_HOME=")
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}

		syscall.ForkLock.RLock() // a fork while the copy is open would leave it "busy"
		err = os.WriteFile(cmd.Path, program, 0o700)
		syscall.ForkLock.RUnlock()
		must(t, errors.Join(err, os.Chown(cmd.Path, nobody, nobody), os.Chown(home, nobody, nobody)))
	}
	url, stop := startChild(t, cmd)
	storeOrder(t, pgtest.Open(t, url))
	stop()

	// As with sudo: root uses the data as its owner.
	waitForOrder(t, pgtest.Open(t, start(t, home).URL()))
}

func TestServerStartsFromARestoredCopy(t *testing.T) {
	t.Parallel()
	original, restored := t.TempDir(), t.TempDir()
	server := start(t, original)
	storeOrder(t, pgtest.Open(t, server.URL()))
	must(t, server.Stop())

	must(t, os.CopyFS(restored, os.DirFS(original))) // keeps neither owners nor modes

	waitForOrder(t, pgtest.Open(t, start(t, restored).URL()))
}

func TestServerReturnsAfterPostgresIsKilled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	db := pgtest.Open(t, start(t, dir).URL())
	storeOrder(t, db)

	killed := killServer(t, dir)

	eventually(t, "another PostgreSQL runs", func() bool { pid := serverPID(dir); return pid != 0 && pid != killed })
	waitForOrder(t, db)
}

func TestServerReturnsAfterItsOwnerIsKilled(t *testing.T) {
	t.Parallel()
	for name, postgresToo := range map[string]bool{"alone": false, "with PostgreSQL": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			owner := childCommand(t, dir)
			url, wait := startChild(t, owner)
			storeOrder(t, pgtest.Open(t, url))

			if postgresToo {
				must(t, owner.Process.Signal(syscall.SIGSTOP)) // or it would restart it
				killServer(t, dir)
			}
			must(t, owner.Process.Kill())
			wait()

			waitForOrder(t, pgtest.Open(t, start(t, dir).URL()))
		})
	}
}

func TestGuestLeavesTheServerRunningAndTakesOverFromTheOwner(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	owner := start(t, dir)
	first := serverPID(dir)

	must(t, start(t, dir).Stop())
	if serverPID(dir) != first {
		t.Fatal("a guest stopped the server")
	}

	db := pgtest.Open(t, start(t, dir).URL())
	stopped := make(chan error)
	go func() { stopped <- owner.Stop() }()
	must(t, postgres.Migrate(t.Context(), db)) // the owner lets a newcomer finish starting
	storeOrder(t, db)
	must(t, <-stopped)

	waitForOrder(t, db)
	if serverPID(dir) == first {
		t.Error("the first server is still running")
	}
}

func TestShortCommandsShareAFirstStart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	command := func() error {
		server, err := embedded.Start(t.Context(), dir, quiet)
		if err != nil {
			return err
		}
		db, err := postgres.Open(t.Context(), server.URL(), 2)
		if err == nil {
			err = postgres.Migrate(t.Context(), db)
			postgres.Close(db)
		}
		return errors.Join(err, server.Stop())
	}

	var commands sync.WaitGroup
	for range 4 {
		commands.Go(func() {
			if err := command(); err != nil {
				t.Error(err)
			}
		})
	}
	commands.Wait()

	if serverPID(dir) != 0 {
		t.Error("PostgreSQL outlived the last command")
	}
}

func TestStartLeavesDataItCannotReadUntouched(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, text, want string }{
		"another version": {"PG_VERSION", "9.6\n", "needs PostgreSQL 9.6"},
		"no version":      {"precious", "rows", "left untouched"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			file := filepath.Join(dir, "postgres", "data", c.file)
			must(t, os.MkdirAll(filepath.Dir(file), 0o700))
			must(t, os.WriteFile(file, []byte(c.text), 0o600))

			_, err := embedded.Start(t.Context(), dir, quiet)

			wantError(t, err, c.want)
			if text, _ := os.ReadFile(file); string(text) != c.text {
				t.Errorf("the file now holds %q", text)
			}
		})
	}
}

func TestStartSaysWhyPostgresRefuses(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, start(t, dir).Stop())
	must(t, os.WriteFile(filepath.Join(dir, "postgres", "data", "postgresql.conf"), []byte("no_such_setting = 1\n"), 0o600))

	_, err := embedded.Start(t.Context(), dir, quiet)

	wantError(t, err, "no_such_setting")
}

func TestStartNamesAWrongBinSetting(t *testing.T) {
	t.Parallel()
	cmd := childCommand(t, t.TempDir())
	cmd.Env = append(cmd.Env, "RELEVO_POSTGRES_BIN="+t.TempDir())

	output, err := cmd.Output()

	if err == nil || !strings.Contains(string(output), "RELEVO_POSTGRES_BIN: ") {
		t.Errorf("got %v: %s", err, output)
	}
}

func TestInterruptedFirstStartDoesNoHarm(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	drafts := func() []string {
		found, _ := filepath.Glob(filepath.Join(dir, "postgres", "draft-*"))
		return found
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	failure := make(chan error, 1)
	go func() {
		_, err := embedded.Start(ctx, dir, quiet)
		failure <- err
	}()

	eventually(t, "initdb is at work", func() bool { return len(drafts()) > 0 })
	interrupt()

	if err := <-failure; !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancellation", err)
	}
	storeOrder(t, pgtest.Open(t, start(t, dir).URL()))
	if left := drafts(); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
