package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/clitest"
)

func TestRehearseHoldsADraftAgainstTheFileThatLastRan(t *testing.T) {
	const common = `
systems:
  erp: {url: '${ERP}', auth: {bearer: a-token-in-the-file}}
flows:
  orders: {source: shop, steps: [{name: create, system: erp, method: PUT, path: /orders, json: '{n: .order.id, password: "spelled-out"}'}]}`
	dir := t.TempDir()
	f := clitest.New(t, "include: ["+dir+"/common.yaml]"+Shop+"    contracts: {created: {schema: "+dir+"/order.json}}\n")
	write := func(name, text string) { f.Must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
	write("common.yaml", common)
	write("order.json", `{"required": ["id"]}`)
	erp := f.System("ERP", nil)
	Contains(t, "before any has run", f.Begin("rehearse").End(1), "no config has run")
	node := f.Serve()
	f.Ends(node.Send(Order("created", 1, 1)), models.Done)
	f.Ends(node.Send(Order("updated", 1, 2)), models.Done)

	counts := func(code int) string {
		var report struct {
			Events, Changed, Failing int
			Groups                   []struct{}
		}
		f.Must(json.Unmarshal([]byte(f.Begin("rehearse --json --since 1d").End(code)), &report))
		return fmt.Sprint(report.Events, report.Changed, report.Failing, len(report.Groups))
	}
	Equal(t, "with no change", counts(0), "2 0 0 0")
	delete(f.Env, "ERP")
	delete(f.Env, "SECRET")
	write("common.yaml", strings.Replace(common, ".order.id", ".order.number", 1))
	Contains(t, "with another mapping, and none of the node's variables", f.Run("rehearse"), "body.n would change", `order:1 (A-1, ev_1)  1 -> "A-1"`)
	write("order.json", `{"required": ["currency"]}`)
	Equal(t, "with a stricter schema too", counts(1), "2 1 1 2")
	Contains(t, "with no unit", f.Begin("rehearse --since 7").End(2), "such as 12h")
	Equal(t, "calls", len(erp.Calls("")), 2)
}

func TestRehearseHoldsADraftAgainstTheStoredConfig(t *testing.T) {
	f, _, _ := storedFolder(t)
	f.Ends(f.Serve().Send(Order("created", 1, 1)), models.Done)
	Contains(t, "the file that was imported", f.Run("rehearse --config draft.yaml"), "1 event was run", "Changed: 0. Newly failing: 0.")
	f.Must(os.WriteFile(filepath.Join(f.Dir, "draft.yaml"), []byte(strings.Replace(storedShop, "/first", "/second", 1)), 0o600))
	Contains(t, "another path", f.Run("rehearse --config draft.yaml"), "/first -> /second", "Changed: 1.", "Risks of a second order: 0.")
	f.Must(os.WriteFile(filepath.Join(f.Dir, "draft.yaml"), []byte(strings.Replace(storedShop, "'create:", "'make:", 1)), 0o600))
	Contains(t, "another once", f.Run("rehearse --config draft.yaml"), "Risks of a second order: 1.")
}
