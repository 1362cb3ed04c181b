package upgrade

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"relevo/internal/config/mapping"
	"relevo/models"
	. "relevo/test/apptest"
	"relevo/test/clitest"
	"relevo/test/released"
)

// The orders, by the state that the release leaves them in.
const (
	done = iota + 1
	dead
	inDoubt
	inFlight
	halfway
	waiting
	missing     // a correction is pending
	deadInDoubt // a letter, to a system with no keys
	firstInBulk // one of the three has been replayed
	secondInBulk
	thirdInBulk
)

// release is built in a folder that stays, so that a later run need not link it again.
var release = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "relevo-release-"+released.Commit)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return released.Build(context.Background(), dir)
})

// work is a database that the release has filled, and its node, which is still running.
type work struct {
	*clitest.Folder
	books  *books
	old    *clitest.Node
	events map[int]string    // by order
	shown  map[string]string // what the release's API said, by path
}

func orderPath(order int) string { return fmt.Sprint("/orders/", order) }

func leaveWork(t *testing.T) *work {
	t.Helper()
	w := &work{Folder: clitest.New(t, config), events: map[int]string{}, shown: map[string]string{}}
	binary, err := release()
	w.Must(err)
	w.Binary, w.books = binary, newBooks(w.Rig)
	w.Env["TIMEOUT"] = "1m"
	w.UseEmptyDatabase()
	w.AddAdmin()
	w.old = w.Serve()

	w.leaveDeliveries()
	w.old.API("POST /reconciliations/orders/runs", "")
	w.Await("a correction", func() bool { return w.Count("runs WHERE state = 'complete'")+w.Count("corrections") == 2 })
	w.old.API("POST /systems/erp/pause", "")
	w.old.API("POST /systems/crm/pause", "")
	w.events[waiting] = w.old.Send(Order("created", waiting, 1))
	w.old.API("POST /bulk-actions", fmt.Sprintf(`{"action": "replay", "rate": "1/h", "reason": "the SKU exists", "ids": ["%d", "%d", "%d"]}`,
		w.letter(firstInBulk), w.letter(secondInBulk), w.letter(thirdInBulk)))
	w.Await("the first of the bulk action", func() bool { return w.Count("bulk_actions WHERE done = 1") == 1 })
	w.Await("one call to be left in flight", func() bool { return w.Count("lanes WHERE fence IS NOT NULL") == 1 })

	paths := []string{"/events", "/dead-letters", "/dead-letters/1", "/corrections", "/corrections/1", "/bulk-actions", "/runs", "/trace?q=A-1"}
	for _, event := range w.events {
		paths = append(paths, "/events/"+event)
	}
	for _, path := range paths {
		w.shown[path] = w.old.API("GET "+path, "")
	}
	return w
}

func (w *work) leaveDeliveries() {
	faults := map[int]fault{
		done: 0, dead: refuses, inDoubt: appliesAndCuts, inFlight: appliesAndHangs, halfway: isBusy,
		firstInBulk: refuses, secondInBulk: refuses, thirdInBulk: refuses,
	}
	byPath := map[string]fault{fmt.Sprint("/letters/", deadInDoubt): appliesAndCuts}
	for order, fault := range faults {
		byPath[orderPath(order)] = fault
	}
	w.books.fail(byPath)
	for order := range faults {
		w.events[order] = w.old.Send(Order("created", order, 1))
	}
	w.events[deadInDoubt] = w.old.Send(Order("shipped", deadInDoubt, 1))
	w.old.Send(Order("updated", done, 5))
	w.Await("each to get as far as it can", func() bool {
		return w.Count("events WHERE state = 'done'") == 2 && w.Count("dead_letters") == 5 &&
			len(w.sent(inDoubt)) > 0 && len(w.sent(inFlight)) > 0 && len(w.sent(halfway)) > 0
	})
}

func (w *work) sent(order int) []Call { return w.books.Calls("POST " + orderPath(order)) }

func (w *work) letter(order int) (id int64) {
	w.Must(w.DB.Raw(`SELECT max(id) FROM dead_letters WHERE entity = ?`, fmt.Sprint("order:", order)).Scan(&id).Error)
	return id
}

// showsTheSame allows a node to say more than the release did.
func (w *work) showsTheSame(node *clitest.Node) {
	for path, text := range w.shown {
		var was, is any
		w.Must(json.Unmarshal([]byte(text), &was))
		w.Must(json.Unmarshal([]byte(node.API("GET "+path, "")), &is))
		compare(w.T, path, was, is)
	}
}

