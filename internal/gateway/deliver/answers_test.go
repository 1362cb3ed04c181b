package deliver_test

import (
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func TestWhatEachAnswerComesTo(t *testing.T) {
	t.Parallel()
	const schema = `expect: {schema: {type: object, required: [id], properties: {total: {type: number}, status: {enum: [open, paid]}}}}`
	endless := func(w io.Writer) {
		for chunk := []byte(strings.Repeat(" ", 1<<16)); ; {
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	}
	for name, c := range map[string]struct {
		step   string
		reply  Reply
		cause  models.Cause // none for done
		reason string
	}{
		"200 with no body":          {reply: Reply{}},
		"204":                       {step: "expect: {error: .error}", reply: Reply{Status: 204}},
		"plain OK":                  {reply: JSON("OK")},
		"JSON with a BOM":           {step: schema, reply: JSON("\xef\xbb\xbf" + `{"id": 1}`)},
		"NUL and bad UTF-8":         {step: "reference: .id", reply: Reply{Body: "{\"id\": \"a\\u0000\xff\"}", Headers: map[string]string{"X-Odd": "\xff"}}},
		"a page that is meant":      {step: "expect: {html: true}", reply: JSON("<html>Thanks</html>")},
		"error in a 200":            {"expect: {error: .error}", JSON(`{"error": "no stock"}`), models.Refused, "detail=no stock"},
		"an error not foreseen":     {"", JSON(`{"error": "no stock"}`), models.ContractDrift, "answer_complains detail=no stock"},
		"an error of another shape": {"expect: {error: .error.message}", JSON(`{"error": "no stock"}`), models.ContractDrift, "answer_complains"},
		"an error in a list":        {"expect: {error: .error}", JSON(`[{"error": "no stock"}]`), models.ContractDrift, "answer_complains"},
		"a list with no error":      {step: "expect: {error: .error}", reply: JSON(`[{"id": 1}]`)},
		"no errors":                 {reply: JSON(`{"errors": [], "error": 0}`)},
		"refusal with NUL":          {"", Reply{Status: 400, Body: "bad\x00\xff"}, models.Refused, "detail=bad"},
		"refusal that quotes":       {"", Reply{Status: 422, Body: `{"message": "Ana Muñoz (ana@example.com) is blocked"}`}, models.Refused, "detail=•••• (••••) is blocked"},
		"redirect":                  {"", Reply{Status: 302, Headers: map[string]string{"Location": "/v2/orders"}}, models.Refused, "address=/v2/orders"},
		"401 to a fixed key":        {"", Reply{Status: 401}, models.Unauthorized, "token_refused"},
		"login page":                {"", JSON("<!doctype html><title>Sign in</title>"), models.ContractDrift, "answer_is_page"},
		"missing field":             {schema, JSON(`{"codigo": 1}`), models.ContractDrift, "schema_missing field=.id"},
		"number as text":            {schema, JSON(`{"id": 1, "total": "3"}`), models.ContractDrift, "expected=number field=.total got=string"},
		"new status":                {schema, JSON(`{"id": 1, "status": "held"}`), models.ContractDrift, `expected=["open","paid"] field=.status got="held"`},
		"reference is gone":         {"reference: .id", JSON(`{}`), models.ContractDrift, "expression=.id"},
		"unreadable if needed":      {"reference: .id", JSON(`OK`), models.ContractDrift, "answer_unreadable"},
		"answer without end":        {schema, Reply{Stream: endless}, models.ContractDrift, "limit=8MiB"},
		"never applied":             {"", Reply{Status: 429}, models.RetriesExhausted, "throttled"},
		"expect.retry":              {"expect: {retry: '.[0].code == \"LIMIT\"'}", Reply{Status: 403, Body: `[{"code": "LIMIT"}]`}, models.RetriesExhausted, "throttled"},
		"null in the query":         {step: `query: {a: '\(.nothing)'}`},
		"null in a header":          {`headers: {X-A: '\(.nothing)'}`, Reply{}, models.MappingFailed, "expression=.nothing"},
		"jq that fails":             {`json: '.order.name + 1'`, Reply{}, models.MappingFailed, "detail=cannot add: string and number expression=.order.name + 1"},
		"jq without end":            {`json: 'last(repeat(1))'`, Reply{}, models.MappingFailed, "more than 2s"},
	} {
		t.Run(name, func(t *testing.T) {
			r := New(t)
			erp := r.System("ERP", Always(c.reply))
			r.Start(oneStep("retry: {attempts: 2, first: 10ms}, owner: erp@example.com", strings.TrimSuffix(byPerson+", "+c.step, ", ")))
			id := r.Send(Order("created", 1, 1))
			if c.cause == "" {
				r.Ends(id, models.Done)
				return
			}
			letter := r.Parks(id, c.cause)
			Contains(t, "the reason", letter.Reason.Error(), c.reason)
			Equal(t, "the owner", letter.Owner, "erp@example.com")
			Equal(t, "calls other than POST /orders", len(erp.Calls(""))-len(erp.Calls("POST /orders")), 0)
			Equal(t, "an alert of drift", r.Count("alerts WHERE kind = 'contract_drift'") == 1, c.cause == models.ContractDrift)
		})
	}
}

func TestASystemThatIsNotThereIsRetriedWithNoDoubt(t *testing.T) {
	r := New(t)
	r.System("ERP", nil).Close()
	r.Start(oneStep("retry: {attempts: 3, first: 10ms}", byPerson))
	id := r.Send(Order("created", 1, 1))
	letter := r.Parks(id, models.RetriesExhausted)
	Equal(t, "attempts", r.Delivery(id).Attempts, 3)

	erp := r.System("ERP", nil)
	r.Reload(oneStep(quick, byPerson))
	r.Replay(letter)
	r.Ends(id, models.Done)
	Equal(t, "calls", len(erp.Calls("")), 1)
}

func TestReplayOfDriftRechecksAndSendsNothing(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", Always(JSON(`{"codigo": "SO-1"}`)))
	r.Start(oneStep(keys, byKey+", reference: .id"))
	id := r.Send(Order("created", 1, 1))
	r.Replay(r.Parks(id, models.ContractDrift))
	letter := r.Parks(id, models.ContractDrift)

	r.Reload(oneStep(keys, byKey+", reference: .codigo"))
	r.Replay(letter)
	r.Ends(id, models.Done)
	Equal(t, "calls", len(erp.Calls("")), 1)
	Equal(t, "references", r.Count("refs WHERE value = 'SO-1'"), 1)
}

func TestTenClicksOnReplayHaveOneEffect(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", InTurn(Reply{Status: 422}, Reply{}))
	r.Start(oneStep(quick, byPerson))
	id := r.Send(Order("created", 1, 1))
	letter := r.Parks(id, models.Refused)
	r.Token(models.Support)

	var taken, refused atomic.Int64
	var clicks sync.WaitGroup
	for range 10 {
		clicks.Go(func() {
			switch r.API(models.Support, "POST /dead-letters/1/replay", "").Status {
			case 200:
				taken.Add(1)
			case 409:
				refused.Add(1)
			}
		})
	}
	clicks.Wait()
	r.Ends(id, models.Done)
	calls := erp.Calls("")
	Equal(t, "taken, refused and calls", [3]int{int(taken.Load()), int(refused.Load()), len(calls)}, [3]int{1, 9, 2})
	Equal(t, "the replay has a new key", calls[0].Key() != calls[1].Key(), true)
	r.Act(models.Support, letter, "discard", `{"reason": "too late"}`, 409)
}

func TestDiscardAndRestore(t *testing.T) {
	r := New(t)
	r.System("ERP", InTurn(Reply{Status: 422}, Reply{}))
	r.Start(oneStep(quick, byPerson))
	id := r.Send(Order("created", 1, 1))
	letter := r.Parks(id, models.Refused)
	r.Act(models.Support, letter, "discard", `{}`, 422)
	r.Act(models.Support, letter, "discard", `{"reason": "a test order"}`, 200)
	Equal(t, "a repeat's state", r.Post("shop", Order("created", 1, 1)).Events[0].State, "discarded")
	r.Act(models.Support, letter, "replay", "", 409)
	r.Act(models.Support, letter, "restore", "", 200)
	r.Replay(letter)
	r.Ends(id, models.Done)
}

func TestAnErrorThatTheConfigLearnsBecomesARefusal(t *testing.T) {
	r := New(t)
	erp := r.System("ERP", InTurn(JSON(`{"error": "no stock"}`), Reply{}))
	r.Start(oneStep(quick, byPerson))
	id := r.Send(Order("created", 1, 1))
	letter := r.Parks(id, models.ContractDrift)
	r.Reload(oneStep(quick, byPerson+", expect: {error: .error}"))
	r.Replay(letter)
	r.Replay(r.Parks(id, models.Refused))
	r.Ends(id, models.Done)
	Equal(t, "calls", len(erp.Calls("")), 2)
}
