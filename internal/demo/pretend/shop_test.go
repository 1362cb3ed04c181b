package pretend_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"testing"
	"time"

	"relevo/internal/demo/pretend"
)

func TestShopOrdersFollowTheSeedAndAddUp(t *testing.T) {
	t.Parallel()
	options := pretend.ShopOptions{Seed: 7, FirstNumber: 2001}
	shop, twin := pretend.NewShop(options), pretend.NewShop(options)
	safeEmail := regexp.MustCompile(`^[a-z]+\.[a-z]+\d+@example\.(com|org|net)$`)
	for number := 2001; number < 2300; number++ {
		hook, other := shop.Place(noon), twin.Place(noon)
		equal(t, "body from the same seed", string(hook.Body), string(other.Body))
		equal(t, "webhook id reused", hook.ID == other.ID, false)

		order := hook.Order
		total := order.ShippingLines[0].Price
		for _, line := range order.LineItems {
			total += line.Price * pretend.Cents(line.Quantity)
		}
		equal(t, "name", order.Name, fmt.Sprint("#", number))
		equal(t, "total", order.TotalPrice, total)
		equal(t, "IVA between 4% and 21%", order.TotalTax > total*3/100 && order.TotalTax < total*18/100, true)
		equal(t, order.Email+" is a reserved address", safeEmail.MatchString(order.Email), true)
		equal(t, "created at", order.CreatedAt.Format(time.RFC3339), "2027-01-15T13:00:00+01:00")
	}
}

func TestShopChangesLeaveEarlierWebhooksAlone(t *testing.T) {
	t.Parallel()
	shop := pretend.NewShop(pretend.ShopOptions{})
	placed := shop.Place(noon)
	id := placed.Order.ID

	updated, err := shop.Update(id, noon.Add(time.Minute))
	equal(t, "update error", err, nil)
	equal(t, "quantity", updated.Order.LineItems[0].Quantity, placed.Order.LineItems[0].Quantity+1)
	equal(t, "total", updated.Order.TotalPrice, placed.Order.TotalPrice+placed.Order.LineItems[0].Price)

	cancelled, err := shop.Cancel(id, noon.Add(time.Hour))
	equal(t, "cancel error", err, nil)
	equal(t, "topic", cancelled.Topic, "orders/cancelled")
	now, _ := shop.Order(id)
	equal(t, "cancelled at", now.CancelledAt.Equal(noon.Add(time.Hour)), true)

	_, err = shop.Update(id, noon)
	equal(t, "a cancelled order can change", err == nil, false)
}

func TestShopSignsRepeatsAndLosesWebhooks(t *testing.T) {
	t.Parallel()
	received := make(chan string, 3)
	receiver := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mac := hmac.New(sha256.New, []byte("secret"))
		_, _ = io.Copy(mac, r.Body)
		if r.Header.Get("X-Shopify-Hmac-Sha256") != base64.StdEncoding.EncodeToString(mac.Sum(nil)) {
			w.WriteHeader(http.StatusUnauthorized)
		}
		received <- r.Header.Get("X-Shopify-Topic") + " " + r.Header.Get("X-Shopify-Webhook-Id")
	}))
	shop := pretend.NewShop(pretend.ShopOptions{Secret: "secret"})
	hook := shop.Place(noon)

	shop.SetFault(pretend.Fault{Kind: pretend.Forgetful, Next: 1})
	_, err := shop.Send(t.Context(), receiver.server.URL, hook)
	equal(t, "lost", errors.Is(err, pretend.ErrLost), true)
	equal(t, "received", len(received), 0)

	for range 2 {
		reply, err := shop.Send(t.Context(), receiver.server.URL, hook)
		equal(t, "error", err, nil)
		equal(t, "status", reply.Status, 200)
		equal(t, "identity", <-received, "orders/create "+hook.ID)
	}
	equal(t, "tries logged", len(shop.Sent()), 3)
}

func TestShopAPI(t *testing.T) {
	t.Parallel()
	shop := pretend.NewShop(pretend.ShopOptions{Token: "token"})
	for hour := range 5 {
		shop.Place(noon.Add(time.Duration(hour) * time.Hour))
	}
	c := serve(t, shop)
	c.call("GET", "/admin/api/orders.json", "", 401)
	c.header.Set("X-Shopify-Access-Token", "token")

	type page struct {
		Orders []pretend.Order
		Next   string `json:"next_page_info"`
	}
	const since = "?updated_at_min=2027-01-15T13:00:00Z&limit=3"
	first := decode[page](t, c.call("GET", "/admin/api/orders.json"+since, "", 200))
	equal(t, "first page", fmt.Sprint(len(first.Orders), " ", first.Orders[0].Name), "3 #1002")
	last := decode[page](t, c.call("GET", "/admin/api/orders.json"+since+"&page_info="+first.Next, "", 200, `"next_page_info":null`))
	equal(t, "last page", fmt.Sprint(len(last.Orders), " ", last.Orders[0].Name), "1 #1005")

	c.call("GET", "/admin/api/orders/count.json"+since, "", 200, `"count":4`, `"2027-01-15T17:00:00+01:00"`)
	c.call("GET", "/admin/api/orders/count.json?name=1003", "", 200, `"count":1`)
	c.call("GET", fmt.Sprintf("/admin/api/orders/%d.json", last.Orders[0].ID), "", 200, `"name":"#1005"`)
	c.call("GET", "/admin/api/orders/1.json", "", 404)
	c.call("GET", "/admin/api/orders.json?updated_at_min=yesterday", "", 400)
}
