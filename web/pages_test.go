package web

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"relevo/models"
	"relevo/views"
)

func (sh shop) pages() []string {
	paths := []string{
		"/", "/?period=week", "/trace", "/trace?q=nothing", "/events", "/events?only=retried&period=day",
		"/dead-letters", "/dead-letters?state=all&owner=me", "/systems", sh.delivered.attempts[1],
		"/dead-letters/1", "/dead-letters/1/edit", "/bulk-actions", "/bulk-actions/new?action=replay", "/receiver", "/receiver/shop/try",
	}
	for _, order := range []*seeded{sh.delivered, sh.refused, sh.stuck} {
		paths = append(paths, views.TracePath(order.event.EntityKey), "/events/"+order.event.ID.String(), order.attempts[0])
	}
	return paths
}

func TestEmptyPagesSayWhatToDo(t *testing.T) {
	t.Parallel()
	v := newSite(t).browser(models.Support)
	v.get("/").says("No events yet", "Get the address", "Nothing needs a person", "Nothing has been sent to the CRM")
	v.get("/events").says("No events yet")
	v.get("/events?state=dead").says("Nothing matches")
	v.get("/dead-letters").says("Nothing needs a person")
	v.get("/systems").says("CRM Quiet", "ERP Quiet")
	v.get(v.submit("/trace", "q", "1001").location()).says("Nothing was found for “1001”").lacks("shop has not")
	v.get("/orders").says("No events yet")
	for _, path := range []string{"/nowhere", "/events/ev_9", "/events/9", "/attempts/x", "/trace/1001"} {
		v.get(path).is(http.StatusNotFound).says("There is nothing here")
	}
}

func TestARefusedPageKeepsTheSideBarsCounts(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.seedShop()
	v := s.browser(models.Support)
	v.get("/nowhere").is(http.StatusNotFound).says("Dead letters 1", "Not found").lacks("Reference")
	v.get("/users").is(http.StatusForbidden).says("Dead letters 1", "Not allowed")
}

func TestOverviewAndSystems(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.seedShop()
	s.must(s.db.Exec(`INSERT INTO lanes (system, entity_key, due_at) SELECT system, entity_key, now() FROM deliveries WHERE state = 'waiting'`).Error)
	v := s.browser(models.Support)
	v.get("/").says("Dead letters 1", "Systems 1", "Needs a person", "CRM has been failing since", "Next try in 4 minutes",
		"Refused by the ERP 1 dead letter", "1 waiting", "ERP is answering normally", "Accepted 4 Peak 1,200", "Lucía Muñoz €1,234.50")
	v.get("/systems").says("CRM Down", "Waiting 1", "Longest wait 10 minutes", "Holding calls", "Last errors", "1003",
		"ERP Working", "2 of 40", "200 ms")
}

func TestATraceTellsWhereTheOrderStands(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	shop := s.seedShop()
	s.create(&models.AuditRecord{Actor: "ana@example.com", Action: "dead_letter.replay", EntityKey: &shop.delivered.event.EntityKey, Reason: "article added"})
	v := s.browser(models.Support)

	v.get("/trace?q=1001").says("Order 1001", "It has reached the ERP and the CRM", "The latest event was “order.confirmed”", "SO-17", "OPP-9",
		"Received “order.confirmed” from the shop", "arrived 2 more times", "with no clear answer", "180 ms", "The record is not there",
		"ERP accepted “Create”", "try 2 · after waiting 4 seconds", "CRM accepted “Notify”", "payment.captured", "Payment pay_7",
		"ana@example.com replayed it", "article added")
	v.get("/trace?q=pay_7").says("Payment pay_7", "order.confirmed", "Linked to Order 1001")
	v.get("/trace?q=1002").says("The ERP refused “", "unknown article", "What to do", "ops@example.com", "ERP Not there", "CRM Not sent", "Set aside")
	v.get("/trace?q=1003").says("CRM has been failing since", "next try in 4 minutes", "ERP There", "CRM On its way", "6 more tries")
}

func TestATraceSaysWhatWasUndone(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	refusal := models.Because(models.SystemRefused, "status", "400", "detail", "no such account")
	order := s.receive("1004").calls("erp", "create").attempt(models.Send, models.MeaningDone, 201, nil)
	order.update(&order.step, map[string]any{"state": models.StepUndone})
	refused := order.calls("crm", "notify").attempt(models.Send, models.MeaningRefused, 400, refusal).step
	order.calls("erp", "create").attempt(models.Send, models.MeaningDone, 204, nil)
	order.update(&order.step, map[string]any{"state": models.StepDone, "undo": true})
	order.step = refused
	order.parks(models.Refused, refusal).ends(models.Compensated)

	s.browser(models.Support).get("/trace?q=1004").says("It was removed from the ERP", "The CRM refused “", "no such account",
		"ERP Removed", "CRM Not there", "The ERP accepted “Create”", "The CRM refused “Notify”", "“Create” was undone in the ERP")
}

