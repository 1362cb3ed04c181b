package web

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"relevo/internal/config"
	"relevo/internal/db/postgres"
	"relevo/internal/gateway/queue"
	"relevo/internal/gateway/register"
	"relevo/models"
)

// What the seeded bodies hold, and no page or API answer may.
const (
	customerEmail = "lucia.munoz@example.org"
	customerPhone = "612 345 678"
	privateNote   = "leave it with the neighbour"
	blankMark     = "9f8e7d6c5b4a"
)

const hostile = `<img src=x onerror=alert(1)>`

// seeded is an event as the receiver and the workers would leave it. Its story
// is told in order, on a clock that starts ten minutes ago.
type seeded struct {
	*site
	event    models.Event
	delivery models.Delivery
	step     models.Step
	attempts []string // their pages
	clock    time.Time
}

func (s *site) create(row any) {
	s.t.Helper()
	s.must(s.db.Create(row).Error)
}

func (s *site) receive(number string, changes ...func(*models.Event)) *seeded {
	s.t.Helper()
	event := models.Event{
		Source: "shop", Key: "evt_" + rand.Text(), Type: "order.confirmed", Entity: "order:" + number,
		ReceivedAt: time.Now().Add(-10 * time.Minute), CorrelationID: uuid.NewString(), State: models.Waiting,
		Labels: map[string]string{"number": number, "customer": "Lucía Muñoz", "amount": "1234.5", "currency": "EUR"},
	}
	for _, change := range changes {
		change(&event)
	}
	event.KeyHash, event.EntityKey = models.Hash(event.Key), models.EntityKey(event.Entity)
	s.must(s.db.Omit("state").Create(&event).Error)

	body, err := json.Marshal(map[string]any{"order": map[string]any{
		"id": number, "email": customerEmail, "phone": customerPhone, "notes": privateNote, "sku": "ACEITE-5L " + hostile,
	}})
	s.must(err)
	s.create(&models.EventBody{EventID: event.ID, ContentType: "application/json", Body: body})

	terms := models.EventTerms{EventID: event.ID}
	for _, text := range []string{event.Key, event.CorrelationID} {
		terms.Terms = append(terms.Terms, s.key.Term(text))
	}
	for _, link := range event.Links {
		terms.Terms = append(terms.Terms, s.key.Term(models.LinkTerm(link)))
	}
	s.create(&terms)
	pipe := postgres.NewPipe(s.db)
	entities := register.Open(pipe, s.key, &config.Config{}, []uuid.UUID{event.EntityKey})
	s.must(pipe.Flush())
	entities.Note(&event, []string{customerEmail})
	entities.Write(pipe)
	s.must(pipe.Flush())
	s.must(s.db.Omit("state", "refs").Create(&models.IdempotencyRecord{
		Source: event.Source, KeyHash: event.KeyHash, Fingerprint: body, EventID: event.ID, CreatedAt: event.ReceivedAt,
	}).Error)
	delivery := models.Delivery{
		EventID: event.ID, Flow: "orders", EntityKey: event.EntityKey, State: models.Waiting,
		Step: "create", System: "erp", DueAt: event.ReceivedAt, CreatedAt: event.ReceivedAt,
	}
	s.create(&delivery)
	return &seeded{site: s, event: event, delivery: delivery, clock: event.ReceivedAt}
}

func (e *seeded) tick(d time.Duration) *time.Time {
	e.clock = e.clock.Add(d)
	return new(e.clock)
}

func (e *seeded) update(row any, changes map[string]any) {
	e.t.Helper()
	e.must(e.db.Model(row).Updates(changes).Error)
}

func (e *seeded) repeated(times int) *seeded {
	e.must(e.db.Exec("UPDATE idempotency_records SET repeats = ?, repeated_at = ? WHERE event_id = ?",
		times, e.tick(time.Second), e.event.ID).Error)
	return e
}

// calls starts a step whose request puts the customer's data under other names.
func (e *seeded) calls(system, name string) *seeded {
	e.step = models.Step{
		DeliveryID: e.delivery.ID, Name: name, System: system, Writes: true, State: models.StepPending, Key: uuid.New(),
		Request: &models.Request{
			Method: "POST", Target: "/orders?who=" + strings.ReplaceAll(customerEmail, "@", "%40"), KeyHeader: "Idempotency-Key",
			Headers: map[string]string{"Content-Type": "application/json"},
			Blanks:  []models.Blank{{Mark: blankMark, Name: "$secrets.pin"}},
		},
		Body: []byte(`{"ref": "R-1", "a": "` + customerPhone + `", "b": "` + privateNote + `", "c": "` + blankMark + `"}`),
	}
	e.create(&e.step)
	e.update(&e.delivery, map[string]any{"step": name, "system": system})
	return e
}

