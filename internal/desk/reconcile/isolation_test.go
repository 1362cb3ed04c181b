package reconcile_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestARunThatWaitsUsesThePasswordThatIsReloaded(t *testing.T) {
	t.Parallel()
	for name, paused := range map[string]bool{"for its system": true, "for the answer to its login": false} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, 2, "settle: 0s}", `settle: 0s,
        auth: {session: {secrets: {password: wrong}, login: {path: /login, json: '{password: $secrets.password}'}, token: .key}}}`)
			reloaded := make(chan struct{})
			w.erp.Answer(func(c Call) Reply {
				switch {
				case c.URL.Path != "/login":
					return w.erp.serve(c)
				case strings.Contains(c.Text, "right"):
					return JSON(`{"key": "k"}`)
				}
				<-reloaded
				return Reply{Status: 401}
			})
			if paused {
				w.API(models.Admin, "POST /systems/erp/pause", "")
			}
			run := w.begin(w.API(models.Support, "POST /reconciliations/orders/runs", ""))
			w.Await("the run to wait", func() bool { return w.Count("runs WHERE phase = 'copy'") == 1 && (paused || len(w.erp.Calls("")) == 1) })

			w.Reload(strings.Replace(w.settings, "password: wrong", "password: right", 1))
			close(reloaded)
			w.API(models.Admin, "POST /systems/erp/resume", "")
			w.ended(run, models.RunComplete)
			Equal(t, "alerts", w.Count("alerts"), 0)
		})
	}
}

func TestApprovalsForAHungSystemHoldUpNothingElse(t *testing.T) {
	w := newWorld(t, 41)
	crm := &books{}
	crm.System = w.System("CRM", crm.serve)
	crm.add(w.shop.where(func(order) bool { return true })...)
	w.Reload(strings.NewReplacer("flows:\n", `  crm: {url: '${CRM}', settle: 0s}
flows:
  sale: {source: shop, types: [], steps: [{name: update, system: crm, method: PUT, path: '/orders/\(.order.id)', json: .order}]}
`).Replace(w.settings) + `
  sales:
    entity: order:\($key)
    truth: *side
    copy: {<<: *side, system: crm}
    fix: {different: {flow: sale, event: '{order: .}'}}
alerts: {rules: [{kind: queue_depth, system: erp, over: 39}]}
`)
	for id := 1; id <= 40; id++ {
		w.erp.setTotal(strconv.Itoa(id), "5.00")
	}
	crm.setTotal("41", "5.00")
	w.run()
	w.erp.Answer(w.Hang)
	for _, c := range w.corrections(models.Pending) {
		w.decide(models.Manager, c, "approve", 200)
	}

	began := time.Now()
	w.ended(w.begin(w.API(models.Support, "POST /reconciliations/sales/runs", "")), models.RunComplete)
	w.approve(w.pending("different 41")[0], models.Applied)
	w.Await("the alert", func() bool { return strings.Contains(w.API(models.Support, "GET /alerts", "").Body, "queue_depth") })
	Equal(t, "it all came before the ERP's first timeout", time.Since(began) < 25*time.Second, true)
}
