package reconcile_test

import (
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestOnlyTheCopysOwnWordMakesARecordMissing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answer Reply
		absent string
		reason string // if the run is inconclusive
	}{
		"its own 404":              {answer: Reply{Status: 404, Body: `{"message": "no such order"}`}},
		"a bare 404, with absent":  {answer: Reply{Status: 404}, absent: ", absent: $status == 404"},
		"a bare 404":               {answer: Reply{Status: 404}, reason: "absent: $status == 404"},
		"an error inside a 200":    {answer: JSON(`{"items": [], "errors": ["tenant-4711 is busy"]}`), reason: "${TENANT} is busy"},
		"an answer of other shape": {answer: JSON(`{"maintenance": true}`), reason: "absence_unproven"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 3)
			w.Env["TENANT"] = "tenant-4711"
			w.Reload(strings.Replace(settings, "found: .items}", "query: {tenant: '${TENANT}'}, found: .items"+c.absent+"}", 1))
			w.erp.remove("2")
			w.erp.Answer(func(call Call) Reply {
				if call.URL.Path == "/orders/2" {
					return c.answer
				}
				return w.erp.serve(call)
			})
			if c.reason == "" {
				w.run()
				w.pending("missing 2")
				return
			}
			Contains(t, "the reason", w.runWith("", models.RunInconclusive).Reason.Error(), c.reason)
			w.pending("")
		})
	}
}

func TestARepairClosesTheLetterWhoseWorkItDid(t *testing.T) {
	w := newWorld(t, 2)
	w.shop.add(newOrder(7))
	w.erp.Answer(func(c Call) Reply {
		if c.Method == "POST" && c.Count == 1 {
			return Reply{Status: 422}
		}
		return w.erp.serve(c)
	})
	w.Parks(w.webhook("7"), models.Refused)
	w.run()
	w.approve(w.pending("missing 7")[0], models.Applied)
	w.Await("the letter to close", func() bool { return w.Count("dead_letters WHERE state = 'open'") == 0 })
	Equal(t, "orders", len(w.erp.byID("7")), 1)
}

func TestARepairAsksWhichStepMakesTheRecordWhenItCannotTell(t *testing.T) {
	w := newWorld(t, 2, `once: 'create:\(.order.id)'}`, `once: 'a:\(.order.total)'}
      - {name: other, system: erp, path: /others, json: '1', repeatable: false, once: 'b:\(.order.updated_at)'}`)
	w.erp.remove("2")
	w.run()
	c := w.pending("missing 2")[0]
	w.decide(models.Manager, c, "approve", 409)
	Contains(t, "the correction", w.API(models.Manager, "GET /corrections", "").Body, "own_step_unclear")

	w.Reload(strings.Replace(w.settings, "missing: {flow: create,", "missing: {frees: [create], flow: create,", 1))
	w.run()
	w.approve(c, models.Applied)
	Equal(t, "orders", len(w.erp.byID("2")), 1)
}

func TestTheCheckOfOneRecordNoticesAnAmountThatHasGone(t *testing.T) {
	w := newWorld(t, 12)
	w.run()
	w.shop.Answer(func(c Call) Reply {
		reply := w.shop.serve(c)
		reply.Body = strings.ReplaceAll(reply.Body, `"total"`, `"amount"`)
		return reply
	})
	Equal(t, "why", w.runWith(`{"key": "3"}`, models.RunInconclusive).Reason.Code, models.FieldVanished)
	w.pending("")
}