func compare(t *testing.T, at string, was, is any) {
	t.Helper()
	switch was := was.(type) {
	case map[string]any:
		fields, _ := is.(map[string]any)
		for name, value := range was {
			if name != "summary" { // it says how long ago
				compare(t, at+" ."+name, value, fields[name])
			}
		}
	case []any:
		items, _ := is.([]any)
		Equal(t, "items in "+at, len(items), len(was))
		if strings.HasSuffix(at, ".systems") { // the release has them in no fixed order
			slices.SortFunc(was, bySystem)
			slices.SortFunc(items, bySystem)
		}
		for i, item := range was {
			compare(t, fmt.Sprint(at, " ", i), item, items[i])
		}
	default:
		if was != is {
			t.Errorf("%s was %v, and is %v", at, was, is)
		}
	}
}

func bySystem(a, b any) int {
	return strings.Compare(mapping.TextOf(mapping.At(a, "system")), mapping.TextOf(mapping.At(b, "system")))
}

// passTime ends the leases and the calls of the release's node, and the hours that the bulk action would take.
func (w *work) passTime() {
	w.Exec(`UPDATE lanes SET due_at = now() WHERE fence IS NOT NULL`)
	w.Exec(`UPDATE bulk_actions SET due_at = now(), rate = 100`)
	w.Exec(`UPDATE attempts SET deadline = now() WHERE finished_at IS NULL`)
}

// finish has a node do all that is left, and judges it by the books. more are records beside the orders'.
func (w *work) finish(node *clitest.Node, more ...string) {
	t := w.T
	before := map[int]int{inDoubt: len(w.sent(inDoubt)), inFlight: len(w.sent(inFlight))}
	w.books.fail(nil)
	w.passTime()
	for _, system := range []string{"erp", "crm", "mail", "bank"} {
		node.API("POST /systems/"+system+"/resume", "")
	}
	node.API(fmt.Sprintf("POST /dead-letters/%d/replay", w.letter(dead)), "")
	node.API(fmt.Sprintf("POST /dead-letters/%d/resolve", w.letter(deadInDoubt)), `{"reason": "it was posted"}`)
	var correction struct{ Version string }
	w.Must(json.Unmarshal([]byte(w.shown["/corrections/1"]), &correction))
	node.API("POST /corrections/1/approve", fmt.Sprintf(`{"reason": "it was sold", "version": %q}`, correction.Version))

	// The key, the mark and the once value of the first order are all remembered.
	Equal(t, "the id of a repeat", w.Outcome(node.Post(Order("created", done, 1)), http.StatusOK, "duplicate"), w.events[done])
	w.Parks(node.Send(Order("updated", done, 4)), models.OutOfOrder)
	w.Await("the bulk action and the correction", func() bool {
		w.Exec(`UPDATE river_job SET state = 'available', scheduled_at = now() WHERE kind = 'bulk-actions' AND state = 'scheduled'`)
		return w.Count("bulk_actions WHERE state = 'done' AND done = 3")+w.Count("corrections WHERE state = 'applied'") == 2
	})
	w.Settle()

	records := append([]string{"/revisions/5", fmt.Sprint("/letters/", deadInDoubt)}, more...)
	for order := done; order <= thirdInBulk; order++ {
		if order != deadInDoubt {
			records = append(records, orderPath(order), fmt.Sprint("/customers/", order))
		}
	}
	w.books.holds(records)
	Equal(t, "events that are not done, the late one aside", w.Count("events WHERE state <> 'done'")-1, 0)
	for order, sentBefore := range before {
		calls := w.sent(order)
		// After a restore a lookup comes before the key, and finds a write that has landed.
		found := w.Count("gaps") > 0 && len(w.books.Calls("GET "+orderPath(order))) > 0
		Equal(t, orderPath(order)+" was sent again, or looked up", len(calls) > sentBefore || found, true)
		for _, call := range calls {
			Equal(t, "the key and bytes of "+orderPath(order), call.Key()+call.Text, calls[0].Key()+calls[0].Text)
		}
	}
	Contains(t, "what the release built", w.sent(inDoubt)[0].Text, "0.30000000000000004")
	Contains(t, "what this code built", w.sent(waiting)[0].Text, "0.3}")
}
