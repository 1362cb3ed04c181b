package web

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"relevo/models"
)

func (sh shop) calls() []string {
	return []string{
		"/api/v1/events", "/api/v1/events/" + sh.refused.event.ID.String(), "/api/v1/trace?q=" + customerEmail,
		"/api/v1/dead-letters", "/api/v1/dead-letters/1",
	}
}

type list struct {
	Items []struct{ ID, Entity string }
	Next  *string
}

func (v *visitor) list(path string) (l list) {
	v.t.Helper()
	v.get("/api/v1" + path).is(http.StatusOK).decode(&l)
	return l
}

func TestFilters(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	shop := s.seedShop()
	v := s.program(models.Support)
	between := url.QueryEscape(shop.payment.event.ReceivedAt.Add(-time.Second).Format(time.RFC3339))
	for path, want := range map[string]string{
		"/events":                                    "payment:pay_7 order:1003 order:1002 order:1001",
		"/events?state=done":                         "payment:pay_7 order:1001",
		"/events?state=dead&source=shop":             "order:1002",
		"/events?source=other":                       "",
		"/events?type=payment.captured":              "payment:pay_7",
		"/events?type=%00%ff":                        "",
		"/events?entity=order:1003":                  "order:1003",
		"/events?key=" + shop.stuck.event.Key:        "order:1003",
		"/events?id=ev_1":                            "order:1001",
		"/events?only=repeated":                      "order:1001",
		"/events?only=retried":                       "order:1003 order:1001",
		"/events?waiting_for=crm":                    "order:1003",
		"/events?from=" + between:                    "payment:pay_7",
		"/events?state=done&to=" + between:           "order:1001",
		"/dead-letters?cause=refused&system=erp":     "order:1002",
		"/dead-letters?cause=out_of_order":           "",
		"/dead-letters?state=discarded":              "",
		"/dead-letters?owner=ops@example.com":        "order:1002",
		"/dead-letters?owner=me":                     "",
		"/dead-letters?entity=order:1001":            "",
		"/dead-letters?superseded=true":              "",
		"/dead-letters?superseded=false&source=shop": "order:1002",
		"/trace?q=OPP-9":                             "order:1001",
		"/trace?q=nothing":                           "",
	} {
		var got []string
		for _, item := range v.list(path).Items {
			got = append(got, item.Entity)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", path, got, want)
		}
	}
	for _, path := range []string{
		"/events?state=lost", "/events?limit=0", "/events?cursor=x", "/events?cursor=9223372036854775807-1", "/events?from=yesterday",
		"/dead-letters?cursor=x", "/dead-letters?superseded=maybe", "/trace",
		"/events?stat=dead", "/events?state=dead&state=done", "/dead-letters?flow=orders", "/trace?q=1&state=dead",
		"/corrections?status=pending", "/alerts?system=erp", "/runs?key=1", "/bulk-actions?action=discard",
	} {
		v.get("/api/v1" + path).is(http.StatusUnprocessableEntity).says(`"code":"parameter_invalid"`)
	}
}

func TestAListTakesEveryFilterThatIsDescribed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	v := s.program(models.Support)
	var description struct {
		Paths map[string]struct {
			Get struct{ Parameters []map[string]any }
		}
	}
	s.must(yaml.Unmarshal([]byte(v.get("/api/v1/openapi.yaml").body), &description))
	for _, path := range []string{"/events", "/dead-letters", "/corrections", "/alerts", "/runs", "/bulk-actions"} {
		query := url.Values{}
		for _, parameter := range description.Paths[path].Get.Parameters {
			name := fmt.Sprint(cmp.Or(parameter["name"], parameter["$ref"]))
			query.Set(strings.TrimPrefix(name, "#/components/parameters/"), "")
		}
		if !query.Has("state") {
			t.Errorf("%s is described with only %v", path, query)
		}
		v.list(path + "?" + query.Encode())
	}
}

func TestAWrongBodyIsExplainedInTermsOfJSON(t *testing.T) {
	t.Parallel()
	v := newSite(t).program(models.Support)
	for body, want := range map[string]string{
		`{"ids": [4]}`:   "read: ids has a JSON number",
		`{"reason": {}}`: "read: reason has a JSON object",
		`[]`:             "read: the body has a JSON array",
		`{"idz": []}`:    "read: unknown field",
	} {
		v.send(http.MethodPost, "/api/v1/bulk-actions", body).is(http.StatusUnprocessableEntity).says(want)
	}
}

