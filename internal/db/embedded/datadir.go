package embedded

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// DefaultDataDir is where Relevo keeps its data unless told otherwise.
func DefaultDataDir() (string, error) {
	if isRoot() {
		return "/var/lib/relevo", nil
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "relevo"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("choose a data directory with --data-dir: %w", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "relevo"), nil
	}
	return filepath.Join(home, ".local", "share", "relevo"), nil
}
