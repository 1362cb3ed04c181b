package operators

import (
	"flag"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	. "relevo/test/apptest"
)

var (
	hold = flag.Duration("hold", 3*time.Second, "how long a transaction is held open")
	rate = flag.Int("rate", 100, "events a second meanwhile")
)

// An open transaction keeps PostgreSQL from clearing the rows that a queue leaves behind.
func TestATransactionHeldOpenUnderLoadLosesNothing(t *testing.T) {
	s := newSite(t)
	s.AddAdmin()
	node := s.Serve()
	held := s.DB.Begin()
	defer held.Rollback()
	s.Must(held.Exec(`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL idle_in_transaction_session_timeout = 0;
		SELECT pg_current_xact_id(), count(*) FROM lanes, deliveries`).Error)

	sentAt := make([]time.Time, int(hold.Seconds())**rate)
	var senders sync.WaitGroup
	ticks, places := time.Tick(time.Second/time.Duration(*rate)), make(chan struct{}, 64)
	for i := range sentAt {
		<-ticks
		places <- struct{}{}
		sentAt[i] = time.Now()
		senders.Go(func() {
			if answer := node.Post(Order("created", i+1, 1)); answer.Status != http.StatusOK {
				t.Errorf("order %d got %d %s", i+1, answer.Status, answer.Body)
			}
			<-places
		})
	}
	senders.Wait()
	s.holdsEachOnce(node, len(sentAt))
	s.Must(held.Commit().Error) // which shows that it was open all along

	calls := s.erp.Calls("")
	tenth := len(calls) / 10
	for i := range 10 {
		part := calls[i*tenth:][:tenth]
		var took []time.Duration
		for _, call := range part {
			order, err := strconv.Atoi(strings.TrimPrefix(call.URL.Path, "/orders/"))
			s.Must(err)
			took = append(took, call.At.Sub(sentAt[order-1]))
		}
		slices.Sort(took)
		t.Logf("tenth %d: %.0f delivered a second; from sending to the ERP, median %v and p95 %v", i+1,
			float64(tenth-1)/part[tenth-1].At.Sub(part[0].At).Seconds(), took[tenth/2], took[tenth*95/100])
	}
}
