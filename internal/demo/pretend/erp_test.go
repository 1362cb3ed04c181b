package pretend_test

import (
	"encoding/base64"
	"sync"
	"testing"
	"time"

	"relevo/internal/demo/pretend"
)

const anOrder = `{"ref": 1001, "total": "34.5", "lines": [{"sku": "ACE-PIC-500", "quantity": 2, "price": 17.25}]}`

func TestERPTokens(t *testing.T) {
	t.Parallel()
	erp, c := signedInERP(t, pretend.ERPOptions{})
	c.call("GET", "/api/orders", "", 200, `"items":[]`)
	erp.ExpireTokens()
	c.call("GET", "/api/orders", "", 401)

	c.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("relevo:s3cre%74")))
	c.call("POST", "/oauth/token", "grant_type=client_credentials", 200, `"expires_in":600`)
	c.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("relevo:wrong")))
	c.call("POST", "/oauth/token", "grant_type=client_credentials", 401, "invalid_client")

	_, brief := signedInERP(t, pretend.ERPOptions{TokenLife: time.Nanosecond})
	brief.call("GET", "/api/orders", "", 401)
}

func TestERPOrderLife(t *testing.T) {
	t.Parallel()
	erp, c := signedInERP(t, pretend.ERPOptions{FirstNumber: 17})
	c.call("POST", "/api/customers", `{"name": "Begoña Peña", "email": "b@example.com"}`, 201, `"CL-00017"`)
	c.call("GET", "/api/customers?email=B@example.com", "", 200, "Begoña")
	c.call("GET", "/api/customers?email=c@example.com", "", 200, `"items":[]`)

	c.call("POST", "/api/orders", anOrder, 201, `"id":"PV-00017"`, `"ref":"1001"`, `"total":"34.50"`)
	c.call("PUT", "/api/orders/PV-00017", `{"total": 40, "customer_id": "CL-00017"}`, 200, `"total":"40.00"`, "ACE-PIC-500")
	equal(t, "change by hand", erp.ChangeTotal("PV-00017", 3999), nil)
	c.call("POST", "/api/orders/PV-00017/cancel", "", 200, `"state":"cancelled"`)
	c.call("GET", "/api/orders?ref=1001", "", 200, `"total":"39.99"`, `"revision":4`)

	c.call("DELETE", "/api/orders/PV-00017", "", 204)
	c.call("DELETE", "/api/orders/PV-00017", "", 204)
	c.call("GET", "/api/orders/PV-00017", "", 404)
	equal(t, "orders left", len(erp.Orders())+len(erp.OrdersByRef("1001")), 0)
}

func TestERPRefusals(t *testing.T) {
	t.Parallel()
	erp, c := signedInERP(t, pretend.ERPOptions{})
	const old = `{"ref": "1", "total": "1", "lines": [{"sku": "` + pretend.DiscontinuedSKU + `"}]}`
	c.call("POST", "/api/orders", old, 422, "está descatalogado")
	c.call("POST", "/api/orders", `{"ref": "1"}`, 422, "datos_incompletos")
	c.call("POST", "/api/orders", `{"ref": "1", "total": 1, "customer_id": "CL-9"}`, 422, "cliente_desconocido")
	c.call("POST", "/api/orders", `{"ref": "1", "total": "1,50"}`, 400)
	equal(t, "orders", len(erp.Orders()), 0)

	erp.SetDiscontinued(pretend.DiscontinuedSKU, false)
	c.call("POST", "/api/orders", old, 201)
}

func TestERPRemovesDuplicatesOnlyWhenItHonoursKeys(t *testing.T) {
	t.Parallel()
	for honour, want := range map[bool]int{false: 20, true: 1} {
		erp, c := signedInERP(t, pretend.ERPOptions{HonourKeys: honour})
		c.header.Set("Idempotency-Key", "k1")
		var senders sync.WaitGroup
		for range 20 {
			senders.Go(func() {
				if got, err := c.try(t.Context(), "POST", "/api/orders", anOrder); got.status != 201 {
					t.Errorf("got %d, %v", got.status, err)
				}
			})
		}
		senders.Wait()
		equal(t, "orders", len(erp.OrdersByRef("1001")), want)
		if honour {
			c.call("POST", "/api/orders", `{"ref": 2, "total": 1}`, 422, "clave_reutilizada")
		}
	}
}

func TestERPListings(t *testing.T) {
	t.Parallel()
	_, c := signedInERP(t, pretend.ERPOptions{})
	for range 3 {
		c.call("POST", "/api/orders", anOrder, 201)
	}
	c.call("GET", "/api/orders?per_page=2", "", 200, "PV-00002", `"next_page":2`)
	c.call("GET", "/api/orders?per_page=2&page=2", "", 200, `"items":[{"id":"PV-00003"`, `"next_page":null`)
	c.call("GET", "/api/orders?per_page=2&page=3", "", 200, `"items":[]`)
	c.call("GET", "/api/orders/summary?since=2020-01-01T00:00:00Z", "", 200, `"count":3`)
	c.call("GET", "/api/orders/summary?until=2020-01-01T00:00:00Z", "", 200, `{"count":0,"last_updated_at":null}`)

	_, lagging := signedInERP(t, pretend.ERPOptions{SearchLag: time.Hour})
	lagging.call("POST", "/api/orders", anOrder, 201)
	lagging.call("GET", "/api/orders?ref=1001", "", 200, `"items":[]`)
	lagging.call("GET", "/api/orders/PV-00001", "", 200)
}
