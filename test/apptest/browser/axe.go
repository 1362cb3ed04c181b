package browser

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// axeSource is where .ci/run installs it.
var axeSource = sync.OnceValues(func() ([]byte, error) {
	_, here, _, _ := runtime.Caller(0)
	return os.ReadFile(filepath.Join(filepath.Dir(here), "../../../.ci/node_modules/axe-core/axe.min.js"))
})

// NeedAxe ends a test that has no axe-core to run.
func NeedAxe(t testing.TB) {
	t.Helper()
	if _, err := axeSource(); err != nil {
		lacks(t, "axe-core")
	}
}

// Violations is what axe-core finds wrong with the page, a line for each rule.
func (b *Tab) Violations() []string {
	b.t.Helper()
	NeedAxe(b.t)
	if source, _ := axeSource(); !Eval[bool](b, `"axe" in window`) {
		Eval[bool](b, string(source)+";true")
	}
	return Eval[[]string](b, `axe.run({resultTypes: ["violations"], preload: false}).then(found => found.violations.map(
		rule => rule.id + ": " + rule.help + ": " + rule.nodes.slice(0, 3).map(node => node.html.slice(0, 160)).join(" | ")))`)
}
