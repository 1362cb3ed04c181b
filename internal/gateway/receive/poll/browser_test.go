package poll_test

import (
	"testing"
	"time"

	"relevo/internal/access/auth"
	"relevo/internal/gateway/queue"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/apptest/browser"
)

func TestAManagerPollsAndReadsThePastWithNoScripts(t *testing.T) {
	w := newWorld(t)
	w.erp.set(1, "open", time.Date(2026, 3, 10, 9, 0, 0, 0, time.UTC))
	w.erp.set(2, "open", time.Date(2026, 3, 11, 22, 30, 0, 0, time.UTC))
	w.erp.set(3, "open", time.Date(2026, 3, 11, 23, 30, 0, 0, time.UTC)) // the 12th in Madrid
	w.Start(edited(noSince, ""))
	const email, password = "boss@example.com", "a long enough password"
	w.Must(auth.AddUser(t.Context(), w.DB, queue.Itself, email, password, models.Manager))
	b := browser.Open(t, w.Node.Address)
	b.NoScripts()
	b.SignIn(email, password)
	afterPass := func(path string, texts ...string) {
		t.Helper()
		w.Await("the pass", func() bool { return w.Count("passes WHERE state = 'running'") == 0 })
		b.Go(path)
		b.Shows(texts...)
	}
	preview := func(from, to string) {
		browser.Eval[string](b, `document.querySelector("[name=from]").value = "`+from+`", document.querySelector("[name=to]").value = "`+to+`"`)
		b.Follow("Ver qué pasaría")
	}

	w.erp.Answer(Always(Reply{Status: 403, Body: `{"message": "Licencia caducada"}`}))
	b.Go("/receiver?lang=es")
	b.Follow("Consultar ahora")
	afterPass("/", "La consulta periódica de", "Licencia caducada")
	w.erp.Answer(w.erp.serve)
	b.Go("/receiver")
	b.Follow("Consultar ahora")
	afterPass("/receiver", "Terminada · 0 registros leídos", "Cuando alguien la pida")

	preview("2026-03-11", "2026-03-10")
	b.Shows("El intervalo necesita un inicio")
	preview("2026-03-10", "2026-03-11")
	afterPass("/polls/3", "2 registros se convertirían en eventos", "2 pasarían por")
	b.Click("Empezar a leer…")
	b.Follow("Empezar a leer")
	afterPass("/polls/4", "2 registros se han convertido en eventos")
	afterPass("/polls/3", "ya no está al día", "Volver a contar")
	w.Settle()
	Equal(t, "the shop", w.shop.get(1).Status+w.shop.get(2).Status+w.shop.get(3).Status, "openopen")

	w.erp.set(4, "open", time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC))
	b.Follow("Volver a contar")
	afterPass("/polls/5", "1 registro se convertiría")
	w.Reload(edited(noSince, "") + "\n# edited")
	b.Click("Empezar a leer…")
	b.Follow("Empezar a leer")
	b.Shows("ya no está al día", "Vuelve a contar antes de empezar")
	Equal(t, "passes", w.Count("passes"), 5)
}
