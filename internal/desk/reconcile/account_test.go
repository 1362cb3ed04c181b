package reconcile_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
)

// accounts spells a run's lists, read two records at a time, and checks them against its counts.
func (w *world) accounts(run models.Run) string {
	w.T.Helper()
	var lists []string
	for _, verdict := range models.Verdicts {
		var keys []string
		for cursor, more := "", true; more; more = cursor != "" {
			var page struct {
				Items []struct{ Key string }
				Next  string `json:"next"`
			}
			answer := w.API(models.Support, fmt.Sprintf("GET /runs/%d/records?result=%s&limit=2&cursor=%s", run.ID, verdict, cursor), "")
			w.Must(json.Unmarshal([]byte(answer.Body), &page))
			for _, item := range page.Items {
				keys = append(keys, item.Key)
			}
			cursor = page.Next
		}
		Equal(w.T, "the count of "+string(verdict), *run.Count(verdict), int64(len(keys)))
		if keys != nil {
			lists = append(lists, string(verdict)+" "+strings.Join(keys, " "))
		}
	}
	return strings.Join(lists, ", ")
}

func (w *world) check(typed string) string {
	w.T.Helper()
	return w.accounts(w.runWith(fmt.Sprintf(`{"key": %q}`, typed), models.RunComplete))
}

func TestARunAccountsForEveryRecord(t *testing.T) {
	w := newWorld(t, 6, "    truth:", "    ignore: [extra]\n    since: "+ago(10*time.Hour)+"\n    truth:")
	w.erp.setTotal("4", "12.50")
	w.shop.edit("5", func(o *order) { o.Total, o.UpdatedAt = "1.00", ago(time.Minute) })
	w.shop.edit("6", func(o *order) { o.UpdatedAt = ago(20 * time.Hour) })
	w.erp.add(newOrder(7))
	run := w.run()
	Equal(t, "the run", w.accounts(run), "agreed 1 2 3, differing 4, in_transit 5, too_old 6, left_out 7")
	Contains(t, "the API", w.API(models.Support, fmt.Sprintf("GET /runs/%d", run.ID), "").Body, `"records":7`, `"agreed":3`, `"stakes":{"EUR":"2.5"}`)
	w.pending("different 4")

	empty := w.runWith(fmt.Sprintf(`{"from": %q, "to": %q}`, ago(5*time.Hour), ago(4*time.Hour)), models.RunComplete)
	Equal(t, "an empty interval", fmt.Sprint(w.accounts(empty), empty.Compared, empty.StillOpen), "0 1")

	w.shop.add(newOrder(1359))
	w.webhook("1359")
	w.Await("the delivery", func() bool { return w.Count("deliveries WHERE state = 'done'") == 1 })
	for typed, want := range map[string]string{
		"#1359": "agreed 1359", "001359": "agreed 1359", "pedido #2": "agreed 2", "99999": "not_found 99999", "hola": "not_found hola", "6": "too_old 6",
	} {
		Equal(t, typed, w.check(typed), want)
	}
}

func TestAFieldThatVanishesIsNoDifference(t *testing.T) {
	w := newWorld(t, 12)
	renaming := func(b *books) {
		b.Answer(func(c Call) Reply { return JSON(strings.ReplaceAll(b.serve(c).Body, `"total"`, `"amount"`)) })
	}
	renaming(w.shop)
	Contains(t, "the reason", w.runWith("", models.RunInconclusive).Reason.Error(), "field_vanished", "field=total", "side=shop")
	w.pending("")

	w.shop.Answer(w.shop.serve)
	renaming(w.erp)
	Equal(t, "a field that the copy never had", w.run().Differing, 12)
	w.erp.Answer(w.erp.serve)
	w.run()
	renaming(w.erp)
	Contains(t, "one that it had", w.runWith("", models.RunInconclusive).Reason.Error(), "field=total", "side=erp")

	w.erp.Answer(w.erp.serve)
	for id := 2; id <= 12; id++ {
		w.shop.setTotal(fmt.Sprint(id), "")
	}
	Equal(t, "one that is often null", w.run().Differing, 11)
}
