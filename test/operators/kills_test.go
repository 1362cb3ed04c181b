package operators

import (
	"os"
	"path/filepath"
	"testing"

	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestAKilledBackupIsNeverTakenForAWholeOne(t *testing.T) {
	s := newSite(t)
	s.leaveWaiting()
	backup, unlock := s.BeginUpTo("users", "backup relevo.zip")
	backup.Kill()
	unlock()
	_, err := os.Stat(filepath.Join(s.Dir, "relevo.zip"))
	Equal(t, "the backup's name is unused", os.IsNotExist(err), true)
	drafts, err := filepath.Glob(filepath.Join(s.Dir, "relevo.zip.draft-*"))
	s.Must(err)
	Equal(t, "drafts", len(drafts), 1)

	s.Run("backup relevo.zip")
	s.UseEmptyDatabase()
	Contains(t, "a restore of the draft", s.Begin("restore "+filepath.Base(drafts[0])).End(1), "not a whole backup")
	s.Run("restore relevo.zip --move")
	s.finishWaiting()
}

func TestAKilledRestoreLeavesNothingAndASecondWorks(t *testing.T) {
	s := newSite(t)
	s.leaveWaiting()
	s.Run("backup relevo.zip")
	s.URL = pgtest.URL(t) // with the tables, so that one can be locked
	s.DB = pgtest.Open(t, s.URL)

	// A read passes this lock, so the restore gets past its checks and loads the events.
	restore, unlock := s.BeginUpTo("users IN SHARE MODE", "restore relevo.zip --move")
	restore.Kill()
	unlock()
	Equal(t, "events", s.Count("events"), 0)
	s.Run("restore relevo.zip --move")
	s.finishWaiting()
}
