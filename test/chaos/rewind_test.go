package chaos

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"relevo/internal/db/embedded"
)

const (
	rewinding = "a database that goes back in time"
	// Each leaves a person with every write that was waiting, so more would test little else.
	maxRewinds = 2
	lostTime   = 700 * time.Millisecond
)

type span struct{ from, to time.Time }

func (s span) holds(at time.Time) bool { return at.After(s.from) && at.Before(s.to) }

// rewindDatabase puts a replica that is behind in the server's place, and tells no node. The
// operator then does as the runbook says: has the shop send that time again, and resumes.
func (c *cluster) rewindDatabase() {
	c.crash.Lock()
	defer c.crash.Unlock()
	for _, n := range c.nodes { // a node that is killed forgets what it had acknowledged
		n.busy.Lock()
		defer n.busy.Unlock()
	}
	began, resend := time.Now(), c.shop.bookmark()
	if err := c.promoteReplica(); err != nil {
		c.t.Error(err)
		return
	}
	c.lost = append(c.lost, span{began, time.Now().Add(timeout + settle)})

	time.Sleep(c.client.Timeout) // until the last answer from before has come
	for giveUp := time.Now().Add(5 * time.Second); time.Now().Before(giveUp); time.Sleep(100 * time.Millisecond) {
		if alerts, _ := c.api(c.nodes[0], "GET /alerts?state=firing&subject=database", ""); len(alerts.Items) > 0 {
			break
		}
	}
	resend(c)
	c.resumeAll()
}

func (c *cluster) resumeAll() {
	for paused := 1; paused > 0; time.Sleep(100 * time.Millisecond) {
		var names []string
		if c.db.Raw(`SELECT name FROM pauses`).Scan(&names).Error != nil {
			continue
		}
		paused = len(names)
		for _, name := range names {
			if _, status := c.api(c.nodes[0], "POST /systems/"+name+"/resume", ""); status == http.StatusForbidden {
				c.t.Errorf("%s could not be resumed", name)
				return
			}
		}
	}
}

func (c *cluster) promoteReplica() error {
	var programs string
	for c.db.Raw(`SELECT setting FROM pg_config WHERE name = 'BINDIR'`).Scan(&programs).Error != nil {
		time.Sleep(50 * time.Millisecond)
	}
	data, replica := filepath.Join(c.dir, "postgres", "data"), filepath.Join(c.dir, "postgres", "replica")
	out, err := exec.Command(filepath.Join(programs, "pg_basebackup"), "-d", c.server.URL(), "-D", replica, "--checkpoint=fast", "--no-sync").CombinedOutput()
	if err != nil {
		return fmt.Errorf("pg_basebackup: %w: %s", err, out)
	}
	time.Sleep(lostTime)
	_ = c.server.Stop() // it has been killed often enough to complain
	if err := errors.Join(ownLike(replica, data), os.RemoveAll(data), os.Rename(replica, data)); err != nil {
		return err
	}
	c.server, err = embedded.Start(c.t.Context(), c.dir, slog.New(slog.DiscardHandler))
	return err
}

// ownLike gives a folder and all in it the owner of another.
func ownLike(folder, model string) error {
	info, err := os.Stat(model)
	if err != nil {
		return err
	}
	owner := info.Sys().(*syscall.Stat_t)
	return filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Lchown(path, int(owner.Uid), int(owner.Gid)))
	})
}
