package remote

import (
	"cmp"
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
				for _, keys := range []string{"path: /", refusalLine} {
					if v := good.judge(t, keys); v.Meaning != models.MeaningDone {
						t.Errorf("with %s, %s is taken for %s: %v", keys, good.Body, v.Meaning, v.Reason)
					}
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
	if line := v.Reason.Args["otherwise"]; line != "" {
		if settled := bad.judge(t, line); settled.Meaning != models.MeaningDone {
			t.Errorf("with %s, %s is taken for %s (%v)", line, bad.Body, settled.Meaning, settled.Reason)
		}
	}
}

func TestNeitherSuggestedLineLetsAnotherRefusalPass(t *testing.T) {
	t.Parallel()
	why := apiAnswer{Body: `{"success": false}`}.judge(t, "path: /").Reason
	for _, line := range []string{why.Args["line"], why.Args["otherwise"]} {
		for _, body := range []string{`{"error": "no stock"}`, `[{"status": "error"}]`, "ERROR: no stock", "Fatal error: out of memory"} {
			if v := (apiAnswer{Body: body}).judge(t, line); v.Meaning == models.MeaningDone {
				t.Errorf("with %s, %s is done", line, body)
			}
		}
	}
}

func TestTheLineThatExcusesOneErrorExcusesNoOtherInItsPlace(t *testing.T) {
	t.Parallel()
	line := apiAnswer{Body: `{"id": 7, "error": {"code": 1, "message": "Todo bien"}}`}.judge(t, "path: /").Reason.Args["otherwise"]
	if v := (apiAnswer{Body: `{"error": {"code": 17, "message": "Periodo cerrado"}}`}).judge(t, line); v.Meaning != models.MeaningRefused {
		t.Errorf("with %s, another error is %s", line, v.Meaning)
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
		{Answer{Status: 500, Body: []byte(`{"message": "Endpoint request timed out"}`)}, true},
		{Answer{Status: 500, Body: []byte(`{"errorcode": "messaging.adaptors.http.flow.GatewayTimeout"}`)}, true},
		{Answer{Status: 500, Body: []byte("Timeout while waiting for the backend")}, true},
		{Answer{Status: 500, Body: []byte(`{"error": "boom"}`)}, false},
		{Answer{Status: 500, Body: []byte(`{"request": "r1", "error": "Lock wait timeout exceeded"}`)}, false},
		{Answer{Status: 200, Body: []byte(fault)}, false},
	} {
		if got := MayStillLand(c.answer); got != c.want {
			t.Errorf("after %d %s, it may still land: %v", c.answer.Status, c.answer.Body, got)
		}
	}
}
