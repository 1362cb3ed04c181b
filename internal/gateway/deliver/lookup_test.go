package deliver_test

import (
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestALookupThatSaysNothingIsNeitherAMatchNorAbsence(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		lookup, answer string
		cause          models.Cause
	}{
		"an error beside expect.error": {`found: .items, expect: {error: .error}`, `{"errors": [{"message": "Throttled"}]}`, models.RetriesExhausted},
		"an error of another shape":    {`found: .items, expect: {error: .error.message}`, `{"error": "throttled"}`, models.RetriesExhausted},
		"an error as the record":       {`found: .`, `{"error": "throttled"}`, models.RetriesExhausted},
		"only a line break":            {`found: .items`, "\n", models.RetriesExhausted},
		"a filter that is null":        {`found: .items, query: {ref: '\(.nothing)'}`, `{"items": [{"id": 1}]}`, models.MappingFailed},
		"a filter that is empty":       {`found: .items, query: {ref: '\("")'}`, `{"items": [{"id": 1}]}`, models.MappingFailed},
	} {
		t.Run(name, func(t *testing.T) {
			r := New(t)
			erp := r.System("ERP", Always(JSON(c.answer)))
			r.Start(oneStep("retry: {attempts: 2, first: 10ms}", `path: /orders, lookup: {first: true, path: '/find/\(.order.id)', `+c.lookup+`}`))
			r.Parks(r.Send(Order("created", 1, 1)), c.cause)
			Equal(t, "writes", len(erp.Calls("POST")), 0)
		})
	}
}

func TestFoundMayReadAnErrorAsAbsence(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", func(c Call) Reply {
		return map[string]Reply{"GET": JSON(`{"error": "not found"}`)}[c.Method]
	})
	r.Start(oneStep(quick, `path: /orders, lookup: {first: true, path: '/find/\(.order.id)', found: 'select(.error != "not found")'}`))
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	Equal(t, "writes", len(erp.Calls("POST")), 1)
}

func TestResolvingNeedsTheReferenceThatAnotherFlowUses(t *testing.T) {
	r := New(t)
	r.System("CRM", nil)
	erp := r.System("ERP", func(c Call) Reply { return map[string]Reply{"POST": {Status: 500}}[c.Method] })
	r.Start(flows(`
  create: {source: shop, types: [created], steps: [{name: create, system: erp, path: /orders, repeatable: false, reference: .id}]}
  update: {source: shop, types: [updated], steps: [{name: update, system: erp, method: PUT, path: '/orders/\($refs.erp)'}]}`))
	letter := r.Parks(r.Send(Order("created", 1, 1)), models.OutcomeUnknown)
	r.Act(models.Manager, letter, "resolve", `{"reason": "it is there"}`, 422)
	r.Act(models.Manager, letter, "resolve", `{"reason": "it is there", "result": {"id": "SO-9"}}`, 200)
	r.Ends(r.Send(Order("updated", 1, 2)), models.Done)
	Equal(t, "updates", len(erp.Calls("PUT /orders/SO-9")), 1)
}

func TestALookupAsksEveryPlaceBeforeAWriteGoesAgain(t *testing.T) {
	t.Parallel()
	const asked = "POST /orders, GET /open, GET /posted"
	for posted, want := range map[string]string{`[{"id": 7}]`: asked, `[]`: asked + ", POST /orders"} {
		t.Run(posted, func(t *testing.T) {
			r := New(t)
			erp := r.System("ERP", func(c Call) Reply {
				return map[string]Reply{"/orders": {Cut: c.Count == 1}, "/open": JSON(`[]`), "/posted": JSON(posted)}[c.URL.Path]
			})
			r.Start(oneStep("timeout: 2s, settle: 0s, retry: {first: 10s}", `path: /orders, lookup: [{path: /open, found: .}, {path: /posted, found: .}]`))
			r.Ends(r.Send(Order("created", 1, 1)), models.Done)
			Equal(t, "calls", erp.Routes(), want)
		})
	}
}

func TestOnceForHasTheLookupAskedAgain(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", func(c Call) Reply {
		if c.Method == "GET" { // absent, merged into another, and deleted
			return InTurn(JSON(`[]`), JSON(`[{"id": "merged"}]`), JSON(`[]`))(c)
		}
		return InTurn(JSON(`{"id": "first"}`), JSON(`{"id": "second"}`))(c)
	})
	r.Start(oneStep("settle: 1m", `path: /customers, once: 'customer:\(.order.email)', once_for: 1h, reference: .id,
          lookup: {first: true, path: /customers, found: .}`))
	for order, age := range []string{"0", "59 minutes", "61 minutes", "0", "61 minutes"} {
		r.Exec("UPDATE onces SET applied_at = now() - ?::text::interval", age)
		r.Ends(r.Send(Order("created", order, 1)), models.Done)
	}
	var customers string
	r.Must(r.DB.Raw("SELECT string_agg(reference, ' ' ORDER BY delivery_id) FROM steps").Scan(&customers).Error)
	Equal(t, "each order's customer", customers, "first first merged merged second")
	Equal(t, "writes", len(erp.Calls("POST")), 2)
}

func TestAnEmptyElementIsNoResult(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", func(c Call) Reply { return map[string]Reply{"GET": {Body: "<Found><Orders/></Found>"}}[c.Method] })
	r.Start(oneStep(quick, `path: /orders, lookup: {first: true, path: /find, found: '.Found.Orders.Order | as_list'}`))
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	Equal(t, "calls", erp.Routes(), "GET /find, POST /orders")
}
