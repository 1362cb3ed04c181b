//go:build interop

package interop

import (
	"encoding/json"
	"net/url"
	"os"
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

type promAnswer struct {
	Status string
	Data   struct {
		Result []struct{ Metric map[string]string }
		Groups []struct {
			Rules []struct{ Name, Health, State, LastError string }
		}
	}
}

func (x *trial) series(query string) int {
	x.T.Helper()
	answer := read[promAnswer](x, "/api/v1/query?query="+url.QueryEscape(query))
	Equal(x.T, "the status of "+query, answer.Status, "success")
	return len(answer.Data.Result)
}

func TestPrometheusScrapesAndItsRulesSeeTrouble(t *testing.T) {
	x := newTrial(t, "monitoring")
	x.System("ERP_URL", InTurn(Reply{}, Reply{Status: 422}))
	x.Start(x.recipe())
	x.Env["RELEVO_TOKEN"] = x.Token(models.Support)
	x.serve(strings.TrimPrefix(x.Node.Address, "http://"))
	x.Await("Prometheus to be ready", func() bool { return x.Do("GET", x.address+"/-/ready", nil, nil).Status == 200 })

	x.Ends(x.Send(smallOrder(1, "A customer")), models.Done)
	x.Parks(x.Send(smallOrder(2, "A customer")), models.Refused)
	x.Await("the rule for dead letters", func() bool { return x.series(`ALERTS{alertname="RelevoDeadLetters", system="erp"}`) == 1 })
	x.Await("the rule for an outage to clear", func() bool { return x.series(`ALERTS`) == 1 })

	shipped, err := os.ReadFile("../../examples/monitoring/rules.yml")
	x.Must(err)
	loaded := 0
	for _, group := range read[promAnswer](x, "/api/v1/rules").Data.Groups {
		for _, rule := range group.Rules {
			Equal(t, rule.Name, rule.Health+rule.LastError, "ok")
			loaded++
		}
	}
	Equal(t, "rules", loaded, strings.Count(string(shipped), "- alert:"))

	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	text, err := os.ReadFile("../../examples/monitoring/grafana.json")
	x.Must(err)
	x.Must(json.Unmarshal(text, &dashboard))
	Equal(t, "the dashboard has panels", len(dashboard.Panels) > 0, true)
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			query := strings.NewReplacer("$__rate_interval", "1m", "$job", "relevo").Replace(target.Expr)
			x.Await("a series for "+query, func() bool { return x.series(query) > 0 })
		}
	}
}
