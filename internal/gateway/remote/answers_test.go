package remote

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-yaml"

	"relevo/models"
)

// apiAnswer is a row of testdata/answers.yaml.
type apiAnswer struct {
	Status  int
	Headers map[string]string
	Body    string
	Sent    string
	Read    bool
	Means   models.Meaning
	Says    string
}

func (a apiAnswer) judge(t *testing.T, keys string) Verdict {
	t.Helper()
	s := step(t, keys)
	question := Ask(s.System, &s.Request, nil)
	question.Reads, question.Message = a.Read, Message{Request: &models.Request{}, Body: []byte(a.Sent)}
	return Judge(Answer{Status: cmp.Or(a.Status, 200), Headers: a.Headers, Body: []byte(a.Body), Sent: true}, question, time.Now())
}

func TestAnswersAsRealAPIsGiveThem(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("testdata/answers.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var apis map[string]struct{ Bad, Good []apiAnswer }
	if err := yaml.UnmarshalWithOptions(text, &apis, yaml.Strict()); err != nil {
		t.Fatal(err)
	}
	for api, answers := range apis {
		t.Run(api, func(t *testing.T) {
			t.Parallel()
			if len(answers.Bad) == 0 || len(answers.Good) == 0 {
				t.Error("an API needs both a refusal and a success that looks like one")
			}
			for _, good := range answers.Good {
				if v := good.judge(t, "path: /"); v.Meaning != models.MeaningDone {
					t.Errorf("%s is taken for %s: %v", good.Body, v.Meaning, v.Reason)
				}
			}
			for _, bad := range answers.Bad {
				checkBadAnswer(t, bad)
			}
		})
	}
}

func checkBadAnswer(t *testing.T, bad apiAnswer) {
	t.Helper()
	v := bad.judge(t, "path: /")
	if want := cmp.Or(bad.Means, models.MeaningDrift); v.Meaning != want || !strings.Contains(v.Reason.Args["detail"], bad.Says) {
		t.Errorf("%s is taken for %s (%v), want %s with %q", bad.Body, v.Meaning, v.Reason, want, bad.Says)
		return
	}
	if line := v.Reason.Args["line"]; v.Reason.Has(models.AnswerComplains) && line != "" {
		if settled := bad.judge(t, line); settled.Meaning != models.MeaningRefused {
			t.Errorf("with %s, %s is taken for %s (%v)", line, bad.Body, settled.Meaning, settled.Reason)
		}
	}
}

func TestWhatCountsAsAbsence(t *testing.T) {
	t.Parallel()
	const (
		absent  = "absent"
		guessed = "absent, but not in the system's own word"
		nothing = "no answer"
		found   = "found"
	)
	html := map[string]string{"content-type": "text/html"}
	for _, c := range []struct {
		lookup string
		answer Answer
		want   string
	}{
		{"found: .items", Answer{Status: 200, Body: []byte(`{"items": []}`)}, absent},
		{"found: .items", Answer{Status: 200, Body: []byte(`{"items": null}`)}, absent},
		{"found: .items", Answer{Status: 200, Body: []byte(`{"items": [], "errors": [], "success": true}`)}, absent},
		{"found: .items", Answer{Status: 200, Body: []byte(`{}`)}, absent},
		{"found: .items", Answer{Status: 204}, absent},
		{"found: .", Answer{Status: 200, Body: []byte(`[]`)}, absent},
		{`found: '.[] | select(.ref == 1)'`, Answer{Status: 200, Body: []byte(`[{"ref": 2}]`)}, absent},
		{"found: .QueryResponse.Invoice", Answer{Status: 200, Body: []byte(`{"QueryResponse": {}, "time": "now"}`)}, absent},
		{"found: .orders.order", Answer{Status: 200, Body: []byte(`<orders/>`)}, absent},
		{"found: .result", Answer{Status: 200, Body: []byte(`{"jsonrpc": "2.0", "id": 1, "result": false}`)}, absent},
		{"found: .", Answer{Status: 404, Body: []byte(`{"error": "not_found", "success": false}`)}, absent},
		{"found: .", Answer{Status: 404, Body: []byte(`{"message": "Not Found"}`)}, absent},
		{"found: .", Answer{Status: 404, Body: []byte(`<Error><Code>NoSuchOrder</Code></Error>`)}, absent},
		{"found: ., absent: $status == 404", Answer{Status: 404}, absent},
		{`found: ., absent: '. == "no such order"'`, Answer{Status: 400, Body: []byte("no such order")}, absent},
		{`found: .data, absent: '.error.code == "E404"'`, Answer{Status: 200, Body: []byte(`{"error": {"code": "E404"}}`)}, absent},
		{`found: 'if .error == "none" then null else .data end'`, Answer{Status: 200, Body: []byte(`{"data": null, "error": "none"}`)}, absent},
		{`found: 'if .error == "unknown order" then null elif .error then error(.error) else . end'`, Answer{Status: 200, Body: []byte(`{"error": "unknown order"}`)}, absent},

		{"found: .items", Answer{Status: 404}, guessed},
		{"found: .items", Answer{Status: 404, Body: []byte("404 page not found\n")}, guessed},
		{"found: .items", Answer{Status: 404, Body: []byte("404")}, guessed},
		{"found: .items", Answer{Status: 404, Headers: html, Body: []byte("<html><h1>Not Found</h1></html>")}, guessed},
		{"found: .items", Answer{Status: 404, Body: []byte("<h1>Not Found</h1>")}, guessed},
		{"found: .items", Answer{Status: 200, Body: []byte(`{"message": "back soon"}`)}, guessed},
		{`found: '.items // []'`, Answer{Status: 200, Body: []byte(`{"orders": [{"id": 1}]}`)}, guessed},
		{"found: .", Answer{Status: 200, Body: []byte(`null`)}, guessed},

		{"found: .items", Answer{Status: 200}, nothing},
		{"found: .items", Answer{Status: 404, Body: []byte(`{"message": "no Route matched with those values"}`)}, nothing},
		{"found: .items", Answer{Status: 404, Body: []byte(`{ "statusCode": 404, "message": "Resource not found" }`)}, nothing},
		{"found: .items", Answer{Status: 404, Body: []byte(`{"error_msg": "404 Route Not Found"}`)}, nothing},
		{"found: .items", Answer{Status: 404, Body: []byte(`{"code": "rest_no_route"}`)}, nothing},
		{"found: .items", Answer{Status: 200, Body: []byte(`{"Fault": {"Error": [{"Message": "try later"}]}}`)}, nothing},
		{"found: .items", Answer{Status: 200, Body: []byte(`{"success": false}`)}, nothing},
		{"found: .items", Answer{Status: 200, Body: []byte(`{"items": [], "status": "error"}`)}, nothing},
		{"found: .items", Answer{Status: 200, Body: []byte(`{"id": "r1", "shop": "a", "items": [], "error": "database away"}`)}, nothing},
		{"found: .", Answer{Status: 200, Body: []byte(`{"success": false, "message": "try later"}`)}, nothing},
		{`found: 'select(.error | not) | .items'`, Answer{Status: 200, Body: []byte(`{"error": "try later"}`)}, nothing},
		{"found: .items, absent: .items == null", Answer{Status: 502}, nothing},
		{"found: .items, absent: .items == null", Answer{Status: 200, Body: []byte(`{"error": "try later"}`)}, nothing},
		{`found: ., absent: '.code == "no_order"'`, Answer{Status: 404, Body: []byte(`{"code": "no_tenant"}`)}, nothing},

		{"found: .items", Answer{Status: 200, Body: []byte(`{"items": [{"id": 1, "status": "error"}]}`)}, found},
		{"found: .", Answer{Status: 200, Body: []byte(`{"id": "pay_1", "status": "failed", "amount": 5, "error": {"code": "declined"}}`)}, found},
	} {
		s := step(t, "lookup: {path: /x, "+c.lookup+"}")
		get := &s.Lookup.Gets[0]
		question := Ask(s.System, &get.Request, nil)
		question.Reads, question.Needed = true, true
		finding := Find(c.answer, question, Judge(c.answer, question, time.Now()), get)
		got := absent
		switch {
		case finding.Meaning != models.MeaningDone:
			got = nothing
		case len(finding.Records) > 0:
			got = found
		case finding.Unproven != nil:
			got = guessed
		}
		if got != c.want {
			t.Errorf("with %s, %s is %s, want %s", c.lookup, fmt.Sprintf("%d %s", c.answer.Status, c.answer.Body), got, c.want)
		}
	}
}

func TestOnlyTheApplicationsOwnFailureShowsThatAWriteIsOver(t *testing.T) {
	t.Parallel()
	const fault = `<Envelope><Body><Fault><faultcode>Server</faultcode></Fault></Body></Envelope>`
	for _, c := range []struct {
		answer Answer
		want   bool
	}{
		{Answer{}, true},
		{Answer{Status: 502}, true},
		{Answer{Status: 503, Body: []byte(`{"error": "busy"}`)}, true},
		{Answer{Status: 524}, true},
		{Answer{Status: 500, Body: []byte("<html><hr><center>nginx</center></html>")}, true},
		{Answer{Status: 500, Body: []byte(`{"error": "boom"}`)}, false},
		{Answer{Status: 200, Body: []byte(fault)}, false},
	} {
		if got := MayStillLand(c.answer); got != c.want {
			t.Errorf("after %d %s, it may still land: %v", c.answer.Status, c.answer.Body, got)
		}
	}
}
