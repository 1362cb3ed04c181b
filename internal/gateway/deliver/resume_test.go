package deliver_test

import (
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestASlowResumeHoldsUpNoOtherSystem(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.System("CRM", nil)
	r.Start(batched(flows(`
  held: {source: shop, types: [held], steps: [{name: call, system: erp, repeatable: true}]}
  healthy: {source: shop, types: [healthy], steps: [{name: call, system: crm, repeatable: true}]}`)))
	const backlog = 600
	r.API(models.Admin, "POST /flows/held/pause", "")
	sendMany(r, "held", backlog)
	r.Await("the backlog to be shelved", func() bool { return r.Count("lanes WHERE due_at > now() + interval '1 year'") == backlog })

	// One locked lane makes the resume as slow as a million would.
	slow := r.DB.Begin()
	defer slow.Rollback()
	r.Must(slow.Exec("SELECT FROM lanes ORDER BY entity_key DESC LIMIT 1 FOR UPDATE").Error)
	resumed := make(chan int)
	go func() { resumed <- r.API(models.Admin, "POST /flows/held/resume", "").Status }()
	erp.AwaitCalls(1)
	r.Ends(r.Send(Order("healthy", 1, 1)), models.Done)

	r.Must(slow.Rollback().Error)
	Equal(t, "the resume's status", <-resumed, 200)
	r.Settle()
	Equal(t, "calls for the backlog", len(erp.Calls("")), backlog)
}
