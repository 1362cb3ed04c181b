package app_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"relevo/models"
	. "relevo/test/apptest"
)

func scrape(r *Rig) string { return withToken(r, r.Token(models.Support), "/metrics").Body }

func seriesOf(scraped string) string {
	return strings.Join(regexp.MustCompile(`(?m)^relevo_\S+`).FindAllString(scraped, -1), "\n")
}

func TestMetricsStartAtZeroAndGainNoSeries(t *testing.T) {
	r := New(t)
	r.System("ERP", func(c Call) Reply {
		if c.URL.Path == "/orders/2" {
			return Reply{Status: 422}
		}
		return InTurn(Reply{Status: 500}, Reply{})(c)
	})
	r.Start(toERP)
	Equal(t, "with no token, and on the receiver's address",
		[2]int{r.Do("GET", r.Node.Address+"/metrics", nil, nil).Status, r.Do("GET", r.Node.Hooks+"/metrics", nil, nil).Status}, [2]int{401, 404})
	before := scrape(r)
	Contains(t, "the first scrape", before, `relevo_oldest_waiting_seconds{system="erp"} 0`, `relevo_retries_total{system="erp"} 0`,
		`relevo_breaker_open{system="erp"} 0`, `relevo_corrections_pending{reconciliation=""} 0`, `relevo_accept_latency_seconds_count{source="shop"} 0`)

	r.Send(Order("created", 1, 1))
	r.Post("shop", Order("created", 1, 1))
	r.Send(Order("created", 2, 1))
	r.Do("POST", r.Node.Hooks+"/hooks/made-up", nil, nil)
	r.Settle()
	r.API(models.Admin, "POST /systems/erp/pause", "")
	r.Send(Order("created", 3, 1))
	r.Exec("UPDATE deliveries SET created_at = now() - interval '100 seconds'")

	after := scrape(r)
	Contains(t, "the second scrape", after, `relevo_accepted_total{source="shop"} 3`, `relevo_duplicates_total{source="shop"} 1`,
		`relevo_retries_total{system="erp"} 1`, `relevo_dead_letters_open{cause="refused",system="erp"} 1`, `relevo_queue_depth{system="erp"} 1`,
		`relevo_oldest_waiting_seconds{system="erp"} 10`, `relevo_paused{system="erp"} 1`,
		`relevo_delivery_latency_seconds_count{system="erp"} 1`, `relevo_accept_latency_seconds_count{source="shop"} 4`)
	Equal(t, "the series", seriesOf(after), seriesOf(before))
}

const monitoring = "../../examples/monitoring"

func TestTheRulesAndTheDashboardUseRealMetrics(t *testing.T) {
	r := New(t)
	r.System("ERP", nil)
	r.Start(strings.Replace(toERP, Shop, Shop+"    poll: {system: erp, list: {items: .}, key: .id}\n", 1) + "deadlines: {ship: {entity: order, reach: shipped, within: 48h}}")
	scraped := scrape(r)
	for _, name := range []string{"rules.yml", "grafana.json"} {
		text, err := os.ReadFile(monitoring + "/" + name)
		r.Must(err)
		metrics := regexp.MustCompile(`relevo_\w+`).FindAllString(string(text), -1)
		Equal(t, name+" is usable", len(metrics) > 8 && (name == "rules.yml" || json.Valid(text)), true)
		Contains(t, "the scrape", scraped, metrics...)
	}

	if _, err := exec.LookPath("promtool"); err != nil && os.Getenv("CI") == "" {
		t.Skip("promtool is not installed (apt install prometheus)")
	}
	for _, line := range []string{"check rules rules.yml", "test rules rules_test.yml", "check config --syntax-only prometheus.yml", "check metrics"} {
		promtool := exec.CommandContext(t.Context(), "promtool", strings.Fields(line)...)
		promtool.Dir, promtool.Stdin = monitoring, strings.NewReader(scraped)
		if printed, err := promtool.CombinedOutput(); err != nil {
			t.Errorf("promtool %s: %v\n%s", line, err, printed)
		}
	}
}
