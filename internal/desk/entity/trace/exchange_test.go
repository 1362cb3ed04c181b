package trace_test

import (
	"testing"

	"relevo/internal/desk/entity/trace"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestABodyThatWentAsItCameIsStoredOnceAndStillShown(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.Start(Shop + `
systems: {erp: {url: '${ERP}'}}
flows: {orders: {source: shop, steps: [{name: create, system: erp, repeatable: false}]}}`)
	order := Order("created", 1, 1)
	r.Ends(r.Send(order), models.Done)
	Equal(t, "what the ERP got", erp.Bodies(), order)
	Equal(t, "second copies", r.Count("steps WHERE body IS NOT NULL"), 0)

	var attempt models.Attempt
	r.Must(r.DB.Take(&attempt).Error)
	exchange, err := trace.Reader{DB: r.DB, Config: r.Node.Config()}.Exchange(attempt.ID)
	r.Must(err)
	Contains(t, "the request as shown", exchange.Request.Body, "A-1", "34.50")
}
