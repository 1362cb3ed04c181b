package register

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/shopspring/decimal"

	"relevo/models"
)

func TestTheNewestEventHasTheSayInAnyOrderOfArrival(t *testing.T) {
	t.Parallel()
	random, began := rand.New(rand.NewPCG(1, 1)), time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for range 2000 {
		// An order is unpaid, then paid, and may then be unpaid again. Some events say nothing of it.
		count := 1 + random.IntN(6)
		paidFrom := random.IntN(count + 1)
		paidUntil := paidFrom + random.IntN(count+1)
		events, wantPaid, wantAt := make([]*models.Event, count), false, time.Time{}
		for revision := range events {
			e := &models.Event{
				Entity: "order:1", Sequence: decimal.NewNullDecimal(decimal.NewFromInt(int64(revision))), OccurredAt: new(began.Add(time.Duration(revision) * time.Minute)),
				Labels: map[string]string{"amount": fmt.Sprint(revision)},
			}
			if paid := revision >= paidFrom && revision < paidUntil; random.IntN(4) > 0 {
				if e.Milestones = (models.Milestones{"paid": {Reached: paid}}); paid != wantPaid {
					wantPaid, wantAt = paid, *e.OccurredAt
				}
			}
			events[revision] = e
		}

		order := random.Perm(count)
		entity := New(events[order[0]])
		for arrival, revision := range order {
			events[revision].ID, events[revision].ReceivedAt = models.EventID(arrival+1), began.Add(time.Hour)
		}
		for _, revision := range append(order, random.Perm(count)...) { // and all again, as a rereading does
			Fold(entity, events[revision])
		}
		got := entity.Milestones["paid"]
		if got.Reached != wantPaid || wantPaid && !got.At.Equal(wantAt) || entity.Labels["amount"] != fmt.Sprint(count-1) {
			t.Fatalf("paid from %d until %d, arriving as %v: %+v with %v; want %t at %s", paidFrom, paidUntil, order, got, entity.Labels, wantPaid, wantAt)
		}
	}
}

func TestTwoSourcesDoNotShareTheirRevisions(t *testing.T) {
	t.Parallel()
	event := func(id models.EventID, source string, revision int64, shipped bool) *models.Event {
		return &models.Event{
			ID: id, Source: source, Sequence: decimal.NewNullDecimal(decimal.NewFromInt(revision)), Milestones: models.Milestones{"shipped": {Reached: shipped}},
		}
	}
	entity := &models.Entity{}
	Fold(entity, event(1, "shop", 9, false))
	Fold(entity, event(2, "warehouse", 1, true))
	if !entity.Reached("shipped") {
		t.Error("the shop's ninth revision has overruled the warehouse's first, which came later")
	}
}
