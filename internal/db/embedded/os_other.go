//go:build !linux

package embedded

import (
	"os"
	"path/filepath"
	"syscall"
)

const locale = "en_US.UTF-8"

// processAttributes gives a child its own process group, so that Ctrl-C lets
// Relevo drain first. If Relevo is killed, the next start stops the orphan.
func processAttributes(account *syscall.Credential) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Credential: account, Setpgid: true}
}

// inheritedPath names dir for a child.
func inheritedPath(dir *os.File) string { return dir.Name() }

// shortPath returns a short name for dir that lasts until release.
func shortPath(dir *os.File) (path string, release func(), err error) {
	parent, err := os.MkdirTemp("/tmp", "relevo-") // $TMPDIR is itself long on macOS
	if err != nil {
		return "", nil, err
	}
	path = filepath.Join(parent, "postgres")
	return path, func() { _ = os.RemoveAll(parent) }, os.Symlink(dir.Name(), path)
}

// machineMemory is not asked for here, so the server gets the least that it ever does.
func machineMemory() uint64 { return 0 }
