// Package released builds the last release of Relevo, for what must be measured or tested against it.
package released

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
)

// Commit is the last release.
const Commit = "3259e45"

// Build gives the path of the release's binary, which it makes in dir from the repository's history.
func Build(ctx context.Context, dir string) (binary string, err error) {
	const script = `set -e
		git -C "$(git rev-parse --show-toplevel)" archive --prefix=released/ --output="$1/released.tar" "$2"
		tar -xf "$1/released.tar" -C "$1"
		go build -C "$1/released" -o relevo .`
	if printed, err := exec.CommandContext(ctx, "sh", "-c", script, "sh", dir, Commit).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s, which needs the repository's history: %w\n%s", Commit, err, printed)
	}
	return filepath.Join(dir, "released", "relevo"), nil
}
