package reconcile_test

import (
	"bytes"
	"mime/multipart"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/apptest/browser"
)

func newUploadWorld(t *testing.T) *world {
	t.Helper()
	w := newWorld(t, 0, "      <<: *side\n      system: erp\n", `      upload: true
      key: .["nº pedido"]
      updated_at: .fecha
      fields: {total: .importe, currency: '"EUR"', name: .cliente}
`)
	for id, day := range map[string]string{"00120": "20", "00121": "29", "00122": "30", "00123": "30", "00124": "31"} {
		w.shop.add(order{id, "1234.56", "EUR", "Ana Muñoz", "2026-12-" + day + "T10:00:00Z"})
	}
	w.shop.add(order{"00125", "1.00", "EUR", "Ana Muñoz", "2026-12-31T23:30:00Z"}) // the next day, in Madrid
	return w
}

func (w *world) upload(role models.Role, content string) Response {
	return w.uploadWith(w.Token(role), content)
}

func (w *world) uploadWith(token, content string) Response {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", "ventas.csv")
	_, _ = file.Write([]byte(content))
	w.Must(form.Close())
	headers := map[string]string{"Authorization": "Bearer " + token, "Content-Type": form.FormDataContentType()}
	return w.Do("POST", w.Node.Address+"/api/v1/reconciliations/orders/runs", headers, body.Bytes())
}

const officeExport = "Listado de ventas;;;\r\n\r\n N\xba Pedido ;Fecha;Cliente;IMPORTE\r\n" +
	"00121;29/12/2026;Ana Mu\xf1oz;1.234,56\r\n00123;30/12/2026;Ana Mu\xf1oz;1.234,00\r\n00124;31/12/2026;Ana Mu\xf1oz;1.234,56 \x80\r\nTOTAL;;;3.703,12\r\n"

func TestAnOfficesExportGivesTheCleanFilesResult(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"clean":  "nº pedido,fecha,cliente,importe\n00121,2026-12-29,Ana Muñoz,1234.56\n00123,2026-12-30,Ana Muñoz,1234\n00124,2026-12-31,Ana Muñoz,1234.56\n",
		"office": officeExport,
	} {
		t.Run(name, func(t *testing.T) {
			w := newUploadWorld(t)
			w.ended(w.begin(w.upload(models.Support, content)), models.RunComplete)
			w.pending("missing 00122, different 00123") // and nothing outside the days that it covers
		})
	}
}

func TestAnAmbiguousCellIsNamed(t *testing.T) {
	w := newUploadWorld(t)
	answer := w.upload(models.Support, "nº pedido;fecha;cliente;importe\n00121;2026-12-29;Ana;1.234\n")
	Equal(t, "the status", answer.Status, 422)
	Contains(t, "the answer", answer.Body, "Cell D2 says 1.234")
	Equal(t, "a run with no file", w.API(models.Support, "POST /reconciliations/orders/runs", "").Status, 422)
	Equal(t, "runs", w.Count("runs"), 0)
}

func TestAnUploadIsApprovedByAnotherAndReadBackByTheNext(t *testing.T) {
	w := newUploadWorld(t)
	w.ended(w.begin(w.upload(models.Manager, officeExport)), models.RunComplete)
	c := w.pending("missing 00122, different 00123")[0]
	w.decide(models.Manager, c, "approve", 403)
	w.decide(models.Admin, c, "approve", 200)
	w.Await("it to be sent", func() bool { return w.Count("corrections WHERE outcome->>'code' = 'awaits_upload'") == 1 })
	Equal(t, "the ERP's calls", w.erp.Routes(), "POST /orders")

	w.ended(w.begin(w.upload(models.Support, officeExport+"00122;30/12/2026;Ana Mu\xf1oz;1234,56\r\n")), models.RunComplete)
	w.becomes(c, models.Applied)
}

func TestAnUploadNeverFreesAOnce(t *testing.T) {
	w := newUploadWorld(t)
	w.Ends(w.webhook("00122"), models.Done) // after the file was exported
	w.ended(w.begin(w.upload(models.Support, officeExport)), models.RunComplete)
	w.approve(w.pending("missing 00122, different 00123")[0], models.Failed)
	Equal(t, "orders", len(w.erp.byID("00122")), 1)
}

