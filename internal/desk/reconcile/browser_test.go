package reconcile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"relevo/internal/access/auth"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/apptest/browser"
)

func (w *world) signIn() *browser.Tab {
	const role = models.Manager
	const password = "a long enough password"
	email := string(role) + "-in-browser@example.com"
	w.Must(auth.AddUser(w.T.Context(), w.DB, models.Actor{Name: "test", Role: models.Admin}, email, password, role))
	b := browser.Open(w.T, w.Node.Address)
	b.SignIn(email, password)
	b.Go("/reconciliations?lang=es")
	return b
}

// isSound holds the present page to axe-core and to a phone's width.
func isSound(t *testing.T, b *browser.Tab) {
	t.Helper()
	b.Resize(390, 800)
	if found := b.Violations(); len(found) > 0 || b.ScrollsSideways() {
		t.Errorf("violations: %v; scrolls sideways: %v; on: %.200s", found, b.ScrollsSideways(), b.Text())
	}
	b.Resize(1280, 900)
}

func TestAManagersWholePathInSpanish(t *testing.T) {
	w := newWorld(t, 6)
	browser.NeedAxe(t)
	w.erp.remove("1")
	w.erp.edit("2", func(o *order) { o.Total, o.Name = "1234.50", "<b>Otra</b> Persona" })
	w.erp.setTotal("3", "9.00")
	w.erp.setTotal("4", "8.00")
	b := w.signIn()

	b.Follow("Comparar ahora")
	b.Awaits("Hay diferencias en 4 registros")
	isSound(t, b)
	b.Follow("Verlas todas y decidir")
	b.Shows("En juego en 4 correcciones pendientes", "237,50", "Está en la tienda y falta en el ERP")
	isSound(t, b)

	b.Follow("2")
	b.Shows("El ERP no coincide con la tienda", "Tienda (prevalece)", "1.234,50", "••••", "Modificar el registro en el ERP")
	isSound(t, b)
	b.Follow("Mostrar los datos ocultos")
	b.Shows("<b>Otra</b> Persona")
	b.Follow("Rechazar")
	b.Shows("motivo")
	b.Follow("Aprobar")
	b.Awaits("El arreglo está hecho")
	Equal(t, "the ERP's total", w.erp.byID("2")[0].Total, "10.00")

	b.Follow("Ver su seguimiento")
	b.Shows("La conciliación vio que dos sistemas no coinciden", "aprobó una corrección", "El arreglo está hecho")
	b.Follow("Comprobarlo ahora")
	b.Awaits("El ERP coincide con la tienda")

	// An order that never arrived is found by its number all the same.
	b.Type("#search", "#1")
	b.Enter()
	b.Type("[name=reason]", "venta anulada")
	b.Follow("Rechazar")
	b.Shows("Rechazada. No se envió nada", "venta anulada")

	b.Go("/corrections")
	b.Do(chromedp.Click(chromedp.CSS("[data-tick-all]")))
	b.Follow("Aprobar las marcadas")
	b.Shows("2 correcciones decididas")
	w.Await("all three to be applied", func() bool { return w.Count("corrections WHERE state = 'applied'") == 3 })
	export := browser.Eval[string](b, `fetch("/corrections?state=all&format=csv").then(answer => answer.text())`)
	Contains(t, "the export", export, ";Distinto;", ";1224,5;EUR;Aplicada;", ";manager-in-browser@example.com;", "venta anulada")
	Equal(t, "writes", w.erp.writes(), 3)
}

func TestAFileIsShownBeforeItsRunAndItsAuthorCannotApprove(t *testing.T) {
	w := newUploadWorld(t)
	browser.NeedAxe(t)
	path := filepath.Join(t.TempDir(), "ventas.csv")
	w.Must(os.WriteFile(path, []byte(officeExport), 0o600))
	b := w.signIn()

	b.Do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{path}))
	b.Follow("Leer el archivo")
	b.Shows("Windows-1252", "00123 2026-12-30 •••• 1.234,00", "Fila 1: un título", "Fila 7: un total", "No se propone nada fuera")
	isSound(t, b)
	Equal(t, "runs before it is confirmed", w.Count("runs"), 0)
	b.Follow("Es correcto: comparar")
	b.Awaits("Hay diferencias en 2 registros")

	b.Follow("00122")
	b.Shows("debe aprobarla otro responsable")
	browser.Eval[bool](b, `document.querySelector("[value=approve]").disabled = false, true`)
	b.Follow("Aprobar")
	w.pending("missing 00122, different 00123")
}
