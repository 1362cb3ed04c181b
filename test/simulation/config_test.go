package simulation

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"relevo/internal/config"
)

// What the config says of the systems. They keep to it, with little to spare.
const (
	timeout  = time.Second
	settle   = 3 * time.Second
	keysKept = 10 * time.Second
)

// In configText, # counts the renames, and WAS(x) lists the names that x has had.
const configText = `
owner: ops@example.com
sources:
  shop:
    provider: hmac
    secrets: [{value: "the shop's secret"}]
    event: {entity: 'order:\(.order.id)', sequence: [.order.revision, .order.tie]}
systems:
  keyed#:
    was: WAS(keyed)
    url: https://keyed.example
    idempotency: {kept: 10s}
    <<: &limits {timeout: 1s, settle: 3s, retry: {first: 200ms, max: 2s, attempts: 4}}
  lookup#: {was: WAS(lookup), url: 'https://lookup.example', <<: *limits}
  plain#: {was: WAS(plain), url: 'https://plain.example', expect: {error: $failure}, <<: *limits}
flows:
  create:
    source: shop
    types: [created]
    group: order#
    steps:
      - name: customer
        system: lookup#
        effect: shared
        path: /customers
        json: '{id: .customer}'
        once: 'customer:\(.customer)'
        lookup: {path: '/customers/\(.customer)', found: .items, first: true}
      - {name: keyed, system: keyed#, <<: &create {effect: record, path: /orders, json: .order, once: 'create:\(.order.id)'}}
      - {name: lookup, system: lookup#, <<: *create, lookup: {path: '/orders/\(.order.id)', found: .items}}
      - {name: plain, system: plain#, <<: *create, repeatable: false}
  update#:
    was: WAS(update)
    types: [updated]
    group: order#
    <<: &change
      source: shop
      after: {flow: create, within: 20s}
      steps:
        - {name: keyed, system: keyed#, <<: &put {effect: record, method: PUT, path: '/orders/\(.order.id)', json: .order}}
        - {name: plain, system: plain#, <<: *put}
  amend: {types: [amended], group: order#, <<: *change}
  cancel: {types: [cancelled], <<: *change}
`

var configs = map[int]*config.Config{}

// configAfter gives the compiled config as it is after some renames.
func configAfter(renames int) *config.Config {
	if configs[renames] != nil {
		return configs[renames]
	}
	text := strings.ReplaceAll(configText, "#", strconv.Itoa(renames))
	for _, name := range []string{"keyed", "lookup", "plain", "update"} {
		former := make([]string, renames)
		for n := range former {
			former[n] = name + strconv.Itoa(n)
		}
		text = strings.ReplaceAll(text, "WAS("+name+")", fmt.Sprintf("[%s]", strings.Join(former, ", ")))
	}
	compiled, err := config.Parse("relevo.yaml", []byte(text))
	if err != nil {
		panic(err)
	}
	configs[renames] = compiled
	return compiled
}

// family is a name without its count of renames.
func family(name string) string { return strings.TrimRight(name, "0123456789") }