func TestAnExtraRowClosesWhenTheNextFileLacksIt(t *testing.T) {
	w := newUploadWorld(t)
	w.ended(w.begin(w.upload(models.Support, officeExport+"00999;30/12/2026;Ana;1,00\r\n")), models.RunComplete)
	w.pending("missing 00122, different 00123, extra 00999")
	w.ended(w.begin(w.upload(models.Support, officeExport)), models.RunComplete)
	w.pending("missing 00122, different 00123")
}

func TestKeysThatLostTheirZerosStopTheRun(t *testing.T) {
	w := newUploadWorld(t)
	run := w.ended(w.begin(w.upload(models.Support, strings.Replace(officeExport, "00123", "123", 1))), models.RunInconclusive)
	Equal(t, "the reason", run.Reason.Error(), "key_zeros key=00123 value=123")
}

func TestAFileOfTodaySaysNothingOfWhatWasDeliveredToday(t *testing.T) {
	w := newUploadWorld(t)
	madrid, err := time.LoadLocation("Europe/Madrid")
	w.Must(err)
	today := time.Now().In(madrid).Format(time.DateOnly)
	w.shop.change(func([]order) []order {
		return []order{{"1", "1", "EUR", "A", today}, {"2", "1", "EUR", "A", today}, {"3", "1", "EUR", "A", today}}
	})
	w.shop.Answer(func(c Call) Reply { c.URL.RawQuery = ""; return w.shop.serve(c) })
	w.Ends(w.webhook("2"), models.Done)
	w.ended(w.begin(w.upload(models.Support, "nº pedido;fecha;cliente;importe\n1;"+today+";A;1\n")), models.RunComplete)
	Equal(t, "corrections of the delivered order", w.Count("corrections WHERE key = '2'"), 0)
}

func TestThePageAsksWhatAFileLeavesOpenAndRemembersTheAnswers(t *testing.T) {
	w := newUploadWorld(t)
	w.shop.add(order{"2001", "1300.00", "EUR", "Ana Muñoz", "2026-12-03T10:00:00Z"})
	const content = "nº pedido;fecha;cliente;neto;total\n2.001;03/12/2026 0:00;Ana Muñoz;1;1.300\n"
	Equal(t, "by API, with no answers yet", w.upload(models.Support, content).Status, 422)

	path := filepath.Join(t.TempDir(), "ventas.csv")
	w.Must(os.WriteFile(path, []byte(content), 0o600))
	b := w.signIn()
	b.Do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{path}))
	b.Follow("Leer el archivo")
	for _, step := range [][3]string{
		{"¿Qué columna contiene «importe»?", "column:importe", "total"}, {"como 2.001", "keys", "number"},
		{"La celda E2 dice 1.300", "decimal", ","}, {"¿Qué va primero", "dates", "dmy"},
	} {
		b.Shows(step[0])
		browser.Eval[string](b, `document.querySelector('[name="`+step[1]+`"]').value = "`+step[2]+`"`)
		b.Follow("Leerlo así")
	}
	isSound(t, b)
	b.Follow("Es correcto: comparar")
	w.ended(1, models.RunComplete)
	run := w.ended(w.begin(w.upload(models.Support, content)), models.RunComplete)
	Equal(t, "records that agree", run.Agreed, 1)
	w.pending("")
}

func TestEitherOfTwoColumnsMayHoldTheAmount(t *testing.T) {
	w := newUploadWorld(t)
	w.Reload(strings.Replace(w.settings, "total: .importe", "total: .debe // .haber", 1))
	file := "nº pedido;fecha;cliente;debe;haber\n00122;30/12/2026;Ana Muñoz;;1.234,56\n00123;30/12/2026;Ana Muñoz;1234,56;\n"
	Equal(t, "records that agree", w.ended(w.begin(w.upload(models.Support, file)), models.RunComplete).Agreed, 2)
}
