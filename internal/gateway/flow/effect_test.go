package flow

import (
	"testing"

	"relevo/internal/config"
	"relevo/models"
)

func TestWhichWritesRemoveTheEntitysRecord(t *testing.T) {
	t.Parallel()
	for step, removes := range map[string]bool{
		`name: drop, method: DELETE, path: '/orders/\(.id)'`:                true,
		`name: drop, method: DELETE, path: '/deals/\($refs.erp)?hard=1'`:    true,
		`name: drop, method: DELETE, path: '/shops/\(.shop)/orders/\(.id)'`: true,
		`name: remove-sale, path: /soap`:                                    true,
		`name: call, path: '/orders/\(.id)/delete'`:                         true,
		`name: borrar, path: /rpc`:                                          true,
		`name: call, path: /rpc, effect: removal`:                           true,
		`name: drop, method: DELETE, path: '/orders/\(.id)/holds/\(.hold)'`: false,
		`name: drop, method: DELETE, path: '/customers/\(.customer)'`:       false,
		`name: remove-tag, path: /rpc`:                                      false,
		`name: cancel, path: '/orders/\(.id)/cancel'`:                       false,
		`name: drop, method: DELETE, path: '/carts/\(.cart)', effect: fact`: false,
	} {
		cfg, err := config.Parse("relevo.yaml", []byte(`
owner: ops@example.com
sources: {shop: {provider: hmac, secrets: [{value: s}]}}
systems: {erp: {url: 'https://erp.example.com'}}
flows: {f: {source: shop, steps: [{system: erp, repeatable: true, `+step+`}]}}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := (Subject{Event: &models.Event{Entity: "order:1"}}).RemovesRecord(cfg.Flows["f"].Steps[0]); got != removes {
			t.Errorf("%s removes it: %t", step, got)
		}
	}
}
