package embedded

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	role     = "relevo"
	database = "relevo"
	port     = "5432" // only names the socket: nothing listens on TCP

	// maxSocketDir leaves room for the socket's name in the 103 bytes that macOS allows.
	maxSocketDir = 103 - len("/.s.PGSQL."+port)
)

// A cluster is PostgreSQL's corner of the data directory:
//
//	postgres/          private to its account, which is the only access control
//	  data/            the database; complete or absent, and never deleted
//	  .s.PGSQL.5432    the socket
//	  server.log       the latest launch
//	  owner.lock       held by the process that runs PostgreSQL
//	  arrivals.lock    shared by processes that have just joined
type cluster struct {
	dir       *os.File
	account   *syscall.Credential
	socketDir string
	release   func()
}

func openCluster(dataDir string) (*cluster, error) {
	path, err := filepath.Abs(filepath.Join(dataDir, "postgres"))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	if err := makePrivate(path); err != nil {
		return nil, err
	}
	c := &cluster{socketDir: path, release: func() {}}
	if c.account, err = accountFor(path); err != nil {
		return nil, err
	}
	if c.dir, err = os.Open(path); err != nil {
		return nil, err
	}
	if len(path) > maxSocketDir || strings.Contains(path, ",") { // to a client, a comma separates hosts
		if c.socketDir, c.release, err = shortPath(c.dir); err != nil {
			return nil, errors.Join(err, c.dir.Close())
		}
	}
	return c, nil
}

// makePrivate puts back the modes that a restored copy may have lost.
func makePrivate(path string) error {
	root, err := os.OpenRoot(path)
	if err != nil {
		return err
	}
	defer root.Close()
	_ = root.Chmod("data", 0o700) // it may not exist yet; if it stays open, PostgreSQL says so
	return root.Chmod(".", 0o700)
}

func (c *cluster) close() {
	c.release()
	_ = c.dir.Close()
}

func (c *cluster) path(name string) string { return filepath.Join(c.dir.Name(), name) }

// childPath is path as PostgreSQL's programs must write it.
func (c *cluster) childPath(name string) string { return filepath.Join(inheritedPath(c.dir), name) }

func (c *cluster) url() string {
	host := strings.ReplaceAll(url.QueryEscape(c.socketDir), "+", "%20") // PostgreSQL's URLs take + literally
	return fmt.Sprintf("postgres:///%s?host=%s&port=%s&user=%s&sslmode=disable", database, host, port, role)
}

// ping succeeds when the server takes connections.
func (c *cluster) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	conn, err := pgconn.Connect(ctx, c.url())
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}

// major is the PostgreSQL version that wrote the data, or "" if there is none.
func (c *cluster) major() (string, error) {
	if _, err := os.Lstat(c.path("data")); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	text, err := os.ReadFile(c.path("data/PG_VERSION"))
	major := strings.TrimSpace(string(text))
	if err != nil || major == "" {
		return "", fmt.Errorf("%s has no readable PG_VERSION and was left untouched: restore it from a backup, or move it away",
			c.path("data"))
	}
	return major, nil
}

// create builds the database aside and renames it into place, so that an
// interrupted first start leaves nothing that looks like data.
func (c *cluster) create(ctx context.Context, bin string, durable bool) error {
	c.removeDrafts()
	defer c.removeDrafts()

	draft := draftPrefix + rand.Text()
	initdb := c.command(ctx, bin, "initdb", "--pgdata", c.childPath(draft), "--username", role,
		"--encoding=UTF8", "--locale", locale, "--auth-local=trust", "--auth-host=reject", "--data-checksums")
	if durable {
		initdb.Args = append(initdb.Args, "--wal-segsize=2") // in megabytes; every commit waits while a new file of the log is made
	} else {
		initdb.Args = append(initdb.Args, "--no-sync")
	}
	if err := runQuietly(initdb); err != nil {
		return err
	}

	createdb := c.command(ctx, bin, "postgres", "--single", "-D", c.childPath(draft),
		"-c", "exit_on_error=on", "-c", "fsync="+strconv.FormatBool(durable), "postgres")
	createdb.Stdin = strings.NewReader("CREATE DATABASE " + database + "\n")
	if err := runQuietly(createdb); err != nil {
		return err
	}

	if err := os.Rename(c.path(draft), c.path("data")); err != nil {
		return err
	}
	return c.dir.Sync()
}

const draftPrefix = "draft-"

func (c *cluster) removeDrafts() {
	entries, _ := os.ReadDir(c.dir.Name())
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix) {
			_ = os.RemoveAll(c.path(entry.Name())) // a leftover only wastes space
		}
	}
}

// lastPID is the server that runs, or that ended without cleaning up; else 0.
func (c *cluster) lastPID() int {
	text, _ := os.ReadFile(c.path("data/postmaster.pid"))
	line, _, _ := strings.Cut(string(text), "\n")
	pid, _ := strconv.Atoi(line)
	return max(pid, 0)
}
