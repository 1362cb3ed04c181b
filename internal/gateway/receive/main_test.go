package receive_test

import (
	"fmt"
	"testing"

	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const toERP = `
systems:
  erp: {url: '${ERP}', retry: {first: 10ms}}
flows:
  orders: {source: shop, steps: [{name: create, system: erp, repeatable: false}]}`

// source is a config whose source, shop, has the given keys, and whose events all go to the ERP as they came.
func source(keys string) string {
	return fmt.Sprintf("owner: ops@example.com\nsources:\n  shop: {%s}", keys) + toERP
}

const (
	secret = `secrets: [{value: '${SECRET}'}]`
	plain  = `provider: hmac, ` + secret
)

// start runs a node with that config, and an ERP that takes everything.
func start(t *testing.T, cfg string) (*Rig, *System) {
	t.Helper()
	r := New(t)
	erp := r.System("ERP", nil)
	r.Start(cfg)
	return r, erp
}

func outcomes(answer Response) (all string) {
	for _, event := range answer.Events {
		all += " " + event.Outcome
	}
	return fmt.Sprint(answer.Status, all)
}