func (e *seeded) attempt(purpose models.Purpose, meaning models.Meaning, status int, why *models.Reason) *seeded {
	attempt := models.Attempt{
		StepID: e.step.ID, System: e.step.System, Purpose: purpose, Meaning: meaning, Status: status, Reason: why,
		StartedAt: *e.tick(4 * time.Second), FinishedAt: e.tick(180 * time.Millisecond), Deadline: e.clock,
		Headers: map[string]string{"content-type": "application/json"},
		Answer:  []byte(`{"echo": "` + customerEmail + ` ` + hostile + `"}`),
	}
	e.create(&attempt)
	e.attempts = append(e.attempts, fmt.Sprint("/attempts/", attempt.ID))
	e.update(&e.step, map[string]any{"tries": e.step.Tries + 1})
	e.update(&e.delivery, map[string]any{"attempts": e.delivery.Attempts + 1})
	return e
}

func (e *seeded) fails(times int) *seeded {
	for range times {
		e.attempt(models.Send, models.MeaningUnknown, 500, models.Because(models.ServerFailed, "status", "500"))
	}
	return e
}

func (e *seeded) succeeds(reference string) *seeded {
	e.attempt(models.Send, models.MeaningDone, 201, nil)
	e.update(&e.step, map[string]any{"state": models.StepDone, "reference": reference, "finished_at": e.clock})
	e.create(&models.Ref{EntityKey: e.event.EntityKey, System: e.step.System, Source: "shop", Value: reference, Word: register.Plain(reference)})
	return e
}

func (e *seeded) ends(state models.State) *seeded {
	e.update(&e.delivery, map[string]any{"state": state, "finished_at": e.clock})
	e.update(&e.event, map[string]any{"outcome": state})
	return e
}

func (e *seeded) parks(cause models.Cause, why *models.Reason) *seeded {
	e.create(&models.DeadLetter{
		EventID: e.event.ID, DeliveryID: &e.delivery.ID, Source: "shop", Flow: "orders", Step: e.step.Name, System: e.step.System,
		Entity: e.event.Entity, EntityKey: e.event.EntityKey, Cause: cause, Reason: *why,
		State: models.LetterOpen, Owner: "ops@example.com", CreatedAt: e.clock,
	})
	return e.ends(models.Dead)
}

// shop is a morning's orders.
type shop struct {
	delivered, payment, refused, stuck *seeded
}

func (s *site) seedShop() (sh shop) {
	s.t.Helper()
	sh.delivered = s.receive("1001").repeated(2).
		calls("erp", "create").fails(1).
		attempt(models.Lookup, models.MeaningDone, 200, models.Because(models.LookupAbsent)).succeeds("SO-17").
		calls("crm", "notify").succeeds("OPP-9").ends(models.Done)
	sh.payment = s.receive("pay_7", func(e *models.Event) {
		e.Entity, e.Type, e.Links, e.Labels = "payment:pay_7", "payment.captured", []string{"order:1001"}, nil
		e.ReceivedAt = e.ReceivedAt.Add(time.Minute)
	}).calls("erp", "create").succeeds("PAY-3").ends(models.Done)

	refusal := models.Because(models.SystemRefused, "status", "422", "detail", "unknown article "+hostile)
	sh.refused = s.receive("1002", func(e *models.Event) { e.Labels["customer"] = hostile }).
		calls("erp", "create").attempt(models.Send, models.MeaningRefused, 422, refusal).parks(models.Refused, refusal)

	sh.stuck = s.receive("1003").calls("erp", "create").succeeds("SO-18").calls("crm", "notify").fails(8)
	s.create(&models.System{
		Name: "crm", Failures: 8, FailingAt: &sh.stuck.clock, OpenUntil: new(time.Now().Add(4*time.Minute + 20*time.Second)),
		Reason: models.Because(models.ServerFailed, "status", "500"),
	})

	pipe := postgres.NewPipe(s.db)
	queue.Count(pipe, models.Tallies{
		{Kind: models.TallyAccepted, Subject: "shop", Count: 1200},
		{Kind: models.TallyAttempted, Subject: "erp", Count: 40, Millis: 8000},
		{Kind: models.TallyFailed, Subject: "erp", Count: 2},
	})
	s.must(pipe.Flush())
	return sh
}
