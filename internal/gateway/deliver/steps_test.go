package deliver_test

import (
	"fmt"
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func erpThenCRM(onFailure string) string {
	return flows(`
  orders:
    source: shop
    steps:
      - name: create
        system: erp
        path: /orders
        repeatable: false
        once: create:\(.order.id)
        reference: .id
        undo: {method: DELETE, path: '/orders/\($steps.create.id)'}
      - {name: tell, system: crm, path: /sales, json: '[$steps.create.id, $refs.erp]', repeatable: false, on_failure: ` + onFailure + `}
      - {name: close, system: erp, path: /close, repeatable: true}`)
}

func numbered(c Call) Reply { return JSON(fmt.Sprintf(`{"id": "SO-%d"}`, c.Count)) }

func TestAReplayCallsOnlyTheSystemThatFailed(t *testing.T) {
	r := New(t)
	erp, crm := r.System("ERP", numbered), r.System("CRM", InTurn(Reply{Status: 422}, Reply{}))
	r.Start(erpThenCRM("park"))
	id := r.Send(Order("created", 1, 1))
	r.Replay(r.Parks(id, models.Refused))
	r.Ends(id, models.Done)
	Equal(t, "the ERP's calls", erp.Routes(), "POST /orders, POST /close")
	Equal(t, "the CRM's calls", crm.Bodies(), `["SO-1","SO-1"] ["SO-1","SO-1"]`)
}

func TestContinueGoesOnAndLeavesALetter(t *testing.T) {
	r := New(t)
	erp, crm := r.System("ERP", numbered), r.System("CRM", InTurn(Reply{Status: 422}, Reply{}))
	r.Start(erpThenCRM("continue"))
	id := r.Send(Order("created", 1, 1))
	letter := r.Parks(id, models.Refused)
	Equal(t, "the letter's step", letter.Step+" "+letter.System, "tell crm")
	Equal(t, "the ERP's calls", erp.Routes(), "POST /orders, POST /close")
	r.Replay(letter)
	r.Ends(id, models.Done)
	Equal(t, "calls in the end", [2]int{len(erp.Calls("")), len(crm.Calls(""))}, [2]int{2, 2})
}

func TestCompensationUndoesOnceAndAReplayStartsOver(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", func(c Call) Reply {
		if c.Method == "DELETE" { // applied, and its answer lost
			return InTurn(Reply{Cut: true}, Reply{Status: 404, Body: `{"error": "no such order"}`})(c)
		}
		return numbered(c)
	})
	crm := r.System("CRM", InTurn(Reply{Status: 422}, Reply{}))
	r.Start(erpThenCRM("compensate"))
	id := r.Send(Order("created", 1, 1))
	r.Ends(id, models.Compensated)
	Equal(t, "the ERP's calls", erp.Routes(), "POST /orders, DELETE /orders/SO-1, DELETE /orders/SO-1")
	Equal(t, "business keys and references", r.Count("onces")+r.Count("refs"), 0)

	letter := r.Parks(id, models.Refused)
	r.Act(models.Support, letter, "resolve", `{"reason": "nothing stands"}`, 409)
	r.Replay(letter)
	r.Ends(id, models.Done)
	Equal(t, "the CRM's last call", crm.Calls("")[1].Text, `["SO-2","SO-2"]`)
}

func TestCompensationLeavesWhatAnotherDeliveryUses(t *testing.T) {
	r, release := New(t), make(chan struct{})
	erp := r.System("ERP", numbered)
	r.System("CRM", func(c Call) Reply {
		if <-release; c.Count == 1 {
			return Reply{Status: 422}
		}
		return Reply{}
	})
	r.Start(erpThenCRM("compensate"))
	first, second := r.Send(Order("created", 1, 1)), r.Send(Order("created", 1, 2))
	r.Await("the order to be reused", func() bool { return r.Count("onces WHERE shared") == 1 })
	close(release)
	r.Ends(first, models.Dead)
	r.Ends(second, models.Done)
	Equal(t, "undos", len(erp.Calls("DELETE")), 0)
}

func TestAnUndoThatFailsIsALetterOfItsOwn(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", func(c Call) Reply {
		if c.Method == "DELETE" {
			return InTurn(Reply{Status: 409}, Reply{})(c)
		}
		return numbered(c)
	})
	r.System("CRM", Always(Reply{Status: 422}))
	r.Start(erpThenCRM("compensate"))
	id := r.Send(Order("created", 1, 1))
	r.Replay(r.Parks(id, models.UndoFailed))
	r.Ends(id, models.Compensated)
	Equal(t, "the ERP's calls", erp.Routes(), "POST /orders, DELETE /orders/SO-1, DELETE /orders/SO-1")
}

func TestResolveNeedsTheResultThatLaterStepsUse(t *testing.T) {
	r := New(t)
	r.System("ERP", func(c Call) Reply { return Reply{Cut: c.URL.Path == "/orders"} })
	crm := r.System("CRM", nil)
	r.Start(erpThenCRM("park"))
	id := r.Send(Order("created", 1, 1))
	letter := r.Parks(id, models.OutcomeUnknown)
	r.Act(models.Support, letter, "resolve", `{"reason": "seen"}`, 422)
	r.Act(models.Support, letter, "resolve", `{"reason": "seen", "result": {"number": 1}}`, 422)
	r.Act(models.Support, letter, "resolve", `{"reason": "seen", "result": {"id": 9007199254740993}}`, 200)
	r.Ends(id, models.Done)
	Equal(t, "the CRM's call", crm.Bodies(), `[9007199254740993,"9007199254740993"]`)
}

