package reconcile_test

import (
	"strconv"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestASideThatHasForgottenWhatRelevoWroteIsOutOfOrder(t *testing.T) {
	w := newWorld(t, 0, "event: '{order: .}'}", "event: '{order: .}', approval: auto}")
	for id := 1; id <= 4; id++ {
		w.shop.add(newOrder(id))
		w.Ends(w.webhook(strconv.Itoa(id)), models.Done)
	}
	w.erp.Answer(Always(JSON(`{"items": []}`)))
	Equal(t, "the reason", w.runWith("", models.RunInconclusive).Reason.Code, models.SideEmpty)
	Equal(t, "writes", w.erp.writes(), 4)
}

func TestNoRuleFillsACopyThatShowsNothing(t *testing.T) {
	w := newWorld(t, 0, "event: '{order: .}'}", "event: '{order: .}', approval: auto}")
	w.shop.add(newOrder(1))
	w.run()
	w.pending("missing 1")
}

func TestAWebhookThatWasSwitchedOffIsFound(t *testing.T) {
	w := newWorld(t, 0)
	old := newOrder(100)
	old.UpdatedAt = ago(60 * 24 * time.Hour)
	w.shop.add(old)
	w.erp.add(old)
	for id := range 20 {
		w.shop.add(newOrder(id + 1))
	}
	Equal(t, "proposed", w.run().Proposed, 20)
}

func TestARepairInDoubtIsNotSentAgainOnceTheTruthHasMovedOn(t *testing.T) {
	t.Parallel()
	for total, want := range map[string]models.State{"10.00": models.Done, "30.00": models.Skipped} {
		t.Run(total, func(t *testing.T) {
			w := newWorld(t, 2, "retry: {first: 10ms}, settle", "retry: {first: 10ms, attempts: 2}, settle")
			w.erp.setTotal("1", "5.00")
			w.run()
			w.erp.Answer(func(c Call) Reply {
				if c.Method == "PUT" {
					return Reply{Status: 500}
				}
				return w.erp.serve(c)
			})
			c := w.approve(w.pending("different 1")[0], models.Failed)
			letter := w.Parks(c.EventID.String(), models.RetriesExhausted)
			w.Act(models.Support, letter, "edit", `{"reason": "x", "changes": {".order.currency": "USD"}}`, 409)

			w.erp.Answer(w.erp.serve)
			w.shop.setTotal("1", total)
			w.erp.setTotal("1", total)
			w.Exec("UPDATE deliveries SET checked_until = now()")
			w.Replay(letter)
			w.Ends(c.EventID.String(), want)
			Equal(t, "the ERP's total", w.erp.byID("1")[0].Total, total)
		})
	}
}

func TestAnOlderWebhookDoesNotOverwriteARepair(t *testing.T) {
	w := newWorld(t, 2, "  update:\n    source: shop\n    types: []", "  update:\n    source: shop\n    types: [updated]")
	w.erp.setTotal("1", "5.00")
	w.run()
	w.approve(w.pending("different 1")[0], models.Applied)
	send := func(age time.Duration, total string) string {
		return w.Send(`{"id": "` + total + `", "type": "updated", "occurred_at": "` + ago(age) + `", "order": {"id": "1", "total": "` + total + `"}}`)
	}
	w.Parks(send(2*time.Hour, "8.00"), models.OutOfOrder)
	Equal(t, "the ERP's total", w.erp.byID("1")[0].Total, "10.00")
	w.Ends(send(time.Minute, "11.00"), models.Done)
}

func TestARepairThatCannotBeCheckedLeavesItsLane(t *testing.T) {
	w := newWorld(t, 2)
	w.erp.setTotal("1", "5.00")
	w.run()
	w.shop.setTotal("1", "n/a")
	w.approve(w.pending("different 1")[0], models.Stale)
	Equal(t, "writes", w.erp.writes(), 0)
}

func TestWhatIsSensitiveIsHiddenOnBothSides(t *testing.T) {
	w := newWorld(t, 2, "    event: {entity", "    sensitive: [.order.currency]\n    event: {entity")
	w.shop.edit("1", func(o *order) { o.Currency = "LEAKA" })
	w.erp.edit("1", func(o *order) { o.Currency = "LEAKB" })
	w.run()
	Contains(t, "the list", w.API(models.Support, "GET /corrections", "").Body, `"truth":"••••","copy":"••••"`)
}
