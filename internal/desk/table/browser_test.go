package table_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"relevo/internal/access/auth"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/apptest/browser"
)

func (w world) signIn(role models.Role) *browser.Tab {
	const email, password = "browser@example.com", "a long enough password"
	w.Must(auth.AddUser(w.T.Context(), w.DB, models.Actor{Name: "test", Role: models.Admin}, email, password, role))
	b := browser.Open(w.T, w.Node.Address)
	b.SignIn(email, password)
	return b
}

func TestSupportKeepsATableWithNoScripts(t *testing.T) {
	w := newWorld(t)
	w.put("OIL-5", "44")
	for n := range 2 {
		w.Parks(w.order("created", n, "OIL-5L"), models.RowMissing)
	}
	w.Parks(w.order("created", 3, "SALT"), models.RowMissing)
	b := w.signIn(models.Support)
	b.NoScripts()

	b.Go("/dead-letters")
	b.Shows("2 orders wait for the SKU OIL-5L", "1 order waits for the SKU SALT")
	b.Follow("Same as OIL-5")
	w.erp.AwaitCalls(2)
	b.Go("/trace/" + models.EntityKey("order:3").String())
	b.Shows("The table “Products” has no row for the SKU SALT.")
	b.Follow("Add the missing value")
	b.Type(`[name="cell:item"]`, "45")
	b.Enter()
	w.erp.AwaitCalls(3)

	b.Go("/tables?lang=es")
	b.Follow("Productos")
	b.Type(`#add [name="cell:sku"]`, "SALT")
	b.Type(`#add [name="cell:item"]`, "46")
	b.Enter()
	b.Shows("Ya hay una fila")
	b.Type("main [name=q]", "sal")
	b.Enter()
	b.Follow("SALT")
	b.Type(`[name="cell:item"]`, "46")
	b.Enter()
	b.Shows("La fila se ha guardado", "SALT 46")
	b.Follow("SALT")
	b.Click("Quitar la fila…")
	b.Follow("Quitar la fila")
	b.Shows("La fila se ha quitado", "2 filas")

	path := filepath.Join(t.TempDir(), "productos.csv")
	w.Must(os.WriteFile(path, []byte("SKU;Artículo\nOIL-5;50\n007;51\n"), 0o600))
	b.Do(chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{path}))
	b.Follow("Leer el archivo")
	b.Do(chromedp.SetValue(chromedp.CSS("#questions select"), "artículo"))
	b.Follow("Leerlo así")
	b.Shows("Nueva 007 51", "Cambia OIL-5 44 50", "No está en el archivo OIL-5L")
	b.Click("Sustituir toda la tabla…")
	b.Follow("Sustituir toda la tabla")
	b.Shows("Filas añadidas: 1. Cambiadas: 1. Quitadas: 1.")
	w.call(http.StatusOK, "POST /tables/skus/uploads", "SKU;Artículo\nX;1\n")
	b.Go("/audit")
	b.Shows("Artículo: 44 → 50")
}

func TestAnExportComesBackAsItWas(t *testing.T) {
	w := newWorld(t)
	cells := []string{"007", "=1+1", "a,-b;@c", "'90s", `="x"`, "'=1", "-5", "1.50", "12345678901234567890", "two\nlines", `12" pizza`, "Total", "#"}
	for n, cell := range cells {
		w.put(fmt.Sprint("K", n), cell)
	}
	b := w.signIn(models.Manager)
	for _, query := range []string{"format=csv", "format=csv&lang=es", "format=xlsx"} {
		file, err := base64.StdEncoding.DecodeString(browser.Eval[string](b,
			`fetch("/tables/skus?`+query+`").then(r => r.arrayBuffer()).then(bytes => btoa(String.fromCharCode(...new Uint8Array(bytes))))`))
		w.Must(err)
		Equal(t, "whether it has a formula", strings.Contains(string(file), ",=1"), false)
		Contains(t, query, w.call(http.StatusOK, "POST /tables/skus/uploads?replace=true", string(file)), fmt.Sprint(`"unchanged":`, len(cells)))
	}
}
