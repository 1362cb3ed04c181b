package embedded

import (
	"fmt"
	"os"
	"strconv"
	"strings"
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

// machineMemory is in bytes, and no more than a container's limit.
func machineMemory() uint64 {
	var info syscall.Sysinfo_t
	_ = syscall.Sysinfo(&info)                          // it fails only for a bad pointer
	memory := uint64(info.Totalram) * uint64(info.Unit) //nolint:unconvert // it has 32 bits on some machines
	text, _ := os.ReadFile("/sys/fs/cgroup/memory.max") // absent, or "max", where there is no limit
	if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
		return min(memory, limit)
	}
	return memory
}
