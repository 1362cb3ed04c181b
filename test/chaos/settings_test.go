package chaos

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"text/template"
)

var settingsText = template.Must(template.New("").Parse(`
owner: ops@example.com
sources:
  shop:
    provider: hmac
    secrets: [{value: "the shop's secret"}]
    event:
      entity: order:\(.order.id)
      sequence: {{if .Released}}.order.revision{{else}}[.order.revision, .order.tie]{{end}}
      milestones: {cancelled: 'if .type == "cancelled" then true else null end'}
{{- if not .Released}}
  parcels:
    poll:
      system: warehouse
      every: 1s
      list: {path: /parcels, query: {since: \($from), page: \($page), edit: {{.Reloads}} }, items: '.[]'}
      key: .id
      updated_at: .updated
      overlap: 2s
      since: 2020-01-01
    event: {entity: 'parcel:\(.id)', sequence: .revision}
{{- end}}
systems:
  shop: {url: '${shop}'}
  warehouse: {url: '${warehouse}', timeout: 1s, settle: 3s, retry: {first: 50ms, max: 1s}, breaker: {cooldown: 300ms}}
  keyed{{.Renames}}:
    was: [{{.Former "keyed"}}]
    url: ${keyed}
    idempotency: {kept: 24h}
    <<: &limits {timeout: 1s, settle: 3s, retry: {first: 50ms, max: 1s}, breaker: {cooldown: 300ms}, concurrency: {{.Concurrency}}}
  lookup: {url: '${lookup}', <<: *limits}
  plain{{.Renames}}:
    was: [{{.Former "plain"}}]
    url: ${plain}
    <<: *limits
flows:
  create:
    source: shop
    types: [created]
    group: order{{.Renames}}
    steps:
      - {name: keyed, system: keyed{{.Renames}}, <<: &create {path: /records, json: .order, once: 'create:\(.order.id)'}}
      - {name: lookup, system: lookup, <<: *create, lookup: {path: '/records/\(.order.id)', found: .items}}
      - {name: plain, system: plain{{.Renames}}, <<: *create, repeatable: false}
  update:
    source: shop
    types: [updated]
    group: order{{.Renames}}
    after: {flow: create, within: 8s}
    steps: &updates
      - {name: keyed, system: keyed{{.Renames}}, <<: &update {method: PUT, path: '/records/\(.order.id)', json: .order}}
      - {name: plain, system: plain{{.Renames}}, <<: *update}
  cancel:
    source: shop
    types: [cancelled]
    after: {flow: create, within: 8s}
    steps: *updates
{{- if not .Released}}
  carry:
    source: parcels
    late: skip
    steps: [{name: put, system: warehouse, method: PUT, path: '/carried/\(.id)'}]
{{- end}}
reconciliations:
  orders:
    entity: order:\($key)
    truth: &side
      system: shop
      list: {path: /records, items: '.items[]'}
      get: {path: '/records/\($key)', found: .items}
      key: .id
    copy: {<<: *side, system: lookup}
    fix:
      missing: {flow: create, event: '{order: .}'}
`))

// settings are what changes in the config during a run.
type settings struct {
	mu       sync.Mutex
	Reloads  int
	Renames  int
	Released bool
}

func (s *settings) Concurrency() int { return 24 + s.Reloads%3*8 }

// Former lists the names that a system has had.
func (s *settings) Former(system string) string {
	names := make([]string, s.Renames)
	for n := range names {
		names[n] = system + strconv.Itoa(n)
	}
	return strings.Join(names, ", ")
}

var unreleasedKeys = regexp.MustCompile(`(?m)^ +(was|milestones):.*\n`)

func (c *cluster) changeSettings(change func(*settings)) {
	s := &c.settings
	s.mu.Lock()
	defer s.mu.Unlock()
	change(s)
	s.Released = *binary != ""
	var filled strings.Builder
	if err := settingsText.Execute(&filled, s); err != nil {
		c.t.Error(err)
	}
	text, draft := filled.String(), filepath.Join(c.dir, "draft")
	if s.Released {
		text = unreleasedKeys.ReplaceAllString(text, "")
	}
	if err := os.WriteFile(draft, []byte(text), 0o600); err != nil {
		c.t.Error(err)
	}
	if err := os.Rename(draft, filepath.Join(c.dir, "relevo.yaml")); err != nil {
		c.t.Error(err)
	}
}