func TestWorkThatIsPausedSaysByWhomAndWhy(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.receive("1001")
	v := s.browser(models.Support)
	for kind, name := range map[models.PauseKind]string{models.PauseFlow: "orders", models.PauseSource: "shop", models.PauseSystem: "erp"} {
		s.must(s.db.Exec("DELETE FROM pauses").Error)
		v.get("/trace?q=1001").says("It is in the queue for the ERP")
		s.create(&models.Pause{Kind: kind, Name: name, Actor: "ana@example.com", Reason: "stocktaking"})
		v.get("/trace?q=1001").says("has been paused", "ana@example.com", "stocktaking")
		if kind == models.PauseSystem {
			v.get("/systems").says("ERP Paused", "ana@example.com", "stocktaking", "Circuit breaker —")
		}
	}
}

func TestATraceBelievesTheNewestDataAndNotTheLastToArrive(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	revision := func(number int64, kind, amount string, setAside *models.Reason) func(*models.Event) {
		return func(e *models.Event) {
			e.Sequence, e.Type, e.Labels["amount"], e.Reason = decimal.NewNullDecimal(decimal.NewFromInt(number)), kind, amount, setAside
		}
	}
	s.receive("1001", revision(2, "order.changed", "20", nil)).ends(models.Done)
	s.receive("1001", revision(1, "order.confirmed", "10", nil)).ends(models.Done)
	s.receive("1001", revision(3, "order.conflicting", "30", models.Because(models.KeyReused))).ends(models.Discarded)
	s.browser(models.Support).get("/trace?q=1001").says("€20.00 Nothing pending", "The latest event was “order.changed”")
}

func TestSearchFindsAnOrderByAnyOfItsNames(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	order := s.seedShop().delivered
	unbuilt := s.receive("1009").calls("erp", "create")
	unbuilt.update(&unbuilt.step, map[string]any{"key": uuid.Nil})
	v := s.browser(models.Support)
	for _, typed := range []string{
		"1001", "  #1001 ", "ORDER:1001", "so-17", strings.ToUpper(order.event.ID.String()),
		order.event.Key, order.event.CorrelationID, order.step.Key.String(),
	} {
		if to := v.submit("/trace", "q", typed).location(); to != views.TracePath(order.event.EntityKey) {
			t.Errorf("%q leads to %q", typed, to)
		}
	}
}

func TestAnEmailAddressNeverEndsUpInAURL(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.seedShop()
	v := s.browser(models.Support)
	link := "/trace?q=" + customerEmail
	found := v.submit("/trace", "q", strings.ToUpper(customerEmail))
	for _, a := range []answer{found, v.get(link), s.stranger().get(link)} {
		if to := a.is(http.StatusSeeOther).location(); strings.Contains(strings.ToLower(to), "lucia") {
			t.Errorf("%s leads to %s", a.request, to)
		}
	}
	v.get(found.location()).says("4 matches", "1003", "1002", "1001")
}

func TestPrivateDataIsMaskedAndMarkupStaysText(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	shop := s.seedShop()
	byEmail := s.receive("c1", func(e *models.Event) {
		e.Entity, e.Key, e.Aliases, e.Labels = "customer:"+customerEmail, customerEmail, []string{customerEmail}, nil
	}).calls("crm", "notify").succeeds(customerEmail).parks(models.OutOfOrder, models.Because(models.Late))
	browser, program := s.browser(models.Admin), s.program(models.Admin)
	private := []string{"lucia.munoz", customerPhone, privateNote, blankMark}

	for _, path := range append(shop.pages(), "/trace?q=c1", "/events/"+byEmail.event.ID.String()) {
		page := browser.get(path).is(http.StatusOK).lacks(private...).lacks("<img src=x", " style=", "<script>")
		if policy := page.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'self'") {
			t.Errorf("%s has the policy %q", path, policy)
		}
	}
	for _, path := range append(shop.calls(), "/api/v1/trace?q=c1") {
		program.get(path).is(http.StatusOK).lacks(private...)
	}
	browser.get("/events/"+shop.delivered.event.ID.String()).says("Repeats 2", `"email": "••••"`, "ACEITE-5L "+hostile)
	browser.get(shop.delivered.attempts[0]).says("POST /orders?who=••••", "$secrets.pin", "R-1", "Idempotency-Key", "500 Internal Server Error", hostile)
	browser.get("/dead-letters").says(hostile, "unknown article "+hostile)
}

func TestTheBrowserPicksTheLanguageAndTheSwitchOverridesIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	shop := s.seedShop()
	s.receive("7", func(e *models.Event) { e.ReceivedAt = time.Date(2020, 8, 31, 22, 30, 0, 0, time.UTC) })
	v := s.browser(models.Support).with("Accept-Language", "es-ES,es;q=0.9")
	for _, path := range shop.pages() {
		v.get(path).says("Mensajes apartados")
	}
	v.get("/trace?q=1001").says("Ya está en el ERP y el CRM", "Se envió «Crear» al ERP", "El ERP aceptó")
	events := v.get("/events?source=shop").says("1.234,50 €", "1 sept 2020, 00:30")
	v.get(v.get(events.find(`href="([^"]+)" lang="en"`)).location()).says("€1,234.50", "1 Sep 2020, 00:30")
	v.get("/").says("Overview")
}
