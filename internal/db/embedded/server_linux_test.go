package embedded_test

import "testing"

func TestPostgresShutsDownCleanlyWhenItsOwnerIsKilled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	owner := childCommand(t, dir)
	startChild(t, owner)

	must(t, owner.Process.Kill())

	eventually(t, "PostgreSQL has shut down", func() bool { return serverPID(dir) == 0 })
}