func TestAReplayRepeatsTheReadsBeforeIt(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", func(c Call) Reply {
		if c.Method == "GET" {
			return Reply{Headers: map[string]string{"ETag": fmt.Sprint("v", c.Count)}}
		}
		if c.Method == "PATCH" && c.Header.Get("If-Match") != "v2" {
			return Reply{Status: 412}
		}
		return Reply{}
	})
	r.System("CRM", nil)
	r.Start(flows(`
  orders:
    source: shop
    steps:
      - {name: current, system: erp, method: GET, path: /order, result: $headers.etag}
      - {name: note, system: erp, path: /notes, repeatable: false}
      - {name: change, system: erp, method: PATCH, path: /order, headers: {If-Match: \($steps.current)}, repeatable: false}`))
	id := r.Send(Order("updated", 1, 1))
	r.Replay(r.Parks(id, models.Refused))
	r.Ends(id, models.Done)
	Equal(t, "calls", erp.Routes(), "GET /order, POST /notes, PATCH /order, GET /order, PATCH /order")
}

func TestEachItemIsACallOfItsOwn(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", func(c Call) Reply {
		if c.URL.Path == "/lines/C" && c.Count == 1 {
			return Reply{Status: 422}
		}
		return JSON(`"` + c.URL.Path + `"`)
	})
	crm := r.System("CRM", nil)
	r.Start(flows(`
  orders:
    source: shop
    steps:
      - {name: line, system: erp, each: '.order.lines[]', when: '$item.sku != "B"', path: '/lines/\($item.sku)', repeatable: false}
      - {name: tell, system: crm, json: $steps.line, repeatable: true}`))
	id := r.Send(Order("created", 1, 1))
	r.Replay(r.Parks(id, models.Refused))
	r.Ends(id, models.Done)
	calls := erp.Calls("")
	Equal(t, "calls", erp.Routes(), "POST /lines/A, POST /lines/C, POST /lines/C")
	Equal(t, "two items share a key", calls[0].Key() == calls[1].Key(), false)
	Equal(t, "the results", crm.Bodies(), `["/lines/A","/lines/C"]`)
}

func TestItemsAreUndoneLastFirst(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", func(c Call) Reply {
		if strings.Contains(c.Text, "C") {
			return Reply{Status: 422}
		}
		return numbered(c)
	})
	r.System("CRM", nil)
	r.Start(flows(`
  orders:
    source: shop
    steps:
      - name: line
        system: erp
        each: .order.lines[]
        path: /lines
        json: $item
        repeatable: false
        on_failure: compensate
        undo: {method: DELETE, path: '/lines/\($steps.line.id)/\($item.sku)'}`))
	r.Ends(r.Send(Order("created", 1, 1)), models.Compensated)
	Equal(t, "calls", erp.Routes(), "POST /lines, POST /lines, POST /lines, DELETE /lines/SO-2/B, DELETE /lines/SO-1/A")
}

func TestAStepWithNothingToSendDoesNotWaitForItsSystem(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.System("CRM", nil)
	r.Start(flows(`
  orders:
    source: shop
    steps:
      - {name: create, system: erp, path: /orders, repeatable: true}
      - {name: tell, system: crm, when: .order.vip, repeatable: true}
      - {name: close, system: erp, path: /close, repeatable: true}`))
	r.API(models.Admin, "POST /systems/crm/pause", "")
	r.Ends(r.Send(Order("created", 1, 1)), models.Done)
	Equal(t, "calls", erp.Routes(), "POST /orders, POST /close")
}

func TestAStepThatLeftTheConfig(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	before := oneStep(quick, byPerson)
	after := strings.NewReplacer("name: create", "name: add", "erp", "books").Replace(before)
	old := r.Start(before)
	r.API(models.Admin, "POST /systems/erp/pause", "")
	id := r.Send(Order("created", 1, 1))

	r.Node = r.Start(after)
	r.Must(old.Stop())
	r.API(models.Admin, "POST /systems/erp/resume", "")
	letter := r.Parks(id, models.MappingFailed)
	Equal(t, "the reason", letter.Reason.Code, models.StepGone)
	r.Replay(letter)
	r.Ends(id, models.Done)
	Equal(t, "calls", len(erp.Calls("")), 1)
}

func TestANodeLeavesAFlowThatItDoesNotKnow(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", nil)
	r.Start(oneStep(quick, byPerson))
	r.Start(strings.Replace(oneStep(quick, byPerson), "  orders:", "  other:", 1))
	r.Await("both nodes to announce themselves", func() bool { return r.Count("nodes") == 2 })
	r.API(models.Admin, "POST /systems/erp/pause", "")
	for order := range 40 {
		r.Send(Order("created", order, 1))
	}
	r.API(models.Admin, "POST /systems/erp/resume", "")
	r.Settle()
	Equal(t, "calls and letters", [2]int{len(erp.Calls("")), r.Count("dead_letters")}, [2]int{40, 0})
}
