package entity_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"relevo/models"
	. "relevo/test/apptest"
)

const shipping = `
deadlines:
  ship: {entity: order, reach: shipped, within: 48h, of: paid}
`

func paidAgo(ago time.Duration) string {
	return fmt.Sprintf(`"paid": %q`, time.Now().Add(-ago).Format(time.RFC3339))
}

func TestAnOrderIsLateUntilItShipsOrIsCancelled(t *testing.T) {
	r := New(t)
	r.Start(source + shipping)
	for n := 1; n <= 4; n++ {
		tell(r, "seen", n, 1, paidAgo(49*time.Hour))
	}
	tell(r, "seen", 5, 1, paidAgo(47*time.Hour))
	tell(r, "seen", 6, 1, `"paid": false`)
	tell(r, "seen", 7, 1, `"kind": "invoice", `+paidAgo(49*time.Hour))
	Equal(t, "the late ones", names(r, "late=true")+"; "+names(r, "deadline=ship")+"; "+names(r, "late=false"), "1 2 3 4; 1 2 3 4; 5 6 invoice:7")
	Equal(t, "what one waits for", fmt.Sprint(order(r, 1).Late, order(r, 5).Late, len(order(r, 5).Due)), "[ship] [] 1")

	tell(r, "seen", 1, 2, `"shipped": true`)
	tell(r, "seen", 2, 2, `"cancelled": true`)
	tell(r, "seen", 3, 2, `"paid": false`)
	tell(r, "seen", 4, 2, `"paid": true`) // which must not start it again
	Equal(t, "the late ones", names(r, "late=true"), "4")
	tell(r, "seen", 1, 3, `"shipped": false`)
	Equal(t, "the late ones, once a shipment is taken back", names(r, "late=true"), "1 4")

	r.Reload(source + strings.Replace(shipping, "48h", "72h", 1))
	Equal(t, "the late ones, with more time", names(r, "late=true"), "")
	r.Reload(source)
	Equal(t, "deadlines that are left", r.Count("deadlines"), 0)
}

func TestAFlowsMilestoneMeetsADeadlineThatRunsFromTheFirstEvent(t *testing.T) {
	r := New(t)
	r.System("ERP", numbering)
	r.Start(toERP + "deadlines: {book: {entity: order, reach: booked, within: 1s}}")
	r.Ends(tell(r, "new", 1, 1, `"note": ""`), models.Done)
	tell(r, "new", 2, 1, `"note": "refuse"`)
	r.Await("the deadline to pass", func() bool { return names(r, "late=true") != "" })
	Equal(t, "the late ones", names(r, "late=true"), "2")
}

func TestANewDeadlineWatchesWhatIsOpenAndLeavesHistoryAlone(t *testing.T) {
	r := New(t)
	r.Start(strings.Replace(source, "shipped: .shipped, ", "", 1))
	tell(r, "seen", 1, 1, paidAgo(100*time.Hour))
	tell(r, "seen", 2, 1, paidAgo(time.Hour))
	tell(r, "seen", 3, 1, paidAgo(time.Hour)+`, "shipped": true`) // which the config could not yet tell
	r.Reload(source + shipping)
	tell(r, "seen", 1, 2, `"paid": true`)
	Equal(t, "deadlines of each", fmt.Sprint(len(order(r, 1).Due), len(order(r, 2).Due), len(order(r, 3).Due)), "0 1 0")
}
