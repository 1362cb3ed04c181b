package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/clitest"
)

const storedShop = `# ours
owner: ops@example.com
sources:
  shop: {provider: hmac, secrets: [{value: ` + Secret + `}], event: {entity: 'order:\(.order.id)', aliases: [.order.name]}}
systems:
  erp: {url: '${ERP}', auth: {bearer: '${secret:TOKEN}'}}
flows:
  orders: {source: shop, steps: [{name: create, system: erp, path: /first, once: 'create:\(.order.id)', repeatable: false}]}
`

// typedToken is what a command of clitest's reads from standard input.
const typedToken = "a long enough password"

// storedFolder has a stored config and no file, and gives the way to import a changed one.
func storedFolder(t *testing.T) (f *clitest.Folder, erp *System, importing func(code int, changes ...string) string) {
	t.Helper()
	f = clitest.New(t, storedShop)
	erp = f.System("ERP", Always(JSON(`{}`)))
	f.Must(os.Remove(filepath.Join(f.Dir, "relevo.yaml")))
	importing = func(code int, changes ...string) string {
		text := strings.NewReplacer(append(changes, "${ERP}", f.Env["ERP"])...).Replace(storedShop)
		f.Must(os.WriteFile(filepath.Join(f.Dir, "draft.yaml"), []byte(text), 0o600))
		return f.Begin("config import draft.yaml --reason because").End(code)
	}
	Contains(t, "with no secret", importing(1), "draft.yaml:6", "relevo secret set TOKEN")
	f.Run("secret set TOKEN")
	importing(0)
	f.AddAdmin()
	return f, erp, importing
}

func TestAStoredConfigReachesRunningNodesAndKeepsItsSecrets(t *testing.T) {
	f, erp, importing := storedFolder(t)
	first, second := f.Serve(), f.Serve()
	importing(0, "/first", "/second")
	for i, node := range []*clitest.Node{first, second} {
		f.Ends(node.Send(Order("created", i+1, 1)), models.Done)
	}
	Equal(t, "calls by the new version", len(erp.Calls("POST /second")), 2)
	Equal(t, "their token", erp.Calls("POST /second")[0].Header.Get("Authorization"), "Bearer "+typedToken)
	Contains(t, "the trace", first.API("GET /trace?q=order:1", ""), `"config_version":"2"`)

	Contains(t, "pointing the system elsewhere", importing(1, "${ERP}", "http://127.0.0.1:1"), "TOKEN was not entered for http://127.0.0.1:1")
	f.Run("config rollback 1 --reason mistake")
	f.Ends(second.Send(Order("created", 3, 1)), models.Done)
	Equal(t, "calls by the old version", len(erp.Calls("POST /first")), 1)
	Contains(t, "the history", f.Run("config history"), "(back to 1) mistake", "because")
	Contains(t, "the versions", first.API("GET /config/versions?limit=1", ""), `"id":"3"`, `"running":true`)
	Contains(t, "the export", f.Run("config export"), "# ours", "${secret:shop.secret}", "/first")
	Contains(t, "another once", importing(1, "'create:", "'make:"), `(create:\(.order.id))`, "made a second time", "--forget")
	importing(0, "/first", "/third", "# ours", "# bearer: an0ld-t0ken")
	Contains(t, "removing a secret in use", f.Begin("secret remove TOKEN").End(1), "running config uses")
	Equal(t, "tables with a secret", f.Holders(Secret)+f.Holders(typedToken)+f.Holders("an0ld-t0ken"), "")
}

func TestAFileIsAVersionAndIsMissedWhenItHasGone(t *testing.T) {
	f := clitest.New(t, storedShop)
	erp := f.System("ERP", Always(JSON(`{}`)))
	Contains(t, "with no secret", f.Begin("serve").End(1), "relevo secret set TOKEN")
	f.Run("secret set TOKEN")
	node := f.Serve()
	f.Ends(node.Send(Order("created", 1, 1)), models.Done)
	Equal(t, "the token", erp.Calls("POST /first")[0].Header.Get("Authorization"), "Bearer "+typedToken)
	node.Stop()
	Contains(t, "the export", f.Run("config export"), "${ERP}", "${secret:shop.secret}")
	f.Must(os.Remove(filepath.Join(f.Dir, "relevo.yaml")))
	Contains(t, "with no file", f.Begin("serve").End(1), "there is no config at relevo.yaml", "last ran from a file")

	// From another shell, which has none of the node's variables.
	respelled := strings.NewReplacer("'create:", "'make:", "${ERP}", "http://127.0.0.1:1", "${secret:TOKEN}", typedToken).Replace(storedShop)
	f.Must(os.WriteFile(filepath.Join(f.Dir, "next.yaml"), []byte(respelled), 0o600))
	delete(f.Env, "ERP")
	Contains(t, "another once", f.Begin("config import next.yaml --reason moving").End(1), "made a second time")
}