func TestPagingMissesAndRepeatsNothingWhileEventsArrive(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	at, arrived := time.Now(), 0
	arrive := func() {
		arrived++
		s.receive(fmt.Sprint(arrived), func(e *models.Event) { e.ReceivedAt = at }).parks(models.OutOfOrder, models.Because(models.Late))
	}
	for range 5 {
		arrive()
	}
	v := s.program(models.Support)
	for _, path := range []string{"/events?", "/dead-letters?", "/trace?q=" + customerEmail + "&"} {
		var got, want []string
		for n := arrived; n > 0; n-- {
			want = append(want, fmt.Sprint("order:", n))
		}
		for cursor := new(""); cursor != nil; {
			page := v.list(path + "limit=2&cursor=" + *cursor)
			for _, item := range page.Items {
				got = append(got, item.Entity)
			}
			cursor = page.Next
			arrive()
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
}

func TestOpenAPIHasExactlyTheRoutes(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	var description struct{ Paths map[string]map[string]any }
	s.must(yaml.Unmarshal([]byte(s.program(models.Support).get("/api/v1/openapi.yaml").body), &description))

	var described, routed []string
	for path, operations := range description.Paths {
		for method := range operations {
			described = append(described, strings.ToUpper(method)+" "+strings.NewReplacer("{", ":", "}", "").Replace(path))
		}
	}
	for _, route := range s.app.GetRoutes(true) {
		if path, inAPI := strings.CutPrefix(route.Path, "/api/v1"); inAPI && route.Method != http.MethodHead {
			routed = append(routed, route.Method+" "+path)
		}
	}
	slices.Sort(described)
	slices.Sort(routed)
	if !slices.Equal(described, routed) {
		t.Errorf("described: %v\nrouted: %v", described, routed)
	}
}

func TestAnswersFitOpenAPI(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.seedShop()
	v := s.program(models.Manager)
	text, err := yaml.YAMLToJSON([]byte(v.get("/api/v1/openapi.yaml").body))
	s.must(err)
	description, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	s.must(err)
	compiler := jsonschema.NewCompiler()
	s.must(compiler.AddResource("urn:relevo", description))

	fits := func(a answer, pointer string) {
		schema, err := compiler.Compile("urn:relevo#/" + pointer)
		s.must(err)
		var body any
		a.decode(&body)
		if err := schema.Validate(body); err != nil {
			t.Errorf("%s: %v", a.request, err)
		}
	}
	answerOf := func(path string) string {
		return "paths/~1" + path + "/get/responses/200/content/application~1json/schema"
	}
	for path, pointer := range map[string]string{
		"/events?limit=3":           answerOf("events"),
		"/events/ev_3":              "components/schemas/WholeEvent",
		"/trace?q=" + customerEmail: answerOf("trace"),
		"/trace?q=nothing":          answerOf("trace"),
		"/dead-letters":             answerOf("dead-letters"),
		"/dead-letters/1":           "components/schemas/DeadLetter",
		"/dead-letters/2":           "components/schemas/Problem",
		"/nowhere":                  "components/schemas/Problem",
	} {
		fits(v.get("/api/v1"+path), pointer)
	}

	for _, c := range []struct{ call, body, schema string }{
		{"POST /dead-letters/1/notes", `{"text": "called"}`, "DeadLetter"},
		{"POST /dead-letters/1/assign", `{"owner": "sales"}`, "DeadLetter"},
		{"POST /dead-letters/1/edit", `{"changes": {".order.sku": "A"}}`, "ProposedEdit"},
		{"POST /dead-letters/1/discard", `{"reason": "refunded"}`, "DeadLetter"},
		{"POST /dead-letters/1/restore", "", "DeadLetter"},
		{"POST /links", `{"entity": "order:9", "flow": "orders", "system": "erp", "reference": "SO-9", "reason": "typed"}`, "Link"},
		{"GET /links/1", "", "Link"},
		{"POST /links/1/undo", `{"reason": "a slip"}`, "Link"},
		{"POST /events/ev_1/reveal", `{"reason": "a check"}`, "WholeEvent"},
		{"POST /bulk-actions", `{"action": "assign", "filter": {}, "owner": "sales"}`, "BulkAction"},
		{"GET /bulk-actions/1", "", "BulkAction"},
		{"POST /bulk-actions/1/cancel", "", "BulkAction"},
	} {
		method, path, _ := strings.Cut(c.call, " ")
		fits(v.send(method, "/api/v1"+path, c.body), "components/schemas/"+c.schema)
	}
	fits(v.get("/api/v1/bulk-actions"), answerOf("bulk-actions"))
	fits(v.get("/api/v1/links"), answerOf("links"))
}
