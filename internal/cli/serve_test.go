package cli

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"relevo/internal/demo/pretend"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestFromInitToAnOrderFoundByItsNumber(t *testing.T) {
	f := newFolder(t)
	erp := f.System("ERP", nil)
	f.run("init", "", 0)
	f.write("relevo.yaml", strings.Replace(f.read("relevo.yaml"), "http://127.0.0.1:9000", erp.URL, 1))
	server := f.start("serve")

	order := pretend.NewShop(pretend.ShopOptions{}).Place(time.Now())
	mac := hmac.New(sha256.New, []byte(regexp.MustCompile(`value: (\w+)`).FindStringSubmatch(f.read("relevo.yaml"))[1]))
	mac.Write(order.Body)
	headers := map[string]string{
		"X-Shopify-Hmac-Sha256": base64.StdEncoding.EncodeToString(mac.Sum(nil)), "X-Shopify-Topic": order.Topic, "X-Shopify-Webhook-Id": order.ID,
	}
	f.Outcome(f.Do("POST", server.address+"/hooks/shop", headers, order.Body), 200, "accepted")
	f.Outcome(f.Do("POST", server.address+"/hooks/shop", headers, order.Body), 200, "duplicate")
	erp.AwaitCalls(1)

	// These join the private database while serve runs.
	f.run("user add ana@example.com --role support", "a long password\n", 0)
	token := strings.TrimSuffix(f.run("token create ana@example.com", "", 0), "\n")
	found := f.Do("GET", server.address+"/api/v1/trace?q=1001", map[string]string{"Authorization": "Bearer " + token}, nil)
	Contains(t, "the trace", found.Body, fmt.Sprint("order:", order.Order.ID))

	f.Must(server.end(syscall.SIGTERM))
	Equal(t, "what the ERP was sent", erp.Bodies(), string(order.Body))
	Contains(t, "a node with another key", f.run("serve --secret-key another-key-altogether", "", 1), "another secret key")
}

const keyedERP = Shop + `
systems: {erp: {url: '${ERP}', concurrency: 4, idempotency: {kept: 1h}, retry: {first: 10ms}}}
flows: {orders: {source: shop, steps: [{name: create, system: erp, path: /v1}]}}`

func TestAfterKill9AllWorkIsDelivered(t *testing.T) {
	f := newFolder(t)
	var hanging atomic.Bool
	hanging.Store(true)
	erp := f.System("ERP", func(c Call) Reply {
		if hanging.Load() {
			return f.Hang(c)
		}
		return Reply{}
	})
	f.write("relevo.yaml", keyedERP)
	server := f.start("serve")
	for order := range 10 {
		f.run("send shop -"+server.listen(), Order("created", order, 1), 0)
	}
	erp.AwaitCalls(4)
	Contains(t, "how it ended", server.end(syscall.SIGKILL).Error(), "killed")

	hanging.Store(false)
	server = f.start("serve")
	erp.AwaitCalls(14)
	f.Must(server.end(syscall.SIGTERM))
	keys := map[string]string{}
	for _, call := range erp.Calls("") {
		keys[call.Key()] = call.Text
	}
	Equal(t, "calls and keys", [2]int{len(erp.Calls("")), len(keys)}, [2]int{14, 10})
}

func TestWhileTheDatabaseIsDownNothingIsAccepted(t *testing.T) {
	f := newFolder(t)
	erp := f.System("ERP", nil)
	f.write("relevo.yaml", keyedERP)
	server := f.start("serve --database-url " + f.URL)
	f.run("send shop -"+server.listen(), Order("created", 1, 1), 0)
	erp.AwaitCalls(1)

	bringBack := pgtest.TakeDown(t, f.URL)
	for range 5 {
		Contains(t, "the answer", f.run("send shop -"+server.listen(), Order("created", 2, 1), 1), "503")
	}
	Equal(t, "health and readiness", [2]int{f.Do("GET", server.address+"/healthz", nil, nil).Status, f.Do("GET", server.address+"/readyz", nil, nil).Status}, [2]int{200, 503})

	bringBack()
	Contains(t, "the answer", f.run("send shop -"+server.listen(), Order("created", 2, 1), 0), "accepted")
	f.Settle()
	Equal(t, "calls", len(erp.Calls("")), 2)
}

func TestSIGHUPTakesAGoodConfigAndLeavesABadOne(t *testing.T) {
	f := newFolder(t)
	erp := f.System("ERP", nil)
	f.write("relevo.yaml", keyedERP)
	server := f.start("serve --database-url " + f.URL)
	f.write("good.yaml", keyedERP)

	f.write("relevo.yaml", "owner: [")
	f.Must(server.Process.Signal(syscall.SIGHUP))
	f.run("send shop - --config good.yaml"+server.listen(), Order("created", 1, 1), 0)
	erp.AwaitCalls(1)

	f.write("relevo.yaml", strings.Replace(keyedERP, "create, system: erp, path: /v1", "add, system: erp, path: /v2", 1))
	f.Must(server.Process.Signal(syscall.SIGHUP))
	f.Await("the node to know the new step", func() bool { return f.Count(`nodes WHERE steps @> '"orders/add"'`) == 1 })
	f.run("send shop -"+server.listen(), Order("created", 2, 1), 0)
	erp.AwaitCalls(2)
	Equal(t, "calls", erp.Routes(), "POST /v1, POST /v2")
}
