package postgres

import (
	"fmt"
	"os"
	"syscall"
)

const locale = "C.UTF-8" // plain C would not match Ü with ü

// processAttributes gives a child its own process group, so that Ctrl-C lets
// Relevo drain first, and has the kernel stop it cleanly if Relevo is killed.
func processAttributes(account *syscall.Credential) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Credential: account, Setpgid: true, Pdeathsig: syscall.SIGINT}
}

// inheritedPath names dir for a child that gets it as its first extra file.
// The child's account then needs no right to the directories above.
func inheritedPath(*os.File) string { return "/proc/self/fd/3" }

// shortPath returns a short name for dir that lasts until release, or until
// dir is closed.
func shortPath(dir *os.File) (path string, release func(), err error) {
	return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), dir.Fd()), func() {}, nil
}