func TestChangingTheKeyLosesNothingWhereverItIsCutShort(t *testing.T) {
	f, erp, _ := storedFolder(t)
	keyFile := filepath.Join(f.Dir, "data", "secret.key")
	key := func() string {
		text, err := os.ReadFile(keyFile)
		f.Must(err)
		return strings.TrimSpace(string(text))
	}
	node, old := f.Serve(), key()
	f.Ends(node.Send(Order("created", 1, 1)), models.Done)
	Contains(t, "beside a node", f.Begin("key rotate").End(1), "stop every node")
	node.Stop()

	rotation, unlock := f.BeginUpTo("audit_records", "key rotate")
	rotation.Kill()
	unlock()
	f.Run("key rotate")
	next := key()
	Contains(t, "the old key", f.Begin("config history --secret-key "+old).End(1), "another secret key")
	// As if it had been killed between the commit and the renaming.
	f.Must(os.Rename(keyFile, keyFile+".next"))
	f.Must(os.WriteFile(keyFile, []byte(old), 0o600))

	node = f.Serve()
	Equal(t, "the key is the new one", key() == next && next != old, true)
	f.Ends(node.Send(Order("updated", 1, 2)), models.Done)
	f.Ends(node.Send(Order("created", 2, 1)), models.Done)
	Equal(t, "orders made", len(erp.Calls("POST /first")), 2)
	Equal(t, "the token", erp.Calls("POST /first")[1].Header.Get("Authorization"), "Bearer "+typedToken)
	Contains(t, "a search", node.API("GET /entities?q=munoz", ""), `"order:1"`)
}

func TestConnectingSaysInPlainWordsWhatIsWrong(t *testing.T) {
	f := clitest.New(t, `
owner: ops@example.com
systems:
  good: {url: '${ERP}', auth: {bearer: right}, test: {path: /me}}
  password: {url: '${ERP}', auth: {bearer: wrong}}
  path: {url: '${ERP}', auth: {bearer: right}, test: {path: /nowhere}}
  closed: {url: '${CLOSED}'}
  certificate: {url: '${TLS}'}
`)
	erp := f.System("ERP", func(c Call) Reply {
		switch {
		case c.Header.Get("Authorization") != "Bearer right":
			return Reply{Status: 401}
		case c.URL.Path != "/me":
			return Reply{Status: 404, Body: `{"error": "no such page"}`}
		}
		return JSON(`{"name": "relevo"}`)
	})
	untrusted, closed := httptest.NewTLSServer(http.NotFoundHandler()), httptest.NewServer(http.NotFoundHandler())
	defer untrusted.Close()
	closed.Close()
	f.Env["TLS"], f.Env["CLOSED"] = untrusted.URL, closed.URL
	printed := f.Begin("check --connect").End(1)
	for _, line := range []string{"good: It works", "password: .*password", "path: .*no such page", "closed: .*nothing listens", "certificate: .*not trusted", "4 systems failed"} {
		Equal(t, line+" in "+printed, regexp.MustCompile(line).MatchString(printed), true)
	}
	Equal(t, "calls", len(erp.Calls("GET")), 3)
}

func TestAnImportAsksWhenTheLastFileCannotBeReadAgain(t *testing.T) {
	address := filepath.Join(t.TempDir(), "address")
	f := clitest.New(t, strings.NewReplacer("${ERP}", "${file:"+address+"}", "${secret:TOKEN}", typedToken).Replace(storedShop))
	f.System("ERP", Always(JSON(`{}`)))
	f.Must(os.WriteFile(address, []byte(f.Env["ERP"]), 0o600))
	node := f.Serve()
	f.Ends(node.Send(Order("created", 1, 1)), models.Done)
	node.Stop()

	f.Must(os.Remove(address))
	next := strings.NewReplacer("${ERP}", f.Env["ERP"], "${secret:TOKEN}", typedToken).Replace(storedShop)
	f.Must(os.WriteFile(filepath.Join(f.Dir, "next.yaml"), []byte(next), 0o600))
	Contains(t, "the refusal", f.Begin("config import next.yaml --reason moving").End(1), "needs files that are not here", "--forget")
	f.Run("config import next.yaml --reason moving --forget")
}
