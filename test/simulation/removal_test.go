//go:build guards

package simulation

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

var brokenPromise = regexp.MustCompile(`promise broken: (.*)[\s\S]*-round (\d+)`)

// Each guard is left out of a build of its own. Only a broken promise counts, and not a crash or a failed build.
func TestRemovingAnyGuardBreaksAPromise(t *testing.T) {
	for _, g := range guards {
		t.Run(g.name, func(t *testing.T) {
			t.Parallel()
			path, text := g.removed(t)
			changed, overlay := filepath.Join(t.TempDir(), "changed.go"), filepath.Join(t.TempDir(), "overlay.json")
			replace, _ := json.Marshal(map[string]map[string]string{"Replace": {path: changed}})
			if err := errors.Join(os.WriteFile(changed, []byte(text), 0o600), os.WriteFile(overlay, replace, 0o600)); err != nil {
				t.Fatal(err)
			}
			out, _ := exec.Command("go", "test", "-vet=off", "-overlay", overlay, ".", "-run", "Promises",
				"-events", "200000", "-faults", "2000", "-seed", fmt.Sprint(*seed)).CombinedOutput()
			found := brokenPromise.FindSubmatch(out)
			if found == nil {
				t.Fatalf("no promise broke:\n%.2000s", out)
			}
			t.Logf("round %s: %s", found[2], found[1])
		})
	}
}
