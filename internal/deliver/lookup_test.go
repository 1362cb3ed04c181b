package deliver_test

import (
	"testing"

	. "relevo/internal/app/apptest"
	"relevo/models"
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
