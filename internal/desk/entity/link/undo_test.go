package link_test

import (
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

const withChanges = shop + `
  changes:
    label: Order change
    source: shop
    types: [changed]
    after: {flow: orders, within: 1h}
    steps: [{name: update, system: erp, method: PUT, path: '/orders/\($refs.erp)'}]
`

// unlinked has order 1 linked to H-1 and changed there, and then undoes the link.
func unlinked(t *testing.T) (*world, string, models.DeadLetter) {
	w := start(t, withChanges)
	id, _ := w.refused(1)
	w.typeIn(1, `"H-1"`)
	w.link(1, "orders", "H-1", 200)
	w.Ends(id, models.Done)
	w.Ends(w.Send(Order("changed", 1, 2)), models.Done)
	w.undo()
	Equal(t, "the record", w.record("order:1"), "order:1 not_sure")
	return w, id, w.Parks(id, models.Unlinked)
}

func (w *world) saysNothingIsPending() bool {
	return strings.Contains(w.call("GET /trace?q=order:1", "", 200), "Nothing is pending")
}

func TestAReplayAfterAnUndoneLinkFindsTheRecord(t *testing.T) {
	w, id, letter := unlinked(t)
	w.set(func() { w.found = &Reply{Status: 400} })
	w.Replay(letter)
	letter = w.Parks(id, models.Refused) // a lookup that fails permits nothing, and the next replay looks too
	w.set(func() { w.found = nil })
	w.Replay(letter)
	w.Ends(id, models.Done)
	Equal(t, "tries to create it", w.creates(), 1)
	Equal(t, "the record", w.record("order:1"), "order:1 there H-1 booked")
	Equal(t, "nothing is pending", w.saysNothingIsPending(), true)
}

func TestAnotherEventAfterAnUndoneLinkFindsTheRecord(t *testing.T) {
	w, _, _ := unlinked(t)
	w.Ends(w.Send(Order("created", 1, 3)), models.Done)
	Equal(t, "tries to create it", w.creates(), 1)
}

func TestARecordThatIsMadeAnewLacksWhatWentToTheUndoneLink(t *testing.T) {
	w, id, letter := unlinked(t)
	w.typeIn(1, "")
	w.Replay(letter)
	w.Ends(id, models.Done)
	Equal(t, "the record", w.record("order:1"), "order:1 there SO-1 booked")
	Contains(t, "the trace", w.call("GET /trace?q=order:1", "", 200), "” went only to H-1")
	Equal(t, "nothing is pending", w.saysNothingIsPending(), false)

	w.Ends(w.Send(Order("changed", 1, 3)), models.Done)
	Equal(t, "changes to the new record", len(w.erp.Calls("PUT /orders/SO-1")), 1)
	Equal(t, "nothing is pending after a later change", w.saysNothingIsPending(), true)
}
