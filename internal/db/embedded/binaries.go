package embedded

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
)

const binVariable = "RELEVO_POSTGRES_BIN"

// downloads holds the release to fetch for each major version; "" is new data.
var downloads = map[string]embedded.PostgresVersion{
	"": embedded.V17, "15": embedded.V15, "16": embedded.V16, "17": embedded.V17, "18": embedded.V18,
}

var majorPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// findBinaries returns a directory that holds initdb and postgres. Data can
// only be read by the major version that wrote it; with none, any will do.
func findBinaries(ctx context.Context, major string, log *slog.Logger) (string, error) {
	if dir := os.Getenv(binVariable); dir != "" {
		if err := checkBinaries(ctx, dir, major); err != nil {
			return "", fmt.Errorf("%s: %w", binVariable, err)
		}
		return filepath.Abs(dir)
	}
	installed := installedDirs()
	for _, dir := range installed {
		if checkBinaries(ctx, dir, major) != nil {
			continue
		}
		if newest := installed[0]; major != "" && dir != newest {
			log.Info("the data stays with PostgreSQL "+major+", so keep that installed, or move it as the runbook says", "newest", newest)
		}
		return dir, nil
	}
	dir, err := download(ctx, major, log)
	if err != nil {
		return "", fmt.Errorf("%s, set %s to its bin directory, or use --database-url (the download failed: %w)",
			installAdvice(major), binVariable, err)
	}
	return dir, nil
}

func installAdvice(major string) string {
	if major == "" {
		return "PostgreSQL was not found: install it (apt install postgresql)"
	}
	return fmt.Sprintf("the data needs PostgreSQL %s, and is untouched. The runbook says how to move it to a newer one, for which you need %[1]s once more: "+
		"install it (apt install postgresql-%[1]s)", major)
}

// installedDirs lists Debian's directories, newest first, then the one on PATH.
func installedDirs() []string {
	dirs, _ := filepath.Glob("/usr/lib/postgresql/[1-9][0-9]/bin")
	slices.Reverse(dirs)
	if initdb, err := exec.LookPath("initdb"); err == nil {
		dirs = append(dirs, filepath.Dir(initdb))
	}
	return dirs
}

func checkBinaries(ctx context.Context, dir, major string) error {
	if _, err := os.Stat(filepath.Join(dir, "initdb")); err != nil {
		return err
	}
	out, err := exec.CommandContext(ctx, dir+"/postgres", "--version").Output()
	if err != nil {
		return err
	}
	found := majorPattern.FindStringSubmatch(string(out))
	switch {
	case found == nil:
		return fmt.Errorf("%s does not hold PostgreSQL", dir)
	case major != "" && found[1] != major:
		return fmt.Errorf("%s holds PostgreSQL %s, and the data needs PostgreSQL %s", dir, found[1], major)
	}
	return nil
}

// download fetches a release with a pinned checksum, unless it is cached.
func download(ctx context.Context, major string, log *slog.Logger) (string, error) {
	version, ok := downloads[major]
	if !ok {
		return "", errors.New("there is none for that version")
	}
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	log.Info("PostgreSQL is not installed; using a download", "version", version, "cache", cache)

	request := embedded.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH}
	installed, err := embedded.DownloadProvider{CacheDir: cache}.Acquire(ctx, request)
	if err != nil {
		return "", err
	}
	// The cache is made private, and root runs its programs as another account.
	// Its lease only guards against pruning, which we never do.
	return filepath.Join(installed.Dir, "bin"), errors.Join(
		os.Chmod(cache, 0o755),
		os.Chmod(filepath.Dir(installed.Dir), 0o755),
		installed.Release(),
	)
}

func cacheDir() (string, error) {
	if isRoot() {
		return "/var/cache/relevo", nil
	}
	base, err := os.UserCacheDir()
	return filepath.Join(base, "relevo"), err
}

// Installed reports whether a private server can start without a download.
func Installed() bool { return os.Getenv(binVariable) != "" || len(installedDirs()) > 0 }
